import type { Socket } from 'node:net';
import type { Wire, WireEnd } from './frames';

export const wireOf = (socket: Socket): Wire & { keepAlive(isKept: boolean): void } => ({
  write: (bytes) => void socket.write(bytes, 'latin1'),
  end: () => void socket.destroy(),
  keepAlive: (isKept) => void (isKept ? socket.ref() : socket.unref()),
});

/** Hands all that comes from a socket to one end of a link. */
export function feed(socket: Socket, end: WireEnd): void {
  socket.on('data', (chunk: Buffer) => end.receive(chunk.toString('latin1')));
  socket.on('end', () => socket.destroy());
  socket.on('error', () => socket.destroy());
  socket.on('close', () => end.ended());
}
