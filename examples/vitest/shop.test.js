import { getServer, resetAll } from 'redis-double';
import { afterEach, expect, test, vi } from 'vitest';
import { cachedPrice, checkOut, lock, redis } from './shop.js';

const server = getServer();
afterEach(() => {
  vi.useRealTimers();
  resetAll();
});

test('a price is looked up again once the cache has expired', async () => {
  vi.useFakeTimers();
  const lookUp = vi.fn().mockResolvedValueOnce(10).mockResolvedValueOnce(12);
  expect(await cachedPrice('tea', lookUp)).toBe(10);
  vi.advanceTimersByTime(59_000);
  expect(await cachedPrice('tea', lookUp)).toBe(10);
  vi.advanceTimersByTime(1_000);
  expect(await cachedPrice('tea', lookUp)).toBe(12);
});

test('a lock that runs out during an outage is reported lost', async () => {
  const release = await lock('stock');
  server.stop();
  await new Promise((resolve) => redis.once('reconnecting', resolve));
  const released = release(); // waits in the client's offline queue
  server.clock.advance(5_000);
  server.start();
  expect(await released).toBe(false);
});

test('a checkout needs both of its keys in one slot', async () => {
  getServer('carts.internal:7000').seed({ 'cart:7': ['tea'], 'cart:{7}': ['tea'] });
  await expect(checkOut('cart:7', 'order:7')).rejects.toThrow('CROSSSLOT');
  expect(await checkOut('cart:{7}', 'order:{7}')).toBe('OK');
});
