// What a test may wait for while only its connection keeps the process alive, and what it may leave behind.
const assert = require('node:assert/strict');
const { createServer } = require('redis-double');
const Redis = require('redis-double/ioredis');
const { createClient } = require('redis-double/redis');

const next = (emitter, event) => new Promise((resolve) => emitter.once(event, resolve));

exports.waits = {
  async 'a blocking timeout'() {
    assert.equal(await new Redis(createServer().url).blpop('jobs', 0.02), null);
  },
  async 'an expiry event'() {
    const server = createServer();
    const subscriber = new Redis(server.url);
    await subscriber.subscribe('__keyevent@0__:expired');
    server.call('CONFIG', 'SET', 'notify-keyspace-events', 'Ex');
    server.call('SET', 'session', 'open', 'PX', 20);
    assert.equal(await next(subscriber, 'message'), '__keyevent@0__:expired');
  },
  async 'a retry'() {
    const server = createServer();
    const client = new Redis(server.url);
    await client.ping();
    server.dropConnections();
    await next(client, 'ready');
  },
  async 'an unreferenced timer, beside an idle client'() {
    await new Redis(createServer().url).ping();
    await new Promise((resolve) => setTimeout(resolve, 20).unref());
  },
};

exports.leaveOpen = async () => {
  const { url } = createServer();
  await new Redis(url).subscribe('news');
  await (await createClient({ url }).connect()).subscribe('news', () => {});
  for (const timeout of [0, 3600]) {
    const blocked = new Redis(url);
    await blocked.ping();
    void blocked.blpop('jobs', timeout);
  }
  const stopped = createServer();
  stopped.stop();
  const retrying = new Redis(stopped.url, { retryStrategy: () => 3_600_000 }).on('error', () => {});
  await next(retrying, 'reconnecting');
};
