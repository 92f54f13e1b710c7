import { redis, RedisClient } from 'bun';
import { expect, test } from 'bun:test';
import { createServer, passthrough } from 'redis-double';

const url = process.env.REDIS_URL;
const REFUSAL = /stopped Bun's RedisClient.*server\.listen\(\).*passthrough/;

test.each([
  ['the named import', () => redis],
  ['the global', () => Bun.redis],
  ['a dynamic import', async () => (await import('bun')).redis],
  ['require', () => new (require('bun').RedisClient)(url)],
  ['the class, with the URL of the environment', () => new RedisClient()],
  ['the constructor of an instance', () => new redis.constructor(url)],
  ['a subclass', () => new (class extends Bun.RedisClient {})(url.replace('redis:', 'valkey:'))],
])('the client is refused through %s', async (_, reach) => {
  const client = await reach();
  await expect(client.connect()).rejects.toThrow(REFUSAL);
  await expect(client.send('FLUSHALL', [])).rejects.toThrow(REFUSAL);
  await expect(client.set('key', 'value')).rejects.toThrow(REFUSAL);
  await expect(client.subscribe('news', () => {})).rejects.toThrow(REFUSAL);
  await expect(client.duplicate()).rejects.toThrow(REFUSAL);
  client.close();
});

test('the client reaches a server that listens', async () => {
  const server = createServer();
  await server.listen();
  const client = new RedisClient(server.url);
  await client.set('greeting', 'hello');
  expect(server.dump()).toEqual({ greeting: 'hello' });

  const copy = await client.duplicate();
  expect(await copy.get('greeting')).toBe('hello');
  expect(copy).toBeInstanceOf(RedisClient);
  await server.close();
  await expect(client.get('greeting')).rejects.toThrow(REFUSAL);
  for (const each of [client, copy]) each.close();
});

test('the client reaches an address that is passed through', async () => {
  const real = Bun.listen({ hostname: '127.0.0.1', port: 0, socket: { data: (_, bytes) => resolve(String(bytes)) } });
  const { promise, resolve } = Promise.withResolvers();
  passthrough(real.port);
  const client = new RedisClient(`redis://127.0.0.1:${real.port}`);
  client.connect().catch(() => {});
  expect(await promise).toContain('HELLO');
  client.close();
  real.stop(true);
});
