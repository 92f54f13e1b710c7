import { Ratelimit } from '@upstash/ratelimit';
import { Redis } from '@upstash/redis';
import { Redis as Cloudflare } from '@upstash/redis/cloudflare';
import * as controls from 'redis-double';
import { afterAll, beforeAll, test, vi } from 'vitest';
import check from '../checks.js';

function fakeTimers() {
  vi.useFakeTimers();
  return { advance: vi.advanceTimersByTime, restore: vi.useRealTimers };
}

export default (kv) => check({ test, beforeAll, afterAll, fakeTimers }, controls, { Redis, Cloudflare, Ratelimit, kv });
