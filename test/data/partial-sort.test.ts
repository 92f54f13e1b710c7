import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sortedSlice } from '../../src/data/partial-sort';

const ascending = (a: number, b: number) => a - b;

test('gives the same part as a whole sort', () => {
  const items = fc.array(fc.nat(40), { maxLength: 300, size: 'max' });
  const property = fc.property(items, fc.nat(100), fc.nat(100), (numbers, start, count) => {
    const expected = numbers.toSorted(ascending).slice(start, start + count);
    expect(sortedSlice(numbers, ascending, start, start + count)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('needs few comparisons for the first few of many', () => {
  let comparisons = 0;
  const descending = Array.from({ length: 20_000 }, (_, i) => 20_000 - i);
  expect(sortedSlice(descending, (a, b) => (comparisons++, a - b), 0, 3)).toEqual([1, 2, 3]);
  expect(comparisons).toBeLessThan(4 * descending.length);
});
