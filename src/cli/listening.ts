import { resolve } from 'node:path';
import { hostAndPort } from '../data/hosts';
import type { Endpoint } from '../network/endpoint';
import { toText } from '../protocol/bytes';
import { codeOf, failure } from '../transports/failure';
import { openPath, openPort } from '../transports/gate';
import { usageError } from './directives';
import { settingOf } from './settings';

const WILDCARDS = new Map([
  ['*', '0.0.0.0'],
  ['::*', '::'],
]);

/** What an address that starts with `-` may fail with. */
const UNAVAILABLE = new Set<string | undefined>(['EADDRNOTAVAIL', 'EAFNOSUPPORT', 'EPROTONOSUPPORT']);

async function listenOnPort(endpoint: Endpoint): Promise<string[]> {
  const { server } = endpoint;
  const urls: string[] = [];
  for (const word of toText(server.config.bind).match(/\S+/g) ?? []) {
    const name = word.replace(/^-/, '');
    const host = WILDCARDS.get(name) ?? name;
    try {
      const { port } = await openPort(endpoint, { host, port: server.config.port });
      server.settings.start('port', `${port}`);
      urls.push(`redis://${hostAndPort(host, port)}`);
    } catch (error) {
      if (word === name || !UNAVAILABLE.has(codeOf(error))) {
        throw failure(`listen on ${hostAndPort(host, server.config.port)}`, error);
      }
    }
  }
  return urls;
}

/** Listens wherever the settings say, and gives the first URL. Port 0 is none beside a Unix socket, else a free one. */
export async function startListening(endpoint: Endpoint): Promise<string> {
  const { server } = endpoint;
  const socket = settingOf(server, 'unixsocket');
  const urls = socket && server.config.port === 0 ? [] : await listenOnPort(endpoint);
  if (socket) {
    const path = resolve(settingOf(server, 'dir'), socket);
    await openPath(endpoint, path, parseInt(settingOf(server, 'unixsocketperm'), 8)).catch((error: unknown) => {
      throw failure(`listen on ${path}`, error);
    });
    urls.push(`unix://${path}`);
  }
  if (urls.length === 0) throw usageError('bind', 'there is no address to listen on');
  return urls[0];
}
