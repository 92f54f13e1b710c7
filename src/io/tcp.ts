import { createServer, type AddressInfo, type Socket } from 'node:net';
import { ReplyEncoder } from '../protocol/encoder';
import { Connection } from '../server/connection';
import type { Server } from '../server/server';

export interface ListenOptions {
  /** 0 picks a free one. */
  readonly port: number;
  readonly host?: string;
}

export interface Listener {
  readonly host: string;
  readonly port: number;
  /** Stops listening and ends the TCP connections. */
  close(): Promise<void>;
}

function serve(server: Server, socket: Socket): void {
  const encoder = new ReplyEncoder();
  const flush = (): void => encoder.take().forEach((chunk) => socket.write(chunk));
  const connection = new Connection(server, {
    address: `${socket.remoteAddress}:${socket.remotePort}`,
    localAddress: `${socket.localAddress}:${socket.localPort}`,
    send(reply, protocol) {
      if (encoder.size === 0) void Promise.resolve().then(flush);
      encoder.add(reply, protocol);
    },
    close() {
      flush();
      socket.destroySoon();
    },
  });
  socket.on('data', (chunk: Buffer) => connection.receive(chunk));
  for (const event of ['end', 'error', 'close']) socket.on(event, () => connection.close());
}

export function listen(server: Server, { port, host = '127.0.0.1' }: ListenOptions): Promise<Listener> {
  const sockets = new Set<Socket>();
  const listener = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    serve(server, socket);
  });
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      listener.close(() => resolve());
      sockets.forEach((socket) => socket.destroy());
    });
  return new Promise((resolve, reject) => {
    listener.once('error', reject);
    listener.listen(port, host, () => resolve({ host, port: (listener.address() as AddressInfo).port, close }));
  });
}
