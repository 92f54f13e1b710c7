// The application. It knows nothing of redis-double.
const { randomUUID } = require('node:crypto');
const Redis = require('ioredis');

const redis = new Redis({ retryStrategy: () => 10 }).on('error', () => {});

async function cachedPrice(item, lookUp) {
  const cached = await redis.get(`price:${item}`);
  if (cached !== null) return Number(cached);
  const price = await lookUp(item);
  await redis.set(`price:${item}`, price, 'EX', 60);
  return price;
}

const RELEASE = `if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0`;

/** Resolves to a function that releases the lock and tells whether it was still held, or to null if it is taken. */
async function lock(name) {
  const token = randomUUID();
  if (!(await redis.set(`lock:${name}`, token, 'PX', 5000, 'NX'))) return null;
  return async () => (await redis.eval(RELEASE, 1, `lock:${name}`, token)) === 1;
}

const carts = new Redis.Cluster([{ host: 'carts.internal', port: 7000 }]);

const checkOut = (cartKey, orderKey) => carts.rename(cartKey, orderKey);

module.exports = { cachedPrice, checkOut, lock };
