import Default, { Cluster, Redis, ReplyError } from 'ioredis';
import * as redis from 'redis';
import { expect, test, vi } from 'vitest';
import './checks.mjs';

vi.mock('ioredis', () => import('redis-double/ioredis'));
vi.mock('redis', () => import('redis-double/redis'));

test('default and named imports are the client’s', async () => {
  expect(Redis).toBe(Default);
  expect(Cluster).toBe(Default.Cluster);
  expect(redis.default.createClient).toBe(redis.createClient);
  await expect(new Redis().call('NOPE')).rejects.toBeInstanceOf(ReplyError);
});
