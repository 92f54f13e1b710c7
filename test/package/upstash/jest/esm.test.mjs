import { jest } from '@jest/globals';
import { Ratelimit } from '@upstash/ratelimit';
import { Redis } from '@upstash/redis';
import { Redis as Cloudflare } from '@upstash/redis/cloudflare';
import { kv } from '@vercel/kv';
import * as controls from 'redis-double';
import check from '../checks.js';

function fakeTimers() {
  jest.useFakeTimers();
  return { advance: jest.advanceTimersByTime, restore: jest.useRealTimers };
}

check({ test, beforeAll, afterAll, fakeTimers }, controls, { Redis, Cloudflare, Ratelimit, kv });
