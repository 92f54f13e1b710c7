import type { Socket } from 'node:net';
import { addressKey } from '../../src/testing/address';
import { isListening } from '../../src/testing/registry';
import type { ConnectOptions } from '../runtime/network';
import { nextTick } from '../runtime/scheduling';

const COMMAND_START = /^\*\d+\r\n(\$|$)/;
const HEAD_LENGTH = 16;

function isRedisCommand(chunk: unknown): boolean {
  if (typeof chunk === 'string') return COMMAND_START.test(chunk);
  if (!ArrayBuffer.isView(chunk)) return false;
  const head = new Uint8Array(chunk.buffer, chunk.byteOffset, Math.min(chunk.byteLength, HEAD_LENGTH));
  return COMMAND_START.test(String.fromCharCode(...head));
}

/** Takes the arguments of `connect`, which Node itself passes on in an array. */
function leadsToOwnListener(connectArgs: unknown[]): boolean {
  const [first, second] = connectArgs.flat();
  const { host, port } = (typeof first === 'object' && first ? first : { port: first, host: second }) as ConnectOptions;
  const address = { host: typeof host === 'string' ? host : 'localhost', port: Number(port) };
  return isListening(address.port) && addressKey(address) === addressKey({ ...address, host: 'localhost' });
}

/**
 * The last defence against a client that was not redirected: a real socket whose first words are a Redis command
 * sends nothing. The error is thrown at top level, because a client would take a socket's error for an outage and retry.
 */
export function refuseRedisTraffic(socket: Socket, connectArgs: unknown[]): Socket {
  const write = (...args: unknown[]): boolean => {
    Reflect.deleteProperty(socket, 'write');
    if (!isRedisCommand(args[0]) || leadsToOwnListener(connectArgs))
      return Reflect.apply(socket.write, socket, args) as boolean;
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
