import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostAndPort } from '../../data/hosts';
import { misuse } from '../../data/usage';
import { addressKey } from '../../network/address';
import type { Endpoint } from '../../network/endpoint';
import { dialledHost, servePort } from '../gate';
import type { Listener, Port } from '../tcp';
import { exchange } from './exchange';
import { MAX_REQUEST_BYTES, tooLarge, unauthorized, type RestEvent, type RestRequest } from './messages';
import { rejectionResponse } from './responses';
import { admissionAt, admitsOnly, tokenOf, type Admits } from './tokens';

/** A stream whose reader is this far behind is ended, as a subscriber's connection is. */
const MAX_UNREAD_BYTES = 32 * 1024 * 1024;

function write(response: ServerResponse, event: RestEvent): void {
  if (event.kind === 'response') {
    response.statusCode = event.status;
    for (const [name, value] of Object.entries(event.headers)) response.setHeader(name, value);
    if (event.body !== undefined || response.req.method === 'HEAD') response.end(event.body);
  } else if (event.kind !== 'data' || response.writableLength > MAX_UNREAD_BYTES) response.destroy();
  else if (!response.writableEnded) response.write(event.text);
}

/** No body is kept before the token has been checked, nor past the limit. Node discards what is left of one. */
function serve(endpoint: Endpoint, admits: Admits, message: IncomingMessage, response: ServerResponse): void {
  const { method = '', url: target = '', headers } = message;
  const head = { method, target, headers: headers as RestRequest['headers'] };
  if (!admits(tokenOf(head), endpoint.server)) return write(response, rejectionResponse(unauthorized()));
  if (Number(headers['content-length']) > MAX_REQUEST_BYTES) return write(response, rejectionResponse(tooLarge()));

  const address = hostAndPort(message.socket.remoteAddress, message.socket.remotePort);
  const chunks: Buffer[] = [];
  let size = 0;
  const run = (): void => {
    const request = { ...head, body: Buffer.concat(chunks.splice(0)) };
    const cancel = exchange(
      (peer) => endpoint.accept(Object.assign(peer, { address })),
      () => true,
      request,
      (event) => write(response, event),
    );
    response.on('close', cancel);
  };
  const collect = (chunk: Buffer): void => {
    if ((size += chunk.length) <= MAX_REQUEST_BYTES) return void chunks.push(chunk);
    chunks.length = 0;
    message.off('data', collect).off('end', run);
    write(response, rejectionResponse(tooLarge()));
  };
  message.on('data', collect).on('end', run);
}

async function listen(endpoint: Endpoint, admits: Admits, port: number, host: string): Promise<Listener> {
  // Not imported, since it takes milliseconds to load and a client in memory never needs it.
  const { createServer } = require('node:http') as typeof import('node:http');
  const listener = createServer((message, response) => serve(endpoint, admits, message, response));
  await once(listener.listen({ port, host, ipv6Only: host.includes(':') }), 'listening');
  listener.on('error', (error) => process.emitWarning(error));
  return {
    host,
    port: (listener.address() as AddressInfo).port,
    unref: () => void listener.unref(),
    async close() {
      const closed = once(listener.close(), 'close');
      listener.closeAllConnections();
      await closed;
    },
  };
}

export interface HttpOptions {
  readonly port?: number;
  readonly host?: string;
  readonly token?: string;
}

/** Serves an endpoint over HTTP. As with TCP, the port is shut while the endpoint is stopped. */
export async function openHttpPort(
  endpoint: Endpoint,
  { port: wanted = 0, host = '127.0.0.1', token }: HttpOptions,
): Promise<Port> {
  if (typeof token !== 'string' || !/^[!-~]+$/.test(token))
    throw misuse("Upstash's protocol needs a token, of printable ASCII characters and with no spaces");
  if (endpoint.deployment.nodes.length > 1)
    throw misuse("Upstash's protocol is for a single server, not for a cluster or sentinels");
  const admits = admitsOnly(token);
  const first = await listen(endpoint, admits, wanted, host);
  const { port } = first;
  const keys = ['localhost', dialledHost(host)].map((name) => addressKey({ host: name, port }));
  for (const key of keys) admissionAt.set(key, admits);
  const relisten = (): Promise<Listener> => listen(endpoint, admits, port, host);
  return servePort(endpoint, first, relisten, () => keys.forEach((key) => admissionAt.delete(key)));
}
