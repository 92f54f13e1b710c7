import { IpDenyList, MultiRegionRatelimit, Ratelimit } from '@upstash/ratelimit';
import type * as Upstash from '@upstash/redis';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import entry from '../../adapters/upstash';
import { resetAll } from '../../src/index';

const { Redis } = entry as typeof Upstash;
const [redis, second] = ['eu', 'us'].map((name) => new Redis({ url: `https://${name}.invalid`, token: 'any' }));

beforeEach(() => {
  vi.useFakeTimers({ now: Date.UTC(2030, 0, 1) });
  // The library would download its list of addresses.
  vi.stubGlobal('fetch', async () => ({ ok: true, text: async () => '192.0.2.1\n' }));
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  resetAll();
});

async function attempts(limiter: Pick<Ratelimit, 'limit'>, count: number, id = 'user'): Promise<boolean[]> {
  const verdicts: boolean[] = [];
  while (verdicts.length < count) {
    const { success, pending } = await limiter.limit(id);
    await pending;
    verdicts.push(success);
  }
  return verdicts;
}

const single = (limiter: any, options = {}) => new Ratelimit({ redis, limiter, ephemeralCache: false, ...options });
const multi = (limiter: any) => new MultiRegionRatelimit({ redis: [redis, second], limiter, ephemeralCache: false });

test.each([
  ['fixed window', () => single(Ratelimit.fixedWindow(2, '10 s'))],
  ['sliding window', () => single(Ratelimit.slidingWindow(2, '10 s'))],
  ['token bucket', () => single(Ratelimit.tokenBucket(2, '10 s', 2))],
  ['cached fixed window', () => single(Ratelimit.cachedFixedWindow(2, '10 s'), { ephemeralCache: new Map() })],
  ['multi-region fixed window', () => multi(MultiRegionRatelimit.fixedWindow(2, '10 s'))],
  ['multi-region sliding window', () => multi(MultiRegionRatelimit.slidingWindow(2, '10 s'))],
])('%s', async (_, create) => {
  const limiter = create();
  expect(await attempts(limiter, 1)).toEqual([true]);
  expect((await limiter.getRemaining('user')).remaining).toBe(1);
  expect((await attempts(limiter, 3)).slice(1)).toEqual([false, false]);
  expect(await attempts(limiter, 1, 'another')).toEqual([true]);
  vi.advanceTimersByTime(20_001);
  expect(await attempts(limiter, 1)).toEqual([true]);
  await limiter.resetUsedTokens('user');
  // With several regions, the library does not wait for the reset.
  await redis.ping();
  expect((await limiter.getRemaining('user')).remaining).toBe(2);
});

test('dynamic limits', async () => {
  const limiter = single(Ratelimit.slidingWindow(5, '10 s'), { dynamicLimits: true });
  await limiter.setDynamicLimit({ limit: 1 });
  expect(await limiter.getDynamicLimit()).toEqual({ dynamicLimit: 1 });
  expect(await attempts(limiter, 2)).toEqual([true, false]);
});

test('analytics', async () => {
  const limiter = single(Ratelimit.fixedWindow(2, '10 s'), { analytics: true });
  await attempts(limiter, 3);
  const { analytics } = limiter as any;
  expect(await analytics.getUsage(Date.now() - 3_600_000)).toEqual({ user: { success: 2, blocked: 1 } });
  expect(await analytics.getMostAllowedBlocked(1, 5)).toMatchObject({
    ratelimited: [{ identifier: 'user', count: 1 }],
  });
  expect(await analytics.getUsageOverTime(1, 'success')).toMatchObject([{ success: { true: 2, false: 1 } }]);
});

test('deny lists', async () => {
  const limiter = single(Ratelimit.fixedWindow(5, '10 s'), { enableProtection: true });
  await redis.sadd('@upstash/ratelimit:denyList:all', 'banned');
  expect(await limiter.limit('banned')).toMatchObject({ success: false, reason: 'denyList' });
  await IpDenyList.updateIpDenyList(redis, '@upstash/ratelimit', 6);
  expect(await limiter.limit('user', { ip: '192.0.2.1' })).toMatchObject({ success: false, deniedValue: '192.0.2.1' });
  expect(await limiter.limit('user', { ip: '192.0.2.2' })).toMatchObject({ success: true });
});

test('with its list of addresses disabled, the library downloads nothing', async () => {
  const fetch = vi.spyOn(globalThis, 'fetch');
  const limiter = single(Ratelimit.fixedWindow(5, '10 s'), { enableProtection: true });
  await IpDenyList.disableIpDenyList(redis, '@upstash/ratelimit');
  expect(await attempts(limiter, 1)).toEqual([true]);
  expect(fetch).not.toHaveBeenCalled();
});
