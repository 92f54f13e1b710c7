import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createServer } from '../../src';
import { CLIENTS, load, next } from '../adapters/clients';
import { ioredis, LIBRARIES } from '../support/clients';

const isPending = (promise: Promise<unknown>) =>
  Promise.race([promise.then(() => false), new Promise((resolve) => setTimeout(resolve, 15, true))]);

function client(url: string, options = {}) {
  const redis = new ioredis.Redis(url, { retryStrategy: () => null, ...options }).on('error', () => {});
  onTestFinished(() => redis.disconnect());
  return redis;
}

describe.each(LIBRARIES)('through %s', (_, connect) => {
  test('commands, messages and new connections wait until start()', async () => {
    const server = createServer();
    const [redis, listener] = [await connect(server), await connect(server)];
    let hear: (message: string) => void;
    const message = new Promise((resolve) => (hear = resolve));
    await listener.subscribe('news', (text) => hear(text));
    server.hang();
    server.call('PUBLISH', 'news', 'late');
    const [count, connecting] = [redis.call('INCR', 'n'), connect(server)];
    server.clock.advance(1e9);
    expect(await isPending(Promise.race([count, connecting, message]))).toBe(true);
    expect(server.dump()).toEqual({});
    server.start();
    expect([await count, await (await connecting).call('GET', 'n'), await message]).toEqual([1, '1', 'late']);
  });
});

test.each([...CLIENTS, 'ioredis4', 'iovalkey'])("%s's connect timeout fires", async (name) => {
  const server = createServer();
  server.hang();
  const { host, port } = server;
  const library = load(name);
  let redis;
  if (name.startsWith('io')) redis = new library({ host, port, connectTimeout: 5, retryStrategy: () => null });
  else if (name === 'redis3') redis = library.createClient({ host, port, connect_timeout: 5 });
  else {
    redis = library.createClient({ socket: { host, port, connectTimeout: 5, reconnectStrategy: false } });
    redis.connect().catch(() => {});
  }
  expect(
    (
      await next(
        redis.on('error', () => {}),
        'error',
      )
    ).message,
  ).toMatch(/ETIMEDOUT|timeout/);
  server.start();
  await new Promise(setImmediate);
  expect(server.call('CLIENT', 'LIST')).toBe('');
});

test('timeouts follow fake timers, and a command that timed out still runs', async () => {
  const server = createServer();
  const redis = client(server.url, { commandTimeout: 1000 });
  await redis.ping();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  server.hang();
  const errors = Promise.all([redis.incr('n').catch((error) => error), next(client(server.url), 'error')]);
  await new Promise(setImmediate);
  vi.advanceTimersByTime(10_000);
  expect((await errors).map(({ message }) => message)).toEqual(['Command timed out', 'connect ETIMEDOUT']);
  server.start();
  expect(server.dump()).toEqual({ n: '1' });
});

test('reset() ends it, and what was waiting writes nothing into the next test', async () => {
  const server = createServer();
  const redis = client(server.url);
  await redis.ping();
  server.hang();
  const write = redis.set('k', 'v');
  server.reset();
  expect([await write, server.dump(), await client(server.url).ping()]).toEqual(['OK', {}, 'PONG']);
});

test('stop() refuses those that were connecting, and hang() takes the place of stop() and of DEBUG SLEEP', async () => {
  const server = createServer();
  server.hang();
  const error = next(client(server.url), 'error');
  expect(await isPending(error)).toBe(true);
  server.stop();
  expect((await error).code).toBe('ECONNREFUSED');
  server.call('DEBUG', 'SLEEP', 0.001);
  server.hang();
  const pong = client(server.url).ping();
  expect(await isPending(pong)).toBe(true);
  server.start();
  expect(await pong).toBe('PONG');
});

test('a cluster hangs as a whole, even before it is formed, or one node at a time', async () => {
  const server = createServer();
  server.hang();
  const cluster = new ioredis.Cluster([{ host: server.host, port: server.port }]);
  onTestFinished(() => cluster.disconnect());
  const { host, port } = server.cluster.masters[2];
  const first = Promise.race([cluster.get('a'), client(`redis://${host}:${port}`).ping()]);
  expect(await isPending(first)).toBe(true);
  server.start();
  await cluster.get('a');
  server.cluster.masterOf('a').hang();
  const stalled = cluster.get('a');
  expect([await cluster.get('b'), await isPending(stalled)]).toEqual([null, true]);
  server.start();
  expect(await stalled).toBeNull();
});
