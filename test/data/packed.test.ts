import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createServer } from '../../src';
import { pack, unpack } from '../../src/data/packed';
import { Keyspace, UNPACKED_KEYS } from '../../src/kernel/keyspace';
import { Hash } from '../../src/types/hash/hash';

test('any short bytes come back, and a long element is refused', () => {
  const bytes = fc.uint8Array({ maxLength: 255, size: 'max' }).map((array) => Buffer.from(array).toString('latin1'));
  fc.assert(
    fc.property(fc.array(bytes), (elements) => void expect(unpack(pack(elements)!)).toEqual(elements)),
    { seed: 1 },
  );
  expect(pack(['a', 'b'.repeat(256)])).toBeUndefined();
});

test('all but the latest keys are packed, and one that was used is packed again', () => {
  const keyspace = new Keyspace();
  const packed = new Map<number, number>();
  for (let i = 0; i < UNPACKED_KEYS + 100; i++) {
    keyspace.set(`${i}`, Object.assign(new Hash(), { pack: () => packed.set(i, (packed.get(i) ?? 0) + 1) }), 0);
    keyspace.packSome(1);
  }
  expect([...packed.keys()].sort((a, b) => a - b)).toEqual([...Array(100).keys()]);
  packed.clear();
  for (let i = 0; i < 100; i++) keyspace.packSome(1);
  expect(packed.size).toBe(100);
});

const word = fc.constantFrom('', 'a', '1', '-7', '10', 'é\0', 'x'.repeat(64), 'y'.repeat(300), ...'bcdefghijk');
const score = fc.constantFrom('0', '-0', '1', '0.1', '1e300', '5e-324', 'inf', '-inf');
const some = (...parts: fc.Arbitrary<string>[]) =>
  fc.array(fc.tuple(...parts), { minLength: 1, maxLength: 6 }).map((groups) => groups.flat());
const command = (name: string, ...args: (string | fc.Arbitrary<string | string[]>)[]) =>
  fc
    .tuple(...args.map((arg) => (typeof arg === 'string' ? fc.constant(arg) : arg)))
    .map((all) => [name, ...all.flat()]);

const write = fc.oneof(
  command('HSET', 'hash', some(word, word)),
  command('HDEL', 'hash', word),
  command('HPEXPIRE', 'hash', fc.constantFrom('5000', '9000'), 'FIELDS', '1', word),
  command('RPUSH', 'list', some(word)),
  command('LMOVE', 'list', 'list', 'LEFT', 'RIGHT'),
  command('LREM', 'list', '0', word),
  command('SADD', 'set', some(word)),
  command('SMOVE', 'set', 'other set', word),
  command('ZADD', 'zset', some(score, word)),
  command('ZREMRANGEBYRANK', 'zset', '0', '1'),
  command('ZUNIONSTORE', 'other zset', '2', 'zset', 'set', 'WEIGHTS', '-1', '-0'),
  command('COPY', fc.constantFrom('hash', 'list', 'set', 'zset'), 'copy', 'REPLACE'),
);
const KEYS = ['hash', 'list', 'set', 'other set', 'zset', 'other zset', 'copy'];

test('values that are packed after each command behave as those of a small database do', () => {
  const [small, large] = [0, 1].map(() => createServer({ randomSeed: 1 }));
  const filler = Array.from({ length: UNPACKED_KEYS + KEYS.length }, (_, i) => [`filler:${i}`, '']).flat();
  const packAll = () => {
    large.call('MSET', ...filler);
    large.call('DEL', ...filler);
  };
  const stateOf = (server: typeof small) =>
    KEYS.map((key) => [server.call('OBJECT', 'ENCODING', key), server.call('MEMORY', 'USAGE', key)]);
  fc.assert(
    fc.property(fc.array(write, { minLength: 8, maxLength: 8 }), (commands) => {
      for (const server of [small, large]) server.call('FLUSHALL');
      for (const server of [small, large]) server.clock.freeze(1e12);
      for (const [name, ...args] of commands) {
        expect(large.call(name, ...args)).toEqual(small.call(name, ...args));
        packAll();
      }
      expect(JSON.stringify(large.dump())).toBe(JSON.stringify(small.dump()));
      expect(large.dump()).toEqual(small.dump());
      expect(stateOf(large)).toEqual(stateOf(small));
    }),
    { seed: 1, numRuns: Number(process.env.PACKING_RUNS ?? 15) },
  );
});
