import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filterFromBytes, filterToBytes } from '../../../src/types/bloom/chunks';
import { BloomFilter } from '../../../src/types/bloom/filter';
import { ReplyError } from '../../../src/protocol/reply';

const names = (prefix: string, count: number) => Array.from({ length: count }, (_, index) => `${prefix}:${index}`);

function filled(items: string[], options = { errorRate: 0.01, capacity: 4, expansion: 2 }) {
  const filter = BloomFilter.create(options);
  for (const item of items) filter.add(item);
  return filter;
}

test('never forgets an item, whether it scales, is cloned or is saved', () => {
  fc.assert(
    fc.property(fc.array(fc.string({ unit: 'binary-ascii' }), { maxLength: 200, size: 'max' }), (items) => {
      const filter = filled(items);
      for (const copy of [filter, filter.clone(), filterFromBytes(filterToBytes(filter))]) {
        expect(items.filter((item) => !copy.has(item))).toEqual([]);
        expect(copy.count).toBe(filter.count);
      }
    }),
    { seed: 7, numRuns: 50 },
  );
});

test.each([
  { errorRate: 0.01, capacity: 20_000, expansion: 2 },
  { errorRate: 0.01, capacity: 20_000, expansion: 0 },
  { errorRate: 0.01, capacity: 1000, expansion: 2 },
  { errorRate: 0.1, capacity: 2000, expansion: 1 },
])('errs about as often as asked with %o', (options) => {
  const filter = filled(names('in', 20_000), options);
  const rate = names('out', 50_000).filter((item) => filter.has(item)).length / 50_000;
  expect(rate).toBeLessThan(options.errorRate * 1.15);
  expect(rate).toBeGreaterThan(options.errorRate / 4);
});

test('a clone is independent', () => {
  const filter = filled(['a']);
  filter.clone().add('b');
  expect([filter.has('b'), filter.count]).toEqual([false, 1]);
});

test('refuses to grow past its limit, and stays usable', () => {
  const filter = filled([], { errorRate: 0.001, capacity: 20_000, expansion: 32_768 });
  expect(() => names('in', 21_000).forEach((item) => filter.add(item))).toThrow('redis-double limits a Bloom filter');
  expect([filter.count, filter.has('in:0')]).toEqual([20_000, true]);
});

test('damaged data is refused or gives a working filter', () => {
  const data = filterToBytes(filled(names('in', 10)));
  for (let at = 0; at < data.length; at++) {
    expect(() => filterFromBytes(data.subarray(0, at))).toThrow('received bad data');
    const damaged = Buffer.from(data);
    damaged[at] ^= 0xff;
    try {
      const filter = filterFromBytes(damaged);
      filter.add('new');
      expect(filter.has('new')).toBe(true);
    } catch (error) {
      expect(error).toBeInstanceOf(ReplyError);
    }
  }
});
