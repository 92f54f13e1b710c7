// What the generated test files do. They load this before their clock starts, so it loads nothing that a client needs.
const { appendFileSync } = require('node:fs');

const host = '127.0.0.1';
const port = Number(process.env.BENCH_PORT);
// Files share the real server, and may run at once.
const prefix = `${process.pid}-${Math.random()}`;

function check(actual, expected) {
  if (actual !== expected) throw new Error(`Expected ${expected}, and got ${actual}`);
}

async function withIoredis({ default: Redis }) {
  const redis = new Redis({ host, port });
  for (let i = 0; i < 10; i++) {
    const key = (name) => `${prefix}:${name}:${i}`;
    check(await redis.set(key('session'), `token ${i}`, 'EX', 60), 'OK');
    check(await redis.get(key('session')), `token ${i}`);
    check((await redis.ttl(key('session'))) > 0, true);
    check(await redis.incr(key('visits')), 1);
    check(await redis.hset(key('user'), { name: 'Ada', plan: 'free' }), 2);
    check((await redis.hgetall(key('user'))).name, 'Ada');
    check(await redis.rpush(key('queue'), 'a', 'b'), 2);
    check((await redis.lrange(key('queue'), 0, -1))[1], 'b');
    check(await redis.sadd(key('tags'), 'red', 'blue'), 2);
    check(await redis.sismember(key('tags'), 'red'), 1);
    check(await redis.zadd(key('board'), 2, 'second', 1, 'first'), 2);
    check((await redis.zrange(key('board'), '0', '-1'))[0], 'first');
    check((await redis.multi().incr(key('visits')).expire(key('visits'), 60).exec())[0][1], 2);
    check(await redis.del(key('user'), key('queue'), key('tags'), key('board')), 4);
  }
  return () => redis.quit();
}

async function withNodeRedis({ createClient }) {
  const redis = await createClient({ socket: { host, port } }).connect();
  const members = ['first', 'second'].map((value, score) => ({ value, score }));
  for (let i = 0; i < 10; i++) {
    const key = (name) => `${prefix}:${name}:${i}`;
    check(await redis.set(key('session'), `token ${i}`, { EX: 60 }), 'OK');
    check(await redis.get(key('session')), `token ${i}`);
    check((await redis.ttl(key('session'))) > 0, true);
    check(await redis.incr(key('visits')), 1);
    check(await redis.hSet(key('user'), { name: 'Ada', plan: 'free' }), 2);
    check((await redis.hGetAll(key('user'))).name, 'Ada');
    check(await redis.rPush(key('queue'), ['a', 'b']), 2);
    check((await redis.lRange(key('queue'), 0, -1))[1], 'b');
    check(await redis.sAdd(key('tags'), ['red', 'blue']), 2);
    check(await redis.sIsMember(key('tags'), 'red'), 1);
    check(await redis.zAdd(key('board'), members), 2);
    check((await redis.zRange(key('board'), 0, -1))[0], 'first');
    check((await redis.multi().incr(key('visits')).expire(key('visits'), 60).exec())[0], 2);
    check(await redis.del([key('user'), key('queue'), key('tags'), key('board')]), 4);
  }
  return () => redis.close();
}

/** Passes jobs through a new queue and worker, and gives a function that closes them. */
async function runJobs({ Queue, Worker }, connection, count) {
  const queue = new Queue(prefix, { connection });
  await queue.addBulk(
    Array.from({ length: count }, (_, n) => ({ name: 'job', data: n, opts: { removeOnComplete: true } })),
  );
  const worker = new Worker(prefix, async (job) => job.data, { connection });
  let sum = 0;
  await new Promise((resolve, reject) => {
    worker.on('error', reject).on('completed', (job, result) => ((sum += result), job.data === count - 1 && resolve()));
  });
  check(sum, (count * (count - 1)) / 2);
  return () => Promise.all([worker.close(), queue.close()]);
}

const SCENARIOS = {
  ioredis: withIoredis,
  redis: withNodeRedis,
  bullmq: (bullmq) => runJobs(bullmq, { host, port }, 20),
  nothing: () => () => {},
};

/** Logs the milliseconds from the start of `load` to the scenario's last reply. */
async function timeScenario(name, load) {
  const start = process.hrtime.bigint();
  const library = await load();
  const close = await SCENARIOS[name](typeof library === 'function' ? { default: library } : library);
  const elapsed = Number(process.hrtime.bigint() - start) / 1e6;
  await close();
  appendFileSync(process.env.BENCH_LOG, `${elapsed}\n`);
}

module.exports = { runJobs, timeScenario };
