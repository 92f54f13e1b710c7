import Bull from 'bull';
import { host, next, port, see } from './program.mjs';

const queue = new Bull('thumbnails', { redis: { host, port } });
queue.process(async (job) => job.data.width / 2);

const job = await queue.add({ width: 640 });
const width = await job.finished();

see('a job gives its result', width);
await queue.close();

const other = new Bull('orders', { redis: { host, port } });
await other.add({ name: 'low' }, { priority: 9 });
await other.add({ name: 'high' }, { priority: 1 });
see('waiting', await other.getJobCounts());
other.process(async ({ data, attemptsMade }) => {
  if (data.name === 'flaky' && attemptsMade === 0) throw new Error('not yet');
});
see(
  'by priority',
  (await next(other, 'completed', 2)).map(({ data }) => data.name),
);
const retried = next(other, 'completed', 1);
await other.add({ name: 'flaky' }, { delay: 30, attempts: 2, backoff: 10 });
see(
  'delayed and retried',
  (await retried).map(({ attemptsMade }) => attemptsMade),
);
see('done', await other.getJobCounts());
await other.close();
