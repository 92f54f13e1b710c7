import type { Socket } from 'node:net';
import { nextTick } from '../runtime/scheduling';

const COMMAND_START = /^\*\d+\r\n(\$|$)/;
const HEAD_LENGTH = 16;

function isRedisCommand(chunk: unknown): boolean {
  if (typeof chunk === 'string') return COMMAND_START.test(chunk);
  if (!ArrayBuffer.isView(chunk)) return false;
  const head = new Uint8Array(chunk.buffer, chunk.byteOffset, Math.min(chunk.byteLength, HEAD_LENGTH));
  return COMMAND_START.test(String.fromCharCode(...head));
}

/**
 * The last defence against a client that was not redirected: a real socket whose first words are a Redis command
 * sends nothing. The error is thrown at top level, because a client would take a socket's error for an outage and retry.
 */
export function refuseRedisTraffic(socket: Socket): Socket {
  const write = (...args: unknown[]): boolean => {
    Reflect.deleteProperty(socket, 'write');
    if (!isRedisCommand(args[0])) return Reflect.apply(socket.write, socket, args) as boolean;
    const error = new Error(
      'redis-double/register stopped a Redis command on its way to a real socket. The client that sent it cannot be ' +
        'redirected: it is bundled, or it is not ioredis, iovalkey or node-redis.',
    );
    socket.destroy(error);
    nextTick(() => {
      throw error;
    });
    return false;
  };
  return Object.defineProperty(socket, 'write', { value: write, configurable: true, writable: true });
}
