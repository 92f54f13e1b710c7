// What is timed. `fill` prepares `size` elements; `run` does some work, checks it, and returns how many units it did.
// A cold figure is for `headline.steps` runs.
const assert = require('node:assert/strict');
const { runJobs } = require('./scenarios.cjs');

const BATCH = 1000;
const scatter = (i, size) => (i * 7919) % size;

async function inBatches(size, send, element) {
  for (let start = 0; start < size; start += BATCH) {
    await send(Array.from({ length: Math.min(BATCH, size - start) }, (_, i) => element(start + i)).flat());
  }
}

const fillKeys = (redis, size) =>
  inBatches(
    size,
    (args) => redis.mset(...args),
    (i) => [`key:${i}`, `value:${i}`],
  );
const place = (i, size) =>
  [((i * 0.618034) % 1) * 0.001 * size ** 0.5, 40 + (i / size) * 0.001 * size ** 0.5].map((n) => n.toFixed(6));

const LIMITER = `local count = redis.call('INCR', KEYS[1])
redis.call('PEXPIRE', KEYS[1], ARGV[1])
return {count, redis.call('PTTL', KEYS[1])}`;

/** Checks cheaply, since the check is timed too. */
function check(actual, expected) {
  if (actual !== expected) assert.equal(actual, expected);
}

const workloads = {
  'SET and GET': {
    headline: { size: 1000, steps: 10000 },
    fill: fillKeys,
    async run(redis, size, i) {
      const key = `key:${scatter(i, size)}`;
      await redis.set(key, `value:${i}`);
      check(await redis.get(key), `value:${i}`);
      return 2;
    },
  },
  'pipelines of 100': {
    headline: { size: 1000, steps: 200 },
    fill: fillKeys,
    async run(redis, size, i) {
      const last = await redis.inPipeline((pipeline) => {
        for (let n = 0; n < 50; n++) {
          const key = `key:${scatter(50 * i + n, size)}`;
          pipeline.set(key, `value:${i}`);
          pipeline.get(key);
        }
      });
      check(last, `value:${i}`);
      return 100;
    },
  },
  'growing hash': {
    headline: { size: 1000, steps: 1 },
    // A small hash grows from nothing, over and over; a large one grows from its size.
    fill: (redis, size) =>
      size > BATCH &&
      inBatches(
        size,
        (args) => redis.hset('hash', ...args),
        (i) => [`old:${i}`, 'v'],
      ),
    async run(redis, size, i) {
      if (size > BATCH) {
        check(await redis.hset('hash', `field:${i}`, 'v'), 1);
        return 1;
      }
      await redis.del('hash');
      for (let n = 0; n < size; n++) check(await redis.hset('hash', `field:${n}`, 'v'), 1);
      return size + 1;
    },
  },
  leaderboard: {
    headline: { size: 1000, steps: 1000 },
    fill: (redis, size) =>
      inBatches(
        size,
        (args) => redis.zadd('board', ...args),
        (i) => [scatter(i, size), `player:${i}`],
      ),
    async run(redis, size, i) {
      const player = `player:${scatter(i, size)}`;
      await redis.zadd('board', size + i, player);
      check(await redis.zrevrank('board', player), 0);
      check((await redis.zrevrange('board', 0, 9))[0], player);
      return 3;
    },
  },
  queue: {
    headline: { size: 2000, steps: 2000 },
    fill: (redis, size) =>
      inBatches(
        size,
        (args) => redis.rpush('queue', ...args),
        (i) => `job:${i}`,
      ),
    async run(redis, size, i) {
      await redis.rpush('queue', `job:${size + i}`);
      check(await redis.lpop('queue'), `job:${i}`);
      return 2;
    },
  },
  'Lua limiter': {
    headline: { size: 100, steps: 500 },
    sizes: [],
    fill: (redis) => redis.defineScript('limit', LIMITER),
    async run(redis, size, i) {
      const [count] = await redis.limit(`user:${i % size}`, 3_600_000);
      check(count, Math.floor(i / size) + 1);
      return 1;
    },
  },
  'new client, SET, GET, quit': {
    headline: { size: 1, steps: 200 },
    sizes: [],
    async run(redis, _, i) {
      const client = await redis.openAnother();
      await client.set('key', `${i}`);
      check(await client.get('key'), `${i}`);
      await client.quit();
      return 1;
    },
  },
  stream: {
    async fill(redis, size) {
      for (let start = 0; start < size; start += 100) {
        await redis.inPipeline((pipeline) => {
          for (let n = 1; n <= 100; n++) pipeline.xadd('events', `${start + n}-0`, 'n', `${start + n}`);
        });
      }
    },
    async run(redis, size, i) {
      await redis.xadd('events', `${size + i + 1}-0`, 'n', 'new');
      const id = `${scatter(i, size) + 1}-0`;
      check((await redis.xrange('events', id, '+', 'COUNT', 10))[0][0], id);
      return 2;
    },
  },
  'SCAN, 100 a call': {
    fill: fillKeys,
    async run(redis, _size, _i, state) {
      const [cursor, keys] = await redis.scan(state.cursor ?? '0', 'COUNT', 100);
      check(keys.length > 0 || cursor === '0', true);
      state.cursor = cursor;
      return 1;
    },
  },
  'nearby search': {
    fill: (redis, size) =>
      inBatches(
        size,
        (args) => redis.geoadd('places', ...args),
        (i) => [...place(i, size), `place:${i}`],
      ),
    async run(redis, size, i) {
      const n = scatter(i, size);
      check((await redis.georadius('places', ...place(n, size), 200, 'm', 'ASC'))[0], `place:${n}`);
      return 1;
    },
  },
  HyperLogLog: {
    fill: (redis, size) =>
      inBatches(
        size,
        (args) => redis.pfadd('visitors', ...args),
        (i) => `visitor:${i}`,
      ),
    async run(redis, size, i) {
      await redis.pfadd('visitors', `visitor:${scatter(i, size)}`);
      check(Math.abs((await redis.pfcount('visitors')) / size - 1) < 0.05, true);
      return 2;
    },
  },
  bitmap: {
    fill: (redis, size) => redis.setbit('active', size, 1),
    async run(redis, size, i) {
      await redis.setbit('active', scatter(i, size), 1);
      check(await redis.getbit('active', scatter(i, size)), 1);
      if (i % 50 !== 0) return 2;
      check(await redis.bitcount('active'), Math.min(i + 1, size) + 1);
      return 3;
    },
  },
  'BullMQ job': {
    size: 100,
    sizes: [],
    async run(redis, size) {
      const connection = await redis.openAnother({ maxRetriesPerRequest: null });
      const close = await runJobs(require('bullmq'), connection, size);
      await close();
      await connection.quit();
      return size;
    },
  },
};

/** What is weighed: each adds one small key to a pipeline. */
const smallValues = {
  string: (pipeline, i) => pipeline.set(`key:${i}`, `value:${i}`),
  hash: (pipeline, i) => pipeline.hset(`key:${i}`, 'name', `user:${i}`, 'plan', 'free', 'visits', i),
  list: (pipeline, i) => pipeline.rpush(`key:${i}`, `a:${i}`, `b:${i}`, `c:${i}`),
  set: (pipeline, i) => pipeline.sadd(`key:${i}`, `a:${i}`, `b:${i}`, `c:${i}`),
  'sorted set': (pipeline, i) => pipeline.zadd(`key:${i}`, 1, `a:${i}`, 2.5, `b:${i}`, i, `c:${i}`),
};

module.exports = { smallValues, workloads };
