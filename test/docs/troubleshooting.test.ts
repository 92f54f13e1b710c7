// The symptoms of docs/troubleshooting.md that need a test runner, each with its remedy.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createApp } from '../link/app';
import { ROOT } from '../support/run';

test.for(['--no-isolate', '--pool=vmThreads'])(
  'Vitest files share data with %s, until a reset',
  async (flag, context) => {
    const file = `import { test } from 'vitest';
    import { resetAll } from 'redis-double';
    import Redis from 'redis-double/ioredis';
    test('counts', async () => {
      const redis = new Redis(process.env.URL);
      const seen = await redis.incr('n');
      resetAll();
      process.stderr.write('saw ' + seen + ', then ' + (await redis.incr('n')) + '\\n');
    });`;
    const { node } = await createApp(context, { 'a.test.mjs': file, 'b.test.mjs': file });
    const output = await node([join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', '--maxWorkers=1', flag]);
    expect(output.match(/saw.*/g)).toEqual(['saw 1, then 1', 'saw 2, then 1']);
  },
);

test("jest.mock misses a library's own client, and Jest's legacy timers leave the clock alone", async (context) => {
  const { attempt, canary } = await createApp(context, {
    'a.test.js': `jest.mock('ioredis', () => require('redis-double/ioredis'));
      const { getServer } = require('redis-double');
      const Redis = require('ioredis');
      test('legacy timers', async () => {
        jest.useFakeTimers({ legacyFakeTimers: true });
        const redis = new Redis(process.env.URL);
        await redis.set('k', 'v', 'EX', 60);
        jest.advanceTimersByTime(61_000);
        expect(await redis.get('k')).toBe('v');
        getServer(redis).clock.advance(61_000);
        expect(await redis.get('k')).toBeNull();
        jest.useRealTimers();
      });
      test('Bull', async () => {
        const queue = new (require(process.env.BULL))('jobs', process.env.URL).on('error', () => {});
        expect(() => getServer(queue.client)).toThrow('not a client that redis-double has replaced');
        await new Promise((resolve) => queue.client.once('connect', () => setTimeout(resolve, 20)));
        queue.client.disconnect();
      });`,
  });
  const jest = [join(ROOT, 'node_modules/jest/bin/jest.js'), '--runInBand', '--forceExit'];
  const { output } = await attempt(jest, { BULL: join(ROOT, 'node_modules/bull') });
  expect(output).toMatch(/Tests: +2 passed/);
  expect(canary.received).not.toEqual([]);
});
