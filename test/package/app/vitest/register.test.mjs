import { count } from 'library';
import { getServer } from 'redis-double';
import { expect, test } from 'vitest';
import './checks.mjs';

test('a copy nested in a library is redirected', async () => {
  expect(await count('redis://cache.invalid')).toBe(1);
  expect(getServer('cache.invalid').call('GET', 'count')).toBe('1');
});
