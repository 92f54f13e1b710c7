import assert from 'node:assert/strict';
import { after, beforeEach, test } from 'node:test';
import { connectServer } from 'redis-double';

const redis = await connectServer(process.env.REDIS_URL);
const visit = () => fetch(`${process.env.APP_URL}/?session=abc`);

beforeEach(async () => {
  await redis.reset();
  await redis.seed({ 'session:abc': { $value: 'Ann', $ttl: 1800 } });
});
after(() => redis.disconnect());

test('a session ends after half an hour', async () => {
  assert.equal(await (await visit()).text(), 'Hello, Ann');
  await redis.clock.advance(1800_000);
  assert.equal((await visit()).status, 401);
});

test('the page says so when Redis fails', async () => {
  await redis.fail({ command: 'GET', times: 1 });
  assert.equal((await visit()).status, 503);
  assert.equal((await visit()).status, 200);
});
