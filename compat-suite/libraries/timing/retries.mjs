// Two jobs each fail once, one at a time. A worker that misses its marker waits out `drainDelay` with a job due.
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue, Worker } from 'bullmq';
import { host, next, port, see } from '../program.mjs';
import { commonest } from './commonest.mjs';

const connection = { host, port };
const DRAIN_SECONDS = 5;
let rounds = 0;

async function stalls() {
  const name = `retries-${rounds++}`;
  const queue = new Queue(name, { connection });
  await queue.setGlobalConcurrency(1);
  await queue.addBulk(['a', 'b'].map((name) => ({ name, opts: { attempts: 2, backoff: 100 } })));
  const work = async (job) => {
    await sleep(10);
    if (job.attemptsMade === 0) throw new Error('not yet');
  };
  const worker = new Worker(name, work, { connection, concurrency: 10, drainDelay: DRAIN_SECONDS });
  const started = Date.now();
  await next(worker, 'completed', 2);
  const elapsed = Date.now() - started;
  await Promise.all([worker.close(), queue.close()]);
  return elapsed > DRAIN_SECONDS * 800;
}

see('stalls', await commonest(stalls, 3));
