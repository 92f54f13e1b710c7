// As it was written for ioredis-mock, which is not installed.
import Redis from 'ioredis';
import RedisMock from 'ioredis-mock';
import { expect, test, vi } from 'vitest';

vi.mock('ioredis', () => import('ioredis-mock'));

test('two clients share their data', async () => {
  new RedisMock(process.env.REDIS_URL, { data: { visits: '41' } });
  expect(await new Redis(process.env.REDIS_URL).incr('visits')).toBe(42);
});
