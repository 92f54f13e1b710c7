jest.mock('ioredis', () => require('redis-double/ioredis'));

const { getServer, resetAll } = require('redis-double');
const { cachedPrice, checkOut, lock } = require('./shop');

const server = getServer();
afterEach(() => resetAll());

test('a price is looked up again once the cache has expired', async () => {
  const lookUp = jest.fn().mockResolvedValueOnce(10).mockResolvedValueOnce(12);
  expect(await cachedPrice('tea', lookUp)).toBe(10);
  server.clock.advance(59_000);
  expect(await cachedPrice('tea', lookUp)).toBe(10);
  server.clock.advance(1_000);
  expect(await cachedPrice('tea', lookUp)).toBe(12);
});

test('a lock that runs out during an outage is reported lost, and its next holder keeps it', async () => {
  const release = await lock('stock');
  server.stop();
  server.clock.advance(5_000);
  server.start();

  const releaseNext = await lock('stock');
  expect(await release()).toBe(false);
  expect(await releaseNext()).toBe(true);
});

test('a checkout needs both of its keys in one slot', async () => {
  getServer('carts.internal:7000').seed({ 'cart:7': ['tea'], 'cart:{7}': ['tea'] });
  await expect(checkOut('cart:7', 'order:7')).rejects.toThrow('CROSSSLOT');
  expect(await checkOut('cart:{7}', 'order:{7}')).toBe('OK');
});
