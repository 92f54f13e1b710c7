import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Best } from '../../src/data/best';

const ascending = (a: number, b: number) => a - b;

test('keeps the items that a whole sort puts first, whether they are few or many', () => {
  const items = fc.array(fc.nat(500), { maxLength: 300, size: 'max' });
  const property = fc.property(items, fc.nat(80), (numbers, count) => {
    const best = new Best(count, ascending);
    for (const number of numbers) best.offer(number);
    expect(best.inOrder()).toEqual(numbers.toSorted(ascending).slice(0, count));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
