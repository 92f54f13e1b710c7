import type { Socket } from 'node:net';
import type { Address } from '../../src/core';
import { builtin } from '../loader/host';
import type { ConnectOptions } from '../runtime/network';
import { nextTick } from '../runtime/scheduling';
import { isAllowed } from './allowed';
import { assertNotUncheckedGlide } from './glide';
import type { Intercept } from './intercept';
import { assertNotUpstash } from './upstash';

const RESP_COMMAND = /^\*\d+\r\n(\$|$)/;
// Other protocols share most words with Redis's inline commands, but not these.
const INLINE_FLUSH = /^((auth|client|hello|ping|select)\b.*\r?\n)*flush(all|db)\b/i;
const HEAD_LENGTH = 512;

export type Chunk = string | ArrayBuffer | ArrayBufferView;

function headOf(chunk: Chunk): string {
  if (typeof chunk === 'string') return chunk.slice(0, HEAD_LENGTH);
  const view = ArrayBuffer.isView(chunk) ? chunk : new Uint8Array(chunk);
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength).toString('latin1', 0, HEAD_LENGTH);
}

/** Whether the first thing that is written to a socket is a Redis command that may not go to this address. */
export function isBarred(chunk: Chunk, address: Address): boolean {
  const head = headOf(chunk);
  return (RESP_COMMAND.test(head) || INLINE_FLUSH.test(head)) && !isAllowed(address);
}

/** Takes the arguments of `connect`, which Node itself passes on in an array. */
function optionsIn(connectArgs: unknown[]): ConnectOptions {
  const [first, second] = connectArgs.flat();
  if (typeof first === 'object' && first) return first;
  const isPath = typeof first === 'string' && Number.isNaN(Number(first));
  return isPath ? { path: first } : ({ port: first, host: second } as ConnectOptions);
}

const addressIn = ({ host, port, path }: ConnectOptions): Address =>
  path ? { path } : { host: typeof host === 'string' ? host : 'localhost', port: Number(port) };

/** The error is thrown at top level too, because a client would take a socket's error for an outage and retry. */
export function refusal(): Error {
  const error = new Error(
    'redis-double/register stopped a Redis command on its way to a real socket. The client that sent it cannot be ' +
      'redirected: it is bundled, or it is not ioredis, iovalkey or node-redis. Mark a bundled client as external ' +
      "(in Next.js, serverExternalPackages: ['ioredis', 'redis']), or alias it to redis-double's entry of the same name.",
  );
  nextTick(() => {
    throw error;
  });
  return error;
}

const refuse = (socket: Socket): void => void socket.destroy(refusal());

/** The options that node-redis 5 and 6 always set, and the listener that ioredis adds at once. Both survive a minifier. */
const isKnownClient = (socket: Socket, options: object): boolean =>
  ('onread' in options && options.onread === undefined && 'readable' in options && 'writable' in options) ||
  socket.listeners('error').some((listener) => /\bthis\.firstError ?= ?/.test(String(listener)));

/** Where no Redis runs, a bundled client never gets as far as a write. Node dials no sooner than the next tick. */
function checkCaller(socket: () => Socket | undefined, options: ConnectOptions, address: Address): void {
  nextTick(() => {
    const dialling = socket();
    if (dialling && !dialling.destroyed && isKnownClient(dialling, options) && !isAllowed(address)) refuse(dialling);
  });
}

/** All that is written to a stream leaves through one of these: a chunk, or several that were corked. */
const OUTLETS = ['_write', '_writev'];

function checkFirstWrite(socket: Socket, address: Address): void {
  for (const outlet of OUTLETS) {
    const value = (...args: [string | Buffer | { chunk: string | Buffer }[], ...unknown[]]): void => {
      for (const name of OUTLETS) Reflect.deleteProperty(socket, name);
      const first = Array.isArray(args[0]) ? args[0][0].chunk : args[0];
      if (isBarred(first, address)) refuse(socket);
      else Reflect.apply(Reflect.get(socket, outlet), socket, args);
    };
    Object.defineProperty(socket, outlet, { value, configurable: true, writable: true });
  }
}

/**
 * The last defence against a client that was not redirected: a real socket that opens with a Redis command is ended,
 * and one to Upstash is never opened.
 */
export function guardSockets(intercept: Intercept): void {
  const { prototype } = (builtin('node:net') as typeof import('node:net')).Socket;
  intercept(prototype, 'connect', (args, proceed) => {
    const options = optionsIn(args);
    const address = addressIn(options);
    if ('path' in address) assertNotUncheckedGlide(address.path);
    else assertNotUpstash(address.host, address.port);
    let socket: Socket | undefined = undefined;
    checkCaller(() => socket, options, address);
    socket = proceed(args) as Socket;
    checkFirstWrite(socket, address);
    return socket;
  });
}
