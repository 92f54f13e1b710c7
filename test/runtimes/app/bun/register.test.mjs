import { expect, jest, test } from 'bun:test';
import Redis, { Cluster } from 'ioredis';
import { createServer, getServer } from 'redis-double';
import Swapped from 'redis-double/ioredis';
import redis3 from 'redis3';
import checks from '../checks.js';
import makeStores from '../stores.js';
import stores from '../store.mjs';

const timers = { install: jest.useFakeTimers, advance: jest.advanceTimersByTime, restore: jest.useRealTimers };
checks({ test, stores: { ...stores, redis3: makeStores(Redis, redis3).redis }, createServer, getServer, timers });

test('there is one copy of a client, however it is loaded', async () => {
  expect(require('ioredis')).toBe(Redis);
  expect(Swapped).toBe(Redis);
  expect((await import('@redis/client')).createClient).toBe(require('@redis/client').createClient);
});

test('a cluster is made for a cluster client', async () => {
  const cluster = new Cluster([createServer({ cluster: true }).url]);
  expect(await cluster.set('key', 'value')).toBe('OK');
  expect(cluster.nodes('master')).toHaveLength(3);
});
