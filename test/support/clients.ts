import type * as IoRedis from 'ioredis';
import type * as NodeRedis from 'redis';
import { onTestFinished } from 'vitest';
import mockIoredis from '../../adapters/ioredis';
import mockNodeRedis from '../../adapters/redis';

export const ioredis = mockIoredis as typeof IoRedis;
export const nodeRedis = mockNodeRedis as typeof NodeRedis;

/** What the tests of the controls need of a client, whichever library it is from. */
interface TestClient {
  call(...args: string[]): Promise<any>;
  multi(...commands: string[][]): Promise<any[]>;
  subscribe(channel: string, listener: (message: string) => void): Promise<unknown>;
  /** Resolves with the argument of the client's next event of this name. */
  next(event: 'ready' | 'error' | 'reconnecting'): Promise<any>;
}

type Connect = (address: { host: string; port: number }) => Promise<TestClient>;

const nextOf = (emitter) => (event) => new Promise((resolve) => emitter.once(event, resolve));

const connectIoredis: Connect = async ({ host, port }) => {
  const redis = new ioredis.Redis({
    host,
    port,
    lazyConnect: true,
    retryStrategy: () => 1,
    maxRetriesPerRequest: null,
  });
  onTestFinished(() => redis.disconnect());
  await redis.on('error', () => {}).connect();
  return {
    call: (name, ...args) => redis.call(name, ...args),
    multi: async (...commands) =>
      (await redis.multi(commands.map(([name, ...args]) => [name.toLowerCase(), ...args])).exec())!.map(
        ([, reply]) => reply,
      ),
    subscribe: (channel, listener) => redis.on('message', (_, message) => listener(message)).subscribe(channel),
    next: nextOf(redis),
  };
};

const connectNodeRedis: Connect = async ({ host, port }) => {
  const redis = nodeRedis.createClient({ socket: { host, port, reconnectStrategy: 1 } });
  onTestFinished(() => redis.destroy());
  await redis.on('error', () => {}).connect();
  return {
    call: (...args) => redis.sendCommand(args),
    multi: (...commands) => commands.reduce((multi, command) => multi.addCommand(command), redis.multi() as any).exec(),
    subscribe: (channel, listener) => redis.subscribe(channel, (message) => listener(message)),
    next: nextOf(redis),
  };
};

/** Each connects a client that retries at once, and closes it when the test ends. */
export const LIBRARIES: [string, Connect][] = [
  ['ioredis', connectIoredis],
  ['node-redis', connectNodeRedis],
];
