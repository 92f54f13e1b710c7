// Bun's built-in client. The check is in its prototype, which every way of reaching the class or an instance leads to.
import type { Address } from '../../../src/core';
import { addressOfUrl, assertMayDial } from '../native';
import { bun } from './api';

type Method = (this: object, ...args: unknown[]) => unknown;

const NAME = "Bun's RedisClient";
const NEVER_DIALS = ['constructor', 'close'];

/** A client does not tell its URL, so one that was made before register has none here, and is refused. */
const addresses = new WeakMap<object, Address | undefined>();

function guarded(name: string, method: Method): Method {
  return function (...args) {
    const address = addresses.get(this);
    try {
      assertMayDial(NAME, [address]);
    } catch (error) {
      return Promise.reject(error);
    }
    const result = method.apply(this, args);
    if (name !== 'duplicate') return result;
    return (result as Promise<object>).then((copy) => (addresses.set(copy, address), copy));
  };
}

export function guardRedisClient(): void {
  const api = bun();
  const prototype = api.RedisClient.prototype as Record<string, unknown>;
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (typeof value === 'function' && !NEVER_DIALS.includes(name)) prototype[name] = guarded(name, value as Method);
  }

  // Bun too reads these only as it starts. Each client is given its URL, so that it dials the one that is checked.
  const defaultUrl = process.env.REDIS_URL ?? process.env.VALKEY_URL ?? 'valkey://localhost:6379';
  const RedisClient: typeof api.RedisClient = new Proxy(api.RedisClient, {
    construct(Class, [given, ...rest], newTarget) {
      const url = String(given ?? defaultUrl);
      const client = Reflect.construct(Class, [url, ...rest], newTarget === RedisClient ? Class : newTarget) as object;
      addresses.set(client, addressOfUrl(url));
      return client;
    },
  });
  api.RedisClient = prototype.constructor = RedisClient;
  try {
    api.redis = new RedisClient();
  } catch {
    // The URL is malformed, as Bun will say if the application ever asks for this client.
  }
}
