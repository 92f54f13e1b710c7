import { resolve } from 'node:path';
import { hostAndPort } from '../data/hosts';
import type { Endpoint } from '../network/endpoint';
import { findEndpoint, forget } from '../network/registry';
import { toText } from '../protocol/bytes';
import { codeOf, failure } from '../transports/failure';
import { openPath } from '../transports/gate';
import { upstash } from '../transports/heavy';
import { NodePorts } from '../transports/node-ports';
import { usageError } from './directives';
import { settingOf } from './settings';
import type { UpstashPort } from './upstash';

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

/** Opens a port at each address of `bind`, and gives their URLs. The first decides which port is meant by 0. */
async function listenAsBound(
  { server }: Endpoint,
  scheme: string,
  port: number,
  open: (port: number, host: string) => Promise<{ port: number }>,
): Promise<string[]> {
  const urls: string[] = [];
  for (const word of toText(server.config.bind).match(/\S+/g) ?? []) {
    const name = word.replace(/^-/, '');
    const host = WILDCARDS.get(name) ?? name;
    try {
      ({ port } = await open(port, host));
      urls.push(`${scheme}://${hostAndPort(host, port)}`);
    } catch (error) {
      if (word === name || !UNAVAILABLE.has(codeOf(error)))
        throw failure(`listen on ${hostAndPort(host, (error as { port?: number }).port ?? port)}`, error);
    }
  }
  return urls;
}

function listenOnPort(endpoint: Endpoint): Promise<string[]> {
  const ports = new NodePorts(endpoint);
  return listenAsBound(endpoint, 'redis', endpoint.server.config.port, async (port, host) => {
    const place = await ports.listen(port, host);
    for (const node of endpoint.deployment.nodes) moveTo(node, node.tcpPorts.get(ports) as number);
    return place;
  });
}

function firstOf(urls: string[]): string {
  if (urls.length === 0) throw usageError('bind', 'there is no address to listen on');
  return urls[0];
}

export async function startUpstash(endpoint: Endpoint, { port: wanted, token }: UpstashPort): Promise<string> {
  const open = (port: number, host: string): Promise<{ port: number }> =>
    upstash().openHttpPort(endpoint, { port, host, token });
  return firstOf(await listenAsBound(endpoint, 'http', wanted, open));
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
  return firstOf(urls);
}
