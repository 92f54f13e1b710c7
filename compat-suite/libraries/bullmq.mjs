import { FlowProducer, Queue, QueueEvents, Worker } from 'bullmq';
import { host, next, port, see } from './program.mjs';

const connection = { host, port };

async function roundTrip() {
  const queue = new Queue('mail', { connection });
  const events = new QueueEvents('mail', { connection, lastEventId: '0' });
  const worker = new Worker('mail', async (job) => `sent to ${job.data.to}`, { connection });

  const job = await queue.add('welcome', { to: 'Tom' });
  const result = await job.waitUntilFinished(events);

  await Promise.all([worker.close(), events.close(), queue.close()]);
  return result;
}

/** Fills a queue, then works until `count` jobs have completed, and gives those jobs. */
async function work(name, { fill, count, process = async () => {}, options }) {
  const queue = new Queue(name, { connection });
  await fill(queue);
  const worker = new Worker(name, process, { connection, ...options });
  const jobs = await next(worker, 'completed', count);
  await Promise.all([worker.close(), queue.close()]);
  return jobs;
}

async function delays() {
  const fill = (queue) =>
    queue.addBulk([
      { name: 'tomorrow', opts: { delay: 86_400_000 } },
      { name: 'soon', opts: { delay: 100 } },
    ]);
  const [job] = await work('delays', { fill, count: 1 });
  return [job.name, job.processedOn - job.timestamp >= 100];
}

async function retries() {
  const fill = (queue) => queue.add('flaky', {}, { attempts: 3, backoff: { type: 'exponential', delay: 10 } });
  const process = async (job) => (job.attemptsMade < 2 ? Promise.reject(new Error('not yet')) : 'at last');
  const [job] = await work('retries', { fill, process, count: 1 });
  return [job.returnvalue, job.attemptsMade, job.failedReason];
}

async function priorities() {
  const fill = (queue) =>
    queue.addBulk([5, 1, 2_097_151, 3, 1].map((priority) => ({ name: 'job', opts: { priority } })));
  return (await work('priorities', { fill, count: 5 })).map((job) => [job.id, job.opts.priority]);
}

async function flows() {
  const fill = async () => {
    const flow = new FlowProducer({ connection });
    const children = [1, 2, 3].map((n) => ({ name: 'square', queueName: 'flows', data: { n } }));
    await flow.add({ name: 'sum', queueName: 'flows', children });
    await flow.close();
  };
  const process = async (job) =>
    job.name === 'square' ? job.data.n ** 2 : Object.values(await job.getChildrenValues()).reduce((a, b) => a + b);
  return (await work('flows', { fill, process, count: 4 })).map((job) => [job.name, job.returnvalue]);
}

async function schedulers() {
  const fill = async (queue) => {
    await queue.upsertJobScheduler('tick', { every: 50, limit: 3 }, { name: 'tick' });
    await queue.upsertJobScheduler('yearly', { pattern: '0 0 1 1 *' });
  };
  return (await work('schedulers', { fill, count: 3 })).map((job) => [job.name, job.opts.repeat.count]);
}

async function rateLimits() {
  const started = Date.now();
  const fill = (queue) => queue.addBulk(['a', 'b', 'c'].map((name) => ({ name })));
  const jobs = await work('limits', { fill, count: 3, options: { limiter: { max: 2, duration: 200 } } });
  return [jobs.map((job) => job.name), jobs[2].processedOn - started >= 200];
}

async function queueEvents() {
  const events = new QueueEvents('events', { connection, lastEventId: '0' });
  const heard = [];
  for (const name of ['added', 'waiting', 'active', 'progress', 'completed']) events.on(name, () => heard.push(name));
  const fill = (queue) => queue.add('job', {});
  const process = (job) => job.updateProgress(50);
  await Promise.all([next(events, 'completed', 1), work('events', { fill, process, count: 1 })]);
  await events.close();
  return heard;
}

const cases = { roundTrip, delays, retries, priorities, flows, schedulers, rateLimits, queueEvents };
const results = await Promise.all(Object.values(cases).map((run) => run()));
Object.keys(cases).forEach((name, i) => see(name, results[i]));
