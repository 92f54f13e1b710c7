import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasShortCut } from '../../adapters/hooks/short-cut';
import { MemorySocket } from '../../adapters/socket';
import { createServer } from '../../src';
import { load } from './clients';

const key = fc.constantFrom('a', 'é', Buffer.from([0xff]));
const value = fc.oneof(fc.string({ unit: 'binary', maxLength: 4 }), fc.uint8Array({ maxLength: 4 }).map(Buffer.from));
const integer = fc.oneof(fc.integer(), fc.bigInt({ min: -(2n ** 54n), max: 2n ** 54n })).map(String);
const command = fc.oneof(
  fc.tuple(fc.constantFrom('set', 'append', 'sadd', 'rpush'), key, value),
  fc.tuple(fc.constantFrom('get', 'del', 'type', 'smembers', 'hgetall', 'zpopmin', 'lpop'), key),
  fc.tuple(fc.constant('hset'), key, value, value),
  fc.tuple(fc.constant('incrby'), key, integer),
  fc.tuple(fc.constant('zincrby'), key, fc.double({ noNaN: true }), value),
  fc.tuple(fc.constant('zrange'), key, fc.constant([0, -1, 'WITHSCORES'])),
  fc.tuple(fc.constant('mget'), fc.array(key, { minLength: 1 })),
);

describe.each([
  ['ioredis5', {}],
  ['ioredis5', { stringNumbers: true }],
  ['iovalkey', {}],
  ['ioredis', {}],
  ['ioredis', { protocol: 2 }],
  ['ioredis', { replyMapping: 'resp3' }],
])('%s with %j', (name, options) => {
  const Redis = load(name);

  test('gives the same results by the short cut as through RESP', async () => {
    const [quick, plain] = [0, 1].map(() => new Redis(createServer().url, options));
    await Promise.all([quick.ping(), plain.ping()]);
    // The client writes RESP to a socket that it does not know, and a second listener keeps the replies in RESP.
    const socket = plain.stream.on('data', () => {});
    plain.stream = { writable: true, write: (chunk: Buffer) => socket.write(chunk) };
    expect(quick.stream).toBeInstanceOf(MemorySocket);

    const batch = fc.array(fc.tuple(command, fc.constantFrom('', 'Buffer')), { minLength: 1 });
    const property = fc.asyncProperty(batch, fc.constantFrom('pipeline', 'multi'), async (commands, mode) => {
      const calls = commands.map(([[name, ...args], suffix]) => [name + suffix, ...args]);
      expect(await quick[mode](calls).exec()).toStrictEqual(await plain[mode](calls).exec());
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('keeps a pipeline’s length', () => {
    const redis = new Redis({ lazyConnect: true });
    expect([redis.pipeline().get('a').get('b').length, redis.pipeline().length]).toEqual([2, 0]);
  });
});

test('a version that was not checked speaks RESP', () => {
  const versions = ['4.28.5', '5.11.1', '5.99.0', '6.2.0'];
  const known = versions.filter((version) => hasShortCut({ name: 'ioredis', version, family: 'ioredis', root: '' }));
  expect(known).toEqual(['5.11.1', '6.2.0']);
});
