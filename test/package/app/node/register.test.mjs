import assert from 'node:assert/strict';
import { mock, test } from 'node:test';
import { count } from 'library';
import { createServer, getServer } from 'redis-double';
import checks from '../checks.js';
import stores from '../store.mjs';

const timers = {
  install: () => mock.timers.enable({ now: Date.now() }),
  advance: (ms) => mock.timers.tick(ms),
  restore: () => mock.timers.reset(),
};
checks({ test, stores, createServer, timers });

test('a copy nested in a library is redirected', async () => {
  assert.equal(await count('redis://cache.invalid'), 1);
  assert.equal(getServer('cache.invalid').call('GET', 'count'), '1');
});
