// As it was written for ioredis-mock.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import RedisMock from 'ioredis-mock';

test('a client starts with its data', async () => {
  assert.equal(await new RedisMock(process.env.REDIS_URL, { data: { visits: '41' } }).incr('visits'), 42);
});
