// What tests that were written for ioredis-mock expect of a client.
import { hostAndPort, publicApi, type Address, type PlainData } from '../../src/core';

interface Placement {
  db?: number;
  keyPrefix?: string | Buffer;
}

export interface MockOptions extends Placement {
  data?: object;
  notifyKeyspaceEvents?: string;
}

type StreamEntry = [id: string, fields: unknown[]];

const { getServer } = publicApi;

const EVENTS = 'notify-keyspace-events';

const isStream = (value: unknown): value is StreamEntry[] =>
  Array.isArray(value) &&
  value.length > 0 &&
  value.every((entry) => Array.isArray(entry) && entry.length === 2 && Array.isArray(entry[1]));

/** ioredis-mock holds a stream as XRANGE gives it, and beside it a key of its own for each entry. */
function withPlainStreams(data: object): Map<string, unknown> {
  const keys = new Map<string, unknown>(Object.entries(data));
  for (const [name, value] of keys) {
    if (!isStream(value)) continue;
    const $stream = Object.fromEntries(value);
    if (Object.keys($stream).length < value.length) {
      throw new TypeError(`redis-double: cannot seed ${JSON.stringify(name)}: two stream entries have the same id`);
    }
    keys.set(name, { $stream });
    for (const [id] of value) {
      const note = `stream:${name}:${id}`;
      if (Object.hasOwn(Object(keys.get(note)), 'polled')) keys.delete(note);
    }
  }
  return keys;
}

function seed(address: string, data: object, { keyPrefix, db }: Placement): void {
  if (typeof data !== 'object' || Array.isArray(data)) {
    throw new TypeError('redis-double: the data option must be an object of keys and their values');
  }
  const prefixed = Array.from(withPlainStreams(data), ([key, value]) => [`${keyPrefix ?? ''}${key}`, value]);
  getServer(address).seed(Object.fromEntries(prefixed) as PlainData, { db: db ?? 0 });
}

/** The setting is the server's, so each client adds its flags to those that other clients asked for. */
function addEvents(address: string, flags: string): void {
  if (typeof flags !== 'string') {
    throw new TypeError("redis-double: the notifyKeyspaceEvents option must be a string of flags, such as 'KEA'");
  }
  const [, current] = getServer(address).call('CONFIG', 'GET', EVENTS) as string[];
  getServer(address, { config: { [EVENTS]: current + flags } });
}

export const hasMockOptions = (options: MockOptions): boolean => !!(options.data || options.notifyKeyspaceEvents);

/** Gives back the other options: left among them, these would be applied again by `duplicate()`. */
export function applyMockOptions<T extends MockOptions>(
  address: Address,
  options: T,
  placement: Placement = options,
): T {
  const { data, notifyKeyspaceEvents, ...others } = options;
  const name = 'path' in address ? address.path : hostAndPort(address.host, address.port);
  if (data) seed(name, data, placement);
  if (notifyKeyspaceEvents) addEvents(name, notifyKeyspaceEvents);
  return others as T;
}

const COUNTERPARTS = {
  data: 'getServer().dump() to read the keys, and getServer().seed() to write them',
  expires: "getServer().dump(), which gives each key's $ttl, or the PTTL and PEXPIRE commands",
};

/** An application may still give its client a property of one of these names. */
export function refuseMockInternals(prototype: object): void {
  for (const [name, counterpart] of Object.entries(COUNTERPARTS)) {
    Object.defineProperty(prototype, name, {
      configurable: true,
      get(this: object) {
        // Mocking libraries read all that a class has.
        if (!Object.hasOwn(this, 'options')) return undefined;
        throw new TypeError(`redis-double: redis.${name} exists only in ioredis-mock. Use ${counterpart}.`);
      },
      set(this: object, value: unknown) {
        Object.defineProperty(this, name, { value, configurable: true, enumerable: true, writable: true });
      },
    });
  }
}
