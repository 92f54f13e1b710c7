import { expect, test } from 'vitest';
import { formatFixed, formatGeneral } from '../../src/data/printf';

test.each([
  [200, '200.000000'],
  [-0, '-0.000000'],
  [0.0078125, '0.007812'],
  [0.0234375, '0.023438'],
  [1e22, '10000000000000000000000.000000'],
  [-Infinity, '-inf'],
])('%d with six places is %s', (value, text) => {
  expect(formatFixed(value, 6)).toBe(text);
});

test.each([
  [100, '100'],
  [-0.1, '-0.10000000000000001'],
  [0.0001, '0.0001'],
  [1e17, '1e+17'],
  [2 ** -25, '2.9802322387695312e-08'],
])('%d with seventeen digits is %s', (value, text) => {
  expect(formatGeneral(value, 17)).toBe(text);
});
