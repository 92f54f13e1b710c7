import { once } from 'node:events';
import { chmodSync, rmSync, statSync } from 'node:fs';
import { createServer, type AddressInfo, type ListenOptions as NetOptions, type Socket } from 'node:net';
import { isLoopback } from '../data/hosts';
import { Users } from '../features/acl/users';
import type { Server } from '../kernel/server';
import { SocketPeer, type TakeLink } from './socket-peer';

export interface ListenOptions {
  /** 0 picks a free one. */
  readonly port: number;
  readonly host?: string;
  readonly takeLink?: TakeLink;
}

export interface Port {
  readonly host: string;
  readonly port: number;
  /** Stops listening and ends the connections. */
  close(): Promise<void>;
}

export interface Listener extends Port {
  unref(): void;
}

const BACKLOG = 4096;

const DENIED =
  '-DENIED Redis is running in protected mode because protected mode is enabled and no password is set for the ' +
  'default user. redis-double accepts other hosts once it is started with --requirepass or --protected-mode no.\r\n';

/** Serves a socket, unless protected mode forbids that. `path` is that of the Unix socket, if it is one. */
export function accept(server: Server, socket: Socket, path?: string, takeLink?: TakeLink): void {
  const isLocal = path !== undefined || isLoopback(socket.remoteAddress ?? '');
  if (isLocal || !server.config['protected-mode'] || !server.get(Users).default.takesAnyPassword) {
    new SocketPeer(server, socket, path, takeLink);
  } else {
    socket.on('error', () => socket.destroy()).resume();
    socket.write(DENIED);
    socket.destroySoon();
  }
}

async function open(server: Server, options: NetOptions, takeLink?: TakeLink): Promise<Omit<Listener, 'host'>> {
  const sockets = new Set<Socket>();
  const listener = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    // A link outlives the listener, so that it can start a server that it has stopped.
    const release: TakeLink | undefined = takeLink && ((...args) => sockets.delete(socket) && takeLink(...args));
    accept(server, socket, options.path, release);
  });
  await once(listener.listen({ ...options, backlog: BACKLOG }), 'listening');
  // Running out of file descriptors fails one connection, and must not end the process.
  listener.on('error', (error) => process.emitWarning(error));
  return {
    port: (listener.address() as AddressInfo).port,
    unref: () => void listener.unref(),
    async close() {
      listener.close();
      await Promise.all([...sockets].map((socket) => new Promise((resolve) => socket.destroy().on('close', resolve))));
    },
  };
}

export async function listen(server: Server, { port, host = '127.0.0.1', takeLink }: ListenOptions): Promise<Listener> {
  return { host, ...(await open(server, { port, host, ipv6Only: host.includes(':') }, takeLink)) };
}

/** As in Redis, it takes the place of a socket that is already at the path. A `mode` of 0 leaves the default. */
export async function listenOnPath(server: Server, path: string, mode: number, takeLink?: TakeLink): Promise<Listener> {
  if (statSync(path, { throwIfNoEntry: false })?.isSocket()) rmSync(path);
  const listener = await open(server, { path }, takeLink);
  if (mode) chmodSync(path, mode);
  return { ...listener, host: path, port: 0 };
}
