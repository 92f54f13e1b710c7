import { once } from 'node:events';
import { chmodSync, rmSync, statSync } from 'node:fs';
import { createServer, type AddressInfo, type ListenOptions as NetOptions, type Socket } from 'node:net';
import { isLoopback } from '../data/hosts';
import { Users } from '../features/acl/users';
import type { Server } from '../kernel/server';
import { SocketPeer } from './socket-peer';

export interface ListenOptions {
  /** 0 picks a free one. */
  readonly port: number;
  readonly host?: string;
}

export interface Listener {
  readonly host: string;
  readonly port: number;
  /** Stops listening and ends the connections. */
  close(): Promise<void>;
}

const BACKLOG = 4096;

const DENIED =
  '-DENIED Redis is running in protected mode because protected mode is enabled and no password is set for the ' +
  'default user. redis-double accepts other hosts once it is started with --requirepass or --protected-mode no.\r\n';

/** Serves a socket, unless protected mode forbids that. `path` is that of the Unix socket, if it is one. */
export function accept(server: Server, socket: Socket, path?: string): void {
  const isLocal = path !== undefined || isLoopback(socket.remoteAddress ?? '');
  if (isLocal || !server.config['protected-mode'] || !server.get(Users).default.takesAnyPassword) {
    new SocketPeer(server, socket, path);
  } else {
    socket.on('error', () => socket.destroy()).resume();
    socket.write(DENIED);
    socket.destroySoon();
  }
}

async function open(server: Server, options: NetOptions): Promise<Omit<Listener, 'host'>> {
  const sockets = new Set<Socket>();
  const listener = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    accept(server, socket, options.path);
  });
  await once(listener.listen({ ...options, backlog: BACKLOG }), 'listening');
  // Running out of file descriptors fails one connection, and must not end the process.
  listener.on('error', (error) => process.emitWarning(error));
  return {
    port: (listener.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        listener.close(() => resolve());
        sockets.forEach((socket) => socket.destroy());
      }),
  };
}

export async function listen(server: Server, { port, host = '127.0.0.1' }: ListenOptions): Promise<Listener> {
  return { host, ...(await open(server, { port, host, ipv6Only: host.includes(':') })) };
}

/** As in Redis, it takes the place of a socket that is already at the path. A `mode` of 0 leaves the default. */
export async function listenOnPath(server: Server, path: string, mode: number): Promise<Listener> {
  if (statSync(path, { throwIfNoEntry: false })?.isSocket()) rmSync(path);
  const listener = await open(server, { path });
  if (mode) chmodSync(path, mode);
  return { ...listener, host: path, port: 0 };
}
