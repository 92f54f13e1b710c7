// What must hold under every runner and set-up. The clients aim at a canary on loopback.
const assert = require('node:assert/strict');
const { startCanary } = require('./canary');

module.exports = function check({ test, beforeAll, afterAll, fakeTimers }, { getServer, resetAll }, libraries) {
  const { Redis, Cloudflare, Ratelimit, kv } = libraries;
  let canary, url;

  beforeAll(async () => {
    canary = await startCanary();
    url = `http://127.0.0.1:${canary.port}`;
    Object.assign(process.env, { KV_REST_API_URL: url, KV_REST_API_TOKEN: 'any' });
  });

  afterAll(async () => {
    await canary.close();
    assert.equal(canary.received.length, 0);
  });

  test('every client reaches one server in memory', async () => {
    const clients = [Redis.fromEnv(), new Cloudflare({ url, token: 'any', responseEncoding: 'base64' }), kv];
    for (const client of clients.filter(Boolean)) {
      resetAll();
      await client.set('user', { name: 'Zoë' });
      assert.equal((await client.get('user')).name, 'Zoë');
      assert.equal(getServer(client).dump().user, '{"name":"Zoë"}');
    }
  });

  test('a subscriber hears a message', async () => {
    const redis = Redis.fromEnv();
    const subscriber = redis.subscribe('news');
    await new Promise((resolve) => subscriber.on('subscribe', resolve));
    const heard = new Promise((resolve) => subscriber.on('message', resolve));
    await redis.publish('news', 'hello');
    assert.equal((await heard).message, 'hello');
  });

  test('a rate limit follows fake timers', async () => {
    const timers = fakeTimers();
    const limiter = new Ratelimit({ redis: Redis.fromEnv(), limiter: Ratelimit.tokenBucket(1, '1 m', 1) });
    const verdicts = [];
    for (const wait of [0, 0, 60_001]) {
      timers.advance(wait);
      verdicts.push((await limiter.limit('user')).success);
    }
    timers.restore();
    assert.equal(verdicts.join(), 'true,false,true');
  });
};
