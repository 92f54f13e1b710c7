import { once } from 'node:events';
import { ReplyError } from 'ioredis';
import sinon from 'sinon';
import { beforeEach, describe, expect, test } from 'vitest';
import { createServer, getServer, type RedisDouble } from '../../src';
import { load, next } from './clients';

describe.each(['ioredis4', 'ioredis5', 'ioredis', 'iovalkey'])('%s', (name) => {
  const Redis = load(name);
  let server: RedisDouble;
  let redis: any;

  beforeEach(() => {
    server = createServer();
    redis = new Redis(server.url, { retryStrategy: () => 0 });
    return () => redis.disconnect();
  });

  test('takes callbacks, and rejects with the shared error class', async () => {
    await redis.set('key', 'text');
    expect(await new Promise((resolve) => redis.get('key', (...args: unknown[]) => resolve(args)))).toEqual([
      null,
      'text',
    ]);
    await expect(redis.incr('key')).rejects.toBeInstanceOf(ReplyError);
  });

  test('carries any bytes, and replies larger than a chunk', async () => {
    const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index % 256));
    await redis.set(Buffer.from([0xff, 0]), bytes);
    expect(bytes.equals(await redis.getBuffer(Buffer.from([0xff, 0])))).toBe(true);
    await redis.set('ключ', '🙂');
    expect(server.call('STRLEN', 'ключ')).toBe(4);
  });

  test('runs pipelines and transactions', async () => {
    const results = await redis.pipeline().set('a', 'x').incr('a').get('a').exec();
    expect(results.map(([error, value]: unknown[]) => error ?? value)).toEqual(['OK', expect.any(ReplyError), 'x']);
    await redis.watch('a');
    server.call('SET', 'a', 'changed');
    expect(await redis.multi().set('a', 'mine').exec()).toBeNull();
  });

  test('pipelines automatically', async () => {
    const client = redis.duplicate({ enableAutoPipelining: true });
    expect(await Promise.all([client.incr('n'), client.incr('n')])).toEqual([1, 2]);
  });

  test('emits its events in the order of a real connection', async () => {
    const events: string[] = [];
    for (const event of ['connect', 'ready', 'close', 'end']) redis.on(event, () => events.push(event));
    events.push(await redis.set('key', 'value'));
    events.push(await redis.quit());
    await once(redis, 'end');
    expect(events).toEqual(['connect', 'ready', 'OK', 'OK', 'close', 'end']);
  });

  test('answers what was sent before disconnect()', async () => {
    await redis.ping();
    const reply = redis.incr('n');
    redis.disconnect();
    expect(await reply).toBe(1);
  });

  test('resubscribes after its connection is killed', async () => {
    const subscriber = redis.duplicate();
    await subscriber.subscribe('news');
    await redis.client('KILL', 'TYPE', 'pubsub');
    await next(subscriber, 'ready');
    await subscriber.ping();
    const message = once(subscriber, 'message');
    expect(await redis.publish('news', 'again')).toBe(1);
    expect(await message).toEqual(['news', 'again']);
  });

  test('streams a scan', async () => {
    await redis.mset('a', 1, 'b', 2);
    expect((await redis.scanStream({ count: 1 }).toArray()).flat().sort()).toEqual(['a', 'b']);
  });

  test('understands URLs, TLS options and socket paths', async () => {
    await new Redis(`rediss://user:secret@${name}.invalid:6380/3`).set('where', 'url');
    const tls = new Redis({ host: `${name}.invalid`, port: '6380', db: 3, tls: { ca: 'unread' } });
    expect(await tls.get('where')).toBe('url');
    await new Redis(`/run/${name}.sock`).set('where', 'path');
    expect(getServer(`/run/${name}.sock`).call('GET', 'where')).toBe('path');
  });

  test('refuses a port that no socket would take', async () => {
    const client = new Redis({ port: 70_000, lazyConnect: true }).on('error', () => {});
    await expect(client.connect()).rejects.toMatchObject({ code: 'ERR_SOCKET_BAD_PORT' });
  });

  test('can be spied on and stubbed with sinon', async () => {
    const stub = sinon.stub(Redis.prototype, 'get').resolves('stubbed');
    expect(await redis.get('key')).toBe('stubbed');
    stub.restore();
    const spy = sinon.spy(redis, 'get');
    expect(await redis.get('key')).toBeNull();
    expect(spy.args).toEqual([['key']]);
  });
});
