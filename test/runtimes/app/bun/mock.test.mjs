import { expect, test } from 'bun:test';
import Redis, { ReplyError } from 'ioredis';
import { createClient } from 'redis';
import { Redis as Upstash } from 'redis-double/upstash';
import { work } from '../work.mjs';

test('an import gives the mock', async () => {
  expect(await work({ Redis, ReplyError, createClient, Upstash })).toBe('it works');
});

test('so does require', async () => {
  const clients = { Redis: require('ioredis'), createClient: require('redis').createClient };
  expect(await work({ ...clients, ReplyError, Upstash })).toBe('it works');
});
