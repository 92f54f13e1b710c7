// One contender in a process of its own, so that none pays for another's heap or compiled code.
const contenders = require('./contenders.cjs');
const { smallValues, workloads } = require('./workloads.cjs');

let redis;
let step;

async function heapBytes() {
  await new Promise(setImmediate);
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const serverBytes = async () => Number(/used_memory:(\d+)/.exec(await redis.info('memory'))[1]);

const actions = {
  async open({ via, name, ports }) {
    redis = await contenders[via][name](ports);
    await redis.flushall();
    if (name === 'real Redis') await redis.script('FLUSH');
  },
  async fill({ workload, size }) {
    const { fill, run } = workloads[workload];
    await fill?.(redis, size);
    const state = {};
    let count = 0;
    step = () => run(redis, size, count++, state);
  },
  /** Microseconds for each unit of work, with the filling and with no warm-up. */
  async timeFromStart({ workload }) {
    const { size, steps } = workloads[workload].headline;
    let units = 0;
    const start = performance.now();
    await actions.fill({ workload, size });
    for (let i = 0; i < steps; i++) units += await step();
    return (1000 * (performance.now() - start)) / units;
  },
  /** Microseconds for each call of a workload in modules/, with no warm-up but the filling, and then warm. */
  async timeModule({ file, workload, size }) {
    const { needs, fill, run, calls = 2000 } = require(`./modules/${file}.cjs`)[workload];
    const { client } = redis;
    if (!(await client.moduleList()).some(({ name }) => name === needs)) return `lacks ${needs}`;
    await fill(client, size);
    let i = 0;
    // Some workloads write and read by turns, so the calls come in pairs.
    async function timeCalls(count, milliseconds) {
      const [first, start] = [i, performance.now()];
      while (i < first + count && performance.now() < start + milliseconds) {
        await run(client, size, i++);
        await run(client, size, i++);
      }
      return (1000 * (performance.now() - start)) / (i - first);
    }
    const cold = await timeCalls(calls, Infinity);
    await timeCalls(5000, 500);
    return [cold, await timeCalls(2000, 300)];
  },
  /** Microseconds for each unit of work. */
  async time({ milliseconds }) {
    let units = 0;
    let elapsed = 0;
    const start = performance.now();
    for (let steps = 1; elapsed < milliseconds; steps = Math.min(2 * steps, elapsed < milliseconds / 8 ? 256 : steps)) {
      for (let i = 0; i < steps; i++) units += await step();
      elapsed = performance.now() - start;
    }
    return (1000 * elapsed) / units;
  },
  async weigh({ kind, size, isRemote }) {
    const measure = isRemote ? serverBytes : heapBytes;
    const before = await measure();
    for (let start = 0; start < size; start += 100) {
      await redis.inPipeline((pipeline) => {
        for (let i = start; i < start + 100; i++) smallValues[kind](pipeline, i);
      });
    }
    return ((await measure()) - before) / size;
  },
};

process.on('message', ({ action, ...request }) => {
  actions[action](request).then(
    (result) => process.send({ result }),
    (error) => process.send({ failure: error.code === 'ERR_ASSERTION' ? 'wrong' : 'lacks it', detail: String(error) }),
  );
});
process.on('disconnect', () => process.exit());
