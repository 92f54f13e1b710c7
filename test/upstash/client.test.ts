import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as Upstash from '@upstash/redis';
import { afterEach, expect, test, vi } from 'vitest';
import { assertSupported, clientAt } from '../../adapters/packages';
import entry from '../../adapters/upstash';
import { getServer, resetAll } from '../../src/index';
import { ioredis } from '../support/clients';
import { scratchFolder } from '../support/stand-alone';

const { Redis, errors } = entry as typeof Upstash;
const url = 'https://cache.invalid';
const server = getServer(url);
const connect = (options = {}) => new Redis({ url, token: 'any', retry: false, ...options });
const next = (subscriber: any, event: string) => new Promise((resolve) => subscriber.on(event, resolve));

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
  resetAll();
});

test.each([{}, { enableAutoPipelining: false }, { responseEncoding: 'base64' }, { readYourWrites: false }])(
  'values, pipelines, transactions and errors, with %j',
  async (options) => {
    const redis = connect(options);
    expect(await Promise.all([redis.set('user', { name: 'Zoë 🙂' }), redis.hset('h', { n: 1 })])).toEqual(['OK', 1]);
    expect(await redis.pipeline().get('user').hgetall('h').exec()).toEqual([{ name: 'Zoë 🙂' }, { n: 1 }]);
    expect(
      await redis
        .multi()
        .json.set('doc', '$', { a: [1] })
        .json.get('doc')
        .exec(),
    ).toEqual(['OK', { a: [1] }]);
    expect(await redis.scan(0, { match: 'h', withType: true })).toEqual(['0', [{ key: 'h', type: 'hash' }]]);
    expect(await redis.createScript('return ARGV[1]').exec([], ['hashed'])).toBe('hashed');
    await expect(redis.incr('h')).rejects.toThrow(errors.UpstashError);
    await expect(redis.set('k', undefined)).rejects.toThrow('ERR null args are not supported');
  },
);

test('a URL names the same server as a rediss:// URL of its host, and no other', async () => {
  await connect().set('k', 'v');
  const other = new ioredis.Redis('rediss://default:password@cache.invalid:6379');
  expect(await other.get('k')).toBe('v');
  other.disconnect();
  expect(await connect({ url: `${url}:443/behind/a/proxy/` }).get('k')).toBe('v');
  expect(await connect({ url: `${url}:8079` }).get('k')).toBe(null);
  expect(await connect({ url: 'https://other.invalid' }).get('k')).toBe(null);
});

test('fromEnv reads the variables, and without them quietly uses the default server', async () => {
  const warn = vi.spyOn(console, 'warn');
  for (const prefix of ['UPSTASH_REDIS_REST', 'KV_REST_API'])
    for (const name of ['URL', 'TOKEN']) vi.stubEnv(`${prefix}_${name}`, undefined);
  await Redis.fromEnv().set('k', 'default');
  await Redis.fromEnv({ enableAutoPipelining: false }).set('single', 1);
  vi.stubEnv('UPSTASH_REDIS_REST_URL', url);
  await Redis.fromEnv().set('k', 'named');
  expect([getServer().dump(), server.dump()]).toEqual([{ k: 'default', single: '1' }, { k: 'named' }]);
  expect(warn).not.toHaveBeenCalled();
});

test('once the server has a password, that is the token', async () => {
  server.call('CONFIG', 'SET', 'requirepass', 'secret');
  await expect(connect().ping()).rejects.toThrow('WRONGPASS invalid or missing auth token');
  expect(await connect({ token: 'secret' }).ping()).toBe('PONG');
});

test('a reply takes a turn of the event loop, so a race shows', async () => {
  const redis = connect();
  const order: string[] = [];
  setImmediate(() => order.push('immediate'));
  await redis.ping().then(() => order.push('reply'));
  expect(order).toEqual(['immediate', 'reply']);
  const add = async () => redis.set('n', ((await redis.get<number>('n')) ?? 0) + 1);
  await Promise.all([add(), add()]);
  expect(await redis.get('n')).toBe(1);
});

test('works under fake timers and a mock of fetch', async () => {
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'setImmediate', 'queueMicrotask'] });
  vi.stubGlobal('fetch', () => expect.unreachable());
  const redis = connect();
  await redis.set('session', 'open', { ex: 60 });
  vi.advanceTimersByTime(60_001);
  expect(await redis.get('session')).toBe(null);

  const subscriber = redis.psubscribe('c*');
  expect(await next(subscriber, 'psubscribe')).toBe(1);
  const message = next(subscriber, 'pmessage');
  await redis.publish('chat', { hi: 1 });
  expect(await message).toEqual({ pattern: 'c*', channel: 'chat', message: { hi: 1 } });
  await subscriber.unsubscribe();
  expect(await redis.publish('chat', 'gone')).toBe(0);
});

test('the controls act on it', async () => {
  const redis = connect();
  server.seed({ k: { $value: 'v', $ttl: 1000 } } as never);
  expect(await redis.get('k')).toBe('v');
  server.clock.advance(1_000_001);
  expect(await redis.get('k')).toBe(null);
  server.fail({ command: 'SET', error: 'OOM no room', times: 2 });
  await expect(redis.set('k', 1)).rejects.toThrow('OOM no room');
  await expect(redis.multi().incr('n').set('k', 1).exec()).rejects.toThrow('OOM no room');
  expect(server.dump()).toEqual({});
  server.stop();
  await expect(redis.get('k')).rejects.toMatchObject({ message: 'fetch failed', cause: { code: 'ECONNREFUSED' } });
  resetAll();
  expect(await redis.ping()).toBe('PONG');
});

test('a server that hangs answers once it starts, and its history and stubs apply', async () => {
  server.stub({ command: 'GET' }, () => 'stubbed');
  server.hang();
  const reply = connect().get('k');
  expect(await Promise.race([reply, new Promise((resolve) => setTimeout(resolve, 5, 'nothing'))])).toBe('nothing');
  server.start();
  expect(await reply).toBe('stubbed');
  expect(server.history()).toMatchObject([{ reply: 'stubbed' }]);
});

test('getServer takes a client, but not a real one', () => {
  for (const client of [connect(), connect({ enableAutoPipelining: false }), connect().pipeline()])
    expect(getServer(client)).toBe(server);
  expect(getServer(connect({ url: undefined }))).toBe(getServer());
  expect(() => getServer(new Upstash.Redis({ url, token: 'any' }))).toThrow(
    'not a client that redis-double has replaced',
  );
});

test('the client sends a command again when its reply is lost', async () => {
  server.loseReply({ command: 'INCR', times: 1 });
  expect(await connect({ retry: { backoff: () => 0 } }).incr('n')).toBe(2);
});

test('a signal ends a request that is being delayed', async () => {
  server.delay({ command: 'SET', ms: 60_000 });
  await expect(connect({ signal: () => AbortSignal.timeout(1) }).set('k', 1)).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  expect(server.call('CLIENT', 'LIST')).toBe('');
});

test('a release whose version begins with v is supported', () => {
  const root = join(scratchFolder(), 'node_modules/@upstash/redis');
  mkdirSync(root, { recursive: true });
  writeFileSync(join(root, 'package.json'), '{ "name": "@upstash/redis", "version": "v1.34.3" }');
  expect(() => assertSupported(clientAt(root)!)).not.toThrow();
});
