import { resolve } from 'node:path';
import { hostAndPort } from '../data/hosts';
import type { Endpoint } from '../network/endpoint';
import { findEndpoint, forget } from '../network/registry';
import { toText } from '../protocol/bytes';
import { codeOf, failure } from '../transports/failure';
import { openPath } from '../transports/gate';
import { NodePorts } from '../transports/node-ports';
import { usageError } from './directives';
import { settingOf } from './settings';

const WILDCARDS = new Map([
  ['*', '0.0.0.0'],
  ['::*', '::'],
]);

/** What an address that starts with `-` may fail with. */
const UNAVAILABLE = new Set<string | undefined>(['EADDRNOTAVAIL', 'EAFNOSUPPORT', 'EPROTONOSUPPORT']);

/** With port 0, a node learns its address only now. */
function moveTo(node: Endpoint, port: number): void {
  if (port !== node.port && findEndpoint(node.address) === node) forget(node.address);
  node.address = { host: 'localhost', port };
  node.server.settings.start('port', `${port}`);
}

async function listenOnPort(endpoint: Endpoint): Promise<string[]> {
  const { server } = endpoint;
  const urls: string[] = [];
  const ports = new NodePorts(endpoint);
  for (const word of toText(server.config.bind).match(/\S+/g) ?? []) {
    const name = word.replace(/^-/, '');
    const host = WILDCARDS.get(name) ?? name;
    try {
      const { port } = await ports.listen(server.config.port, host);
      for (const node of endpoint.deployment.nodes) moveTo(node, node.tcpPorts.get(ports) as number);
      urls.push(`redis://${hostAndPort(host, port)}`);
    } catch (error) {
      if (word === name || !UNAVAILABLE.has(codeOf(error))) {
        const { port = server.config.port } = error as { port?: number };
        throw failure(`listen on ${hostAndPort(host, port)}`, error);
      }
    }
  }
  return urls;
}

/** Listens wherever the settings say, and gives the first URL. Port 0 is none beside a Unix socket, else a free one. */
export async function startListening(endpoint: Endpoint): Promise<string> {
  const { server } = endpoint;
  const socket = settingOf(server, 'unixsocket');
  const isLone = endpoint.deployment.nodes.length === 1;
  const urls = socket && isLone && server.config.port === 0 ? [] : await listenOnPort(endpoint);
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
