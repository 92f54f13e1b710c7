// What a comparison with one real server cannot show of Valkey.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createServer, getServer } from '../../src';

/** Saved by Valkey 9.1.2: a string, a stream, and a hash with a field that expires in 2096. */
const FILE = join(__dirname, '../rdb/fixtures/valkey-9.1.rdb');

test.each(['valkey-9.0', 'redis-7.4', 'redis-8.0'])('%s loads a file of Valkey 9', (emulate) => {
  using server = createServer({ emulate });
  server.load(FILE);
  expect(server.call('HPEXPIRETIME', 'hash', 'FIELDS', 2, 'brief', 'lasting')).toEqual([4e12, -1]);
  expect([server.call('GET', 'string'), server.call('XLEN', 'stream')]).toEqual(['text', 1]);
});

test.each(['valkey-7.2', 'valkey-8.1'])('%s refuses all of that file, and names the key', (emulate) => {
  using server = createServer({ emulate });
  server.seed({ kept: 'yes' });
  expect(() => server.load(FILE)).toThrow(/fields that expire.*"hash"/);
  expect(server.dump()).toEqual({ kept: 'yes' });
});

test('fields keep their expiry between Redis and Valkey, unless it is too late for Redis', () => {
  using server = createServer();
  server.call('HSETEX', 'h', 'PXAT', 4e12, 'FIELDS', 1, 'a', '1');
  getServer(server.url, { emulate: 'valkey-9.0' });
  expect(server.call('OBJECT', 'ENCODING', 'h')).toBe('hashtable');
  expect(server.call('HPEXPIRETIME', 'h', 'FIELDS', 1, 'a')).toEqual([4e12]);
  server.call('HPEXPIREAT', 'h', 2 ** 50, 'FIELDS', 1, 'a');
  expect(() => getServer(server.url, { emulate: 'redis-8.0' })).toThrow(/later than Redis allows.*"h"/);
});

test('Valkey 7.2 is Redis 7.2 with its own name', () => {
  using server = createServer({ emulate: 'valkey-7.2.8' });
  expect(server.call('EVAL', 'return {server.VALKEY_VERSION, redis.REDIS_VERSION}', 0)).toEqual(['7.2.8', '7.2.4']);
  expect(server.call('INFO', 'server')).toContain('server_name:valkey');
  expect(server.call('HELLO')).toContain('7.2.8');
  expect(() => server.call('SCRIPT', 'SHOW', 'x')).toThrow('unknown subcommand');
});

test('CLUSTERSCAN finds each key of a cluster once', () => {
  using server = createServer({ emulate: 'valkey-9.1', cluster: true });
  const keys = Array.from({ length: 100 }, (_, i) => `key:${i}`);
  for (const key of keys) server.call('SET', key, 1);
  const found: string[] = [];
  let cursor = '0';
  do {
    const [next, names] = server.call('CLUSTERSCAN', cursor) as [string, string[]];
    found.push(...names);
    cursor = next;
  } while (cursor !== '0');
  expect(found.sort()).toEqual(keys.sort());
});

// The real server then fails every later script, so the compat suite cannot ask it.
test.each([
  ['valkey-9.0', "ERR Command 'mget' in script attempted to access keys that don't hash to the same slot"],
  ['valkey-9.1', 'ERR Attempted to access a non local key in a cluster node'],
])('in %s, a script that mixes slots in one command fails alone', (emulate, message) => {
  using server = createServer({ emulate, cluster: true });
  expect(() => server.call('EVAL', "return redis.call('MGET', 'b', 'f')", 1, 'b')).toThrow(message);
  expect(server.call('EVAL', "return redis.call('INCR', KEYS[1])", 1, 'b')).toBe(1);
});

// What the real server finds here depends on the search before it.
test.each([1, -1])('a polygon whose center is past the edge of the map finds its members (%i)', (side) => {
  using server = createServer({ emulate: 'valkey-9.0' });
  const search = (...vertices: number[][]) => {
    const words = vertices.flatMap(([longitude, latitude]) => [longitude, side * latitude]);
    return (server.call('GEOSEARCH', 'g', 'BYPOLYGON', vertices.length, ...words) as string[]).sort();
  };
  server.call('GEOADD', 'g', 13, side * 60, 'far', 20, side * 84.95, 'near', -90, side * 60, 'outside');
  expect(search([13, 85], [0, 38], [180, 38])).toEqual(['far']);
  expect(search([-10, 85], [50, 85], [50, 84.9], [-10, 84.9])).toEqual(['near']);
});

test.each([
  ['valkey-9.1.0', ['RW', 'access']],
  ['valkey-9.1.2', ['RW', 'access', 'update']],
  ['valkey-9.1', ['RW', 'access', 'update']],
])('%s has the key flags of its own patch release', (emulate, flags) => {
  using server = createServer({ emulate });
  expect(server.call('COMMAND', 'GETKEYSANDFLAGS', 'HGETEX', 'k', 'FIELDS', 1, 'f')).toEqual([['k', flags]]);
});

test('a patch number before the one that was compared has all of Valkey 8.0', () => {
  using server = createServer({ emulate: 'valkey-8.0.0' });
  expect(() => server.call('SCRIPT', 'SHOW', 'x')).toThrow('NOSCRIPT');
  expect(server.call('HELLO')).toContain('valkey');
});
