import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { after, before, mock, test } from 'node:test';
import { Ratelimit } from '@upstash/ratelimit';
import { Redis } from '@upstash/redis';
import { Redis as Cloudflare } from '@upstash/redis/cloudflare';
import { kv } from '@vercel/kv';
import * as controls from 'redis-double';
import check from '../checks.js';

function fakeTimers() {
  mock.timers.enable({ now: Date.now() });
  return { advance: (ms) => mock.timers.tick(ms), restore: () => mock.timers.reset() };
}

check({ test, beforeAll: before, afterAll: after, fakeTimers }, controls, { Redis, Cloudflare, Ratelimit, kv });

test('each entry has the names of the client', async () => {
  const require = createRequire(import.meta.url);
  for (const form of ['', '/node', '/cloudflare']) {
    const names = Object.keys(await import(`@upstash/redis${form}`));
    // Node 24 adds this name to every CommonJS module.
    const imported = Object.keys(await import(`redis-double/upstash${form}`)).filter(
      (name) => name !== 'module.exports',
    );
    assert.deepEqual(imported, names);
    assert.deepEqual(Object.keys(require(`redis-double/upstash${form}`)).sort(), names);
  }
});
