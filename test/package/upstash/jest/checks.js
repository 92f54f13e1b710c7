function fakeTimers() {
  jest.useFakeTimers();
  return { advance: jest.advanceTimersByTime, restore: jest.useRealTimers };
}

require('../checks')({ test, beforeAll, afterAll, fakeTimers }, require('redis-double'), {
  Redis: require('@upstash/redis').Redis,
  Cloudflare: require('@upstash/redis/cloudflare').Redis,
  Ratelimit: require('@upstash/ratelimit').Ratelimit,
  kv: require('@vercel/kv').kv,
});
