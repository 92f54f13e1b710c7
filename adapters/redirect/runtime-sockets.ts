// The socket guard, for the sockets that Bun and Deno open without Node's `net`.
import type { Address } from '../../src/core';
import { isBarred, refusal, type Chunk } from './guard';
import type { Around, Intercept } from './intercept';
import { assertNotUpstash } from './upstash';

type Method = (...args: unknown[]) => unknown;

interface Options {
  hostname?: string;
  port?: number;
  /** A Unix socket's path, in Bun and in Deno. */
  unix?: string;
  path?: string;
  /** Bun's handlers. */
  socket?: { open?: Method };
}

function checkedAddress({ hostname: host = 'localhost', port, unix, path = unix }: Options = {}): Address {
  if (path) return { path };
  assertNotUpstash(host, Number(port));
  return { host, port: Number(port) };
}

/** Gives a function to call with each chunk. If the first is a Redis command, it closes the socket and throws. */
function checkerFor(address: Address, close: () => void): (chunk: unknown) => void {
  let isFirst = true;
  return (chunk) => {
    if (!isFirst || !chunk) return;
    isFirst = false;
    if (!isBarred(chunk as Chunk, address)) return;
    close();
    throw refusal();
  };
}

function surround(socket: object, name: string, around: Around): void {
  const method = Reflect.get(socket, name) as Method;
  const value: Method = (...args) => around(args, (given) => method.apply(socket, given));
  Object.defineProperty(socket, name, { value, configurable: true, writable: true });
}

function guardBunSocket(socket: { terminate(): void }, address: Address): void {
  if (Object.hasOwn(socket, 'write')) return;
  const check = checkerFor(address, () => socket.terminate());
  for (const name of ['write', 'end']) surround(socket, name, (args, proceed) => (check(args[0]), proceed(args)));
  surround(socket, 'upgradeTLS', ([options], proceed) => {
    const pair = proceed([withGuardOnOpen(options as Options, address)]) as (typeof socket)[];
    for (const each of pair) guardBunSocket(each, address);
    return pair;
  });
}

/** Bun gives a socket to the handler `open` before it gives it to the caller. */
function withGuardOnOpen(options: Options, address: Address): Options {
  const handlers = options?.socket;
  if (!handlers) return options;
  function open(this: unknown, socket: { terminate(): void }): unknown {
    guardBunSocket(socket, address);
    return handlers?.open?.call(this, socket);
  }
  return { ...options, socket: Object.create(handlers, { open: { value: open } }) as object };
}

const aroundBunConnect: Around = ([options], proceed) => {
  const address = checkedAddress(options as Options);
  const opening = proceed([withGuardOnOpen(options as Options, address)]) as Promise<{ terminate(): void }>;
  return opening.then((socket) => (guardBunSocket(socket, address), socket));
};

interface DenoConnection {
  readonly writable: WritableStream<Chunk>;
  close(): void;
}

const denoAddresses = new WeakMap<object, Address>();

function guardDenoConnection(connection: DenoConnection, address: Address): DenoConnection {
  denoAddresses.set(connection, address);
  const check = checkerFor(address, () => connection.close());
  surround(connection, 'write', async (args, proceed) => (check(args[0]), proceed(args)));
  // Deno's own stream does not go through `write`.
  function guardedStream(): WritableStream<Chunk> {
    const stream = Reflect.get(Object.getPrototypeOf(connection), 'writable', connection) as WritableStream<Chunk>;
    const writer = stream.getWriter();
    return new WritableStream({
      write: (chunk) => (check(chunk), writer.write(chunk)),
      close: () => writer.close(),
      abort: (reason) => writer.abort(reason),
    });
  }
  let writable: WritableStream<Chunk> | undefined;
  return Object.defineProperty(connection, 'writable', { get: () => (writable ??= guardedStream()) });
}

const aroundDenoConnect: Around = async (args, proceed) => {
  const address = denoAddresses.get(args[0] as object) ?? checkedAddress(args[0] as Options);
  return guardDenoConnection((await proceed(args)) as DenoConnection, address);
};

export function guardRuntimeSockets(intercept: Intercept): void {
  const { Bun, Deno } = globalThis as { Bun?: object; Deno?: object };
  if (Bun && process.versions.bun) intercept(Bun, 'connect', aroundBunConnect, 'Bun.connect');
  if (!Deno || !process.versions.deno) return;
  for (const name of ['connect', 'connectTls', 'startTls']) intercept(Deno, name, aroundDenoConnect, `Deno.${name}`);
}
