import { once } from 'node:events';
import { beforeEach, describe, expect, test } from 'vitest';
import { createServer, getServer, type RedisDouble } from '../../src';
import { load, next } from './clients';

const BYTES = Buffer.from([0, 0xff, 0x0d, 0x0a]);
const viaCallback = (call: (callback: (...args: unknown[]) => void) => void) =>
  new Promise((resolve) => call((...args) => resolve(args)));

let server: RedisDouble;
beforeEach(() => {
  server = createServer();
});

describe.each(['redis4', 'redis5', 'redis'])('%s', (name) => {
  const redis = load(name);
  const open = (options = {}) => redis.createClient({ url: server.url, ...options }).connect();

  test('carries bytes', async () => {
    const client = await open();
    await client.set('key', BYTES);
    const reply =
      name === 'redis4'
        ? client.get(redis.commandOptions({ returnBuffers: true }), 'key')
        : client.withTypeMapping({ [redis.RESP_TYPES.BLOB_STRING]: Buffer }).get('key');
    expect(await reply).toEqual(BYTES);
  });

  test('runs pipelines and transactions, with its own errors', async () => {
    const client = await open();
    expect(await client.multi().set('a', 'x').get('a').execAsPipeline()).toEqual(['OK', 'x']);
    await expect(client.incr('a')).rejects.toBeInstanceOf(redis.ErrorReply);
    await client.watch('a');
    server.call('SET', 'a', 'changed');
    await expect(client.multi().set('a', 'mine').exec()).rejects.toBeInstanceOf(redis.WatchError);
  });

  test('takes callbacks in legacy mode', async () => {
    server.call('SET', 'key', 'value');
    const legacy = name === 'redis4' ? await open({ legacyMode: true }) : (await open()).legacy();
    expect(await viaCallback((done) => legacy.get('key', done))).toEqual([null, 'value']);
  });

  test('blocks on one connection of a pool while another pushes', async () => {
    const isV4 = name === 'redis4';
    const pool = await (isV4 ? open() : redis.createClientPool({ url: server.url }, { minimum: 2 }).connect());
    const popped = pool[isV4 ? 'executeIsolated' : 'execute']((client: any) => client.blPop('jobs', 0));
    await pool.rPush('jobs', 'first');
    expect(await popped).toEqual({ key: 'jobs', element: 'first' });
  });

  test('emits its events, and resubscribes after its connection is killed', async () => {
    const publisher = await open();
    const subscriber = publisher.duplicate();
    const events: string[] = [];
    for (const event of ['connect', 'ready', 'error', 'reconnecting', 'end']) {
      subscriber.on(event, () => events.push(event));
    }
    await subscriber.connect();
    await subscriber.subscribe('news', (message: string) => events.push(message));
    const ready = next(subscriber, 'ready');
    await publisher.sendCommand(['CLIENT', 'KILL', 'TYPE', 'pubsub']);
    await ready;
    await publisher.publish('news', 'again');
    await subscriber.quit();
    expect(events).toEqual(['connect', 'ready', 'error', 'reconnecting', 'connect', 'ready', 'again', 'end']);
  });

  test('understands URLs, TLS options and socket paths', async () => {
    await (await open({ url: `rediss://user:secret@${name}.invalid:6380/3` })).set('where', 'url');
    const socket = { host: `${name}.invalid`, port: 6380, tls: true, ca: 'unread' };
    expect(await (await open({ url: undefined, socket, database: 3 })).get('where')).toBe('url');
    await (await open({ url: undefined, socket: { path: `/run/${name}.sock` } })).set('where', 'path');
    expect(getServer(`/run/${name}.sock`).call('GET', 'where')).toBe('path');
  });
});

describe('redis3', () => {
  const redis = load('redis3');

  test('takes callbacks, in batches and transactions too', async () => {
    const client = redis.createClient(server.url);
    expect(await viaCallback((done) => client.set('key', 'value', done))).toEqual([null, 'OK']);
    expect(await viaCallback((done) => client.incr('key', done))).toEqual([expect.any(redis.ReplyError), undefined]);
    expect(await viaCallback((done) => client.multi().incr('n').incr('n').exec(done))).toEqual([null, [1, 2]]);
    expect(await viaCallback((done) => client.batch().get('n').exec(done))).toEqual([null, ['2']]);
    expect(await viaCallback((done) => client.quit(done))).toEqual([null, 'OK']);
    await once(client, 'end');
  });

  test('carries bytes, over TLS', async () => {
    const client = redis.createClient(server.port, server.host, { return_buffers: true, tls: {} });
    client.set('key', BYTES);
    expect(await viaCallback((done) => client.get('key', done))).toEqual([null, BYTES]);
    client.end(true);
  });

  test('resubscribes after its connection is killed', async () => {
    const subscriber = redis.createClient(server.url, { retry_strategy: () => 0 }).duplicate();
    await viaCallback((done) => subscriber.subscribe('news', done));
    server.call('CLIENT', 'KILL', 'TYPE', 'pubsub');
    await next(subscriber, 'ready');
    server.call('PUBLISH', 'news', 'again');
    expect(await once(subscriber, 'message')).toEqual(['news', 'again']);
  });
});
