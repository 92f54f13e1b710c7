// What every set-up must be able to do. Each address is the canary's.
import assert from 'node:assert/strict';
import { getServer } from 'redis-double';

export async function work({ Redis, ReplyError, createClient, Upstash }) {
  const url = process.env.REDIS_URL;
  const ioredis = new Redis(url);
  const redis = await createClient({ url }).connect();
  await ioredis.flushall();
  await ioredis.set('greeting', 'héllo');
  assert.equal(await redis.get('greeting'), 'héllo');
  assert.deepEqual(getServer(url).dump(), { greeting: 'héllo' });
  await assert.rejects(ioredis.incr('greeting'), ReplyError);
  assert.equal(await redis.blPop('jobs', 0.01), null);

  // These load parts of the core, and its dependencies, on first use.
  assert.equal(await ioredis.eval('return redis.call("STRLEN", KEYS[1])', 1, 'greeting'), 6);
  await ioredis.call('FT.CREATE', 'notes', 'SCHEMA', 'text', 'TEXT');
  await redis.hSet('note', 'text', 'running');
  assert.equal((await redis.ft.search('notes', 'runs')).total, 1);

  const upstash = new Upstash({ url: url.replace('redis:', 'http:'), token: 'token' });
  await upstash.set('count', 41);
  assert.equal(await upstash.incr('count'), 42);
  return 'it works';
}
