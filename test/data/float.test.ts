import { expect, test } from 'vitest';
import { parseDouble } from '../../src/data/float';

test.each([
  ['more digits than a double has range', `0x1.8${'0'.repeat(900)}p1`, 3],
  ['an exact half', `0x1.00000000000008${'0'.repeat(40)}`, 1],
  ['a far digit that breaks the tie', `-0x1.00000000000008${'0'.repeat(40)}1`, -1.0000000000000002],
  ['the least double', '0x1p-1074', 5e-324],
  ['an exponent that overflows', `0x1p${'9'.repeat(400)}`, undefined],
  ['an exponent that underflows', `0x1p-${'9'.repeat(400)}`, undefined],
])('reads a hexadecimal number with %s', (_, text, value) => {
  expect(parseDouble(text)).toBe(value);
});
