// The application. It knows nothing of redis-double.
import { randomUUID } from 'node:crypto';
import { createClient, createCluster } from 'redis';

export const redis = await createClient({ socket: { reconnectStrategy: 10 } })
  .on('error', () => {})
  .connect();

export async function cachedPrice(item, lookUp) {
  const cached = await redis.get(`price:${item}`);
  if (cached !== null) return Number(cached);
  const price = await lookUp(item);
  await redis.setEx(`price:${item}`, 60, String(price));
  return price;
}

const RELEASE = `if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0`;

/** Resolves to a function that releases the lock and tells whether it was still held, or to null if it is taken. */
export async function lock(name) {
  const token = randomUUID();
  if (!(await redis.set(`lock:${name}`, token, { expiration: { type: 'PX', value: 5000 }, condition: 'NX' }))) {
    return null;
  }
  return async () => (await redis.eval(RELEASE, { keys: [`lock:${name}`], arguments: [token] })) === 1;
}

const carts = await createCluster({ rootNodes: [{ url: 'redis://carts.internal:7000' }] }).connect();

export const checkOut = (cartKey, orderKey) => carts.rename(cartKey, orderKey);
