// Upstash's client in memory, and the same client over HTTP to our stand-alone server on loopback.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { median, ratio } = require('./tables.cjs');

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const TOKEN = 'bench';

const CONTENDERS = {
  'redis-double/upstash': () => require('redis-double/upstash'),
  'register, ES module': () => (require('redis-double/register'), import('@upstash/redis')),
  'over HTTP': () => require('@upstash/redis'),
};

async function setAndGet(redis, i, value = { id: i }) {
  await redis.set(`key:${i % 100}`, value);
  assert.deepEqual(await redis.get(`key:${i % 100}`), value);
}

const LARGE = 'é'.repeat(500_000);
let limiter;

/** `steps` are timed. Without `warmUp`, the time includes loading the client and, in memory, the server. */
const WORKLOADS = {
  'cold: load, then SET and GET': { steps: 1, run: setAndGet },
  'cold: load, then 100 × SET and GET': { steps: 100, run: setAndGet },
  'warm: 1,000 × SET and GET': { warmUp: true, steps: 1000, run: setAndGet },
  'warm: 10 × SET and GET of 1 MB': { warmUp: true, steps: 10, run: (redis, i) => setAndGet(redis, i, LARGE) },
  'warm: 100 pipelines of 100': {
    warmUp: true,
    steps: 100,
    async run(redis) {
      const pipeline = redis.pipeline();
      for (let i = 0; i < 100; i++) pipeline.set(`key:${i}`, i);
      assert.equal((await pipeline.exec()).at(-1), 'OK');
    },
  },
  'warm: 1,000 × a sliding window': {
    warmUp: true,
    steps: 1000,
    async run(redis, i) {
      const { Ratelimit } = require('@upstash/ratelimit');
      limiter ??= new Ratelimit({ redis, limiter: Ratelimit.slidingWindow(1e9, '1 h') });
      assert((await limiter.limit(`user:${i % 100}`)).remaining > 0);
    },
  },
};

async function time(contender, workload, url) {
  const { warmUp, steps, run } = WORKLOADS[workload];
  let start = performance.now();
  const redis = new (await CONTENDERS[contender]()).Redis({ url, token: TOKEN });
  if (warmUp) {
    for (let i = 0; i < steps; i++) await run(redis, i);
    start = performance.now();
  }
  for (let i = 0; i < steps; i++) await run(redis, i);
  return performance.now() - start;
}

async function* upstash({ ports, isChosen }) {
  const names = Object.keys(CONTENDERS);
  yield ['ms', ...names, 'ratio'];
  for (const workload of Object.keys(WORKLOADS).filter(isChosen)) {
    const timeOnce = (name) =>
      Number(execFileSync(process.execPath, [__filename, name, workload, `http://127.0.0.1:${ports.upstash}`]));
    const rounds = Array.from({ length: ROUNDS }, () => names.map(timeOnce));
    const figures = names.map((_, i) => median(rounds.map((round) => round[i])));
    yield [workload, ...figures, ratio(figures[0], figures.slice(2))];
  }
}

if (require.main === module) time(...process.argv.slice(2)).then(console.log);

module.exports = { TOKEN, upstash };
