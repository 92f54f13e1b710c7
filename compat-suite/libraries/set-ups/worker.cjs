const { Queue, Worker } = require('bullmq');

/** Completes one job, with nothing but a host and a port. */
module.exports = async function double(n) {
  const connection = { host: '127.0.0.1', port: Number(process.env.REDIS_PORT) };
  const queue = new Queue('sums', { connection });
  const worker = new Worker('sums', async (job) => job.data.n * 2, { connection });
  const completed = new Promise((resolve) => worker.on('completed', (job) => resolve(job.returnvalue)));
  await queue.add('double', { n });
  const result = await completed;
  await Promise.all([worker.close(), queue.close()]);
  return result;
};
