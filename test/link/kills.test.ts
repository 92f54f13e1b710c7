import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createServer } from '../../src';
import { runNode } from '../support/stand-alone';
import { createApp, REGISTER } from './app';

const KILLS = Number(process.env.KILLS ?? 6);

/** Writes and saves for ever. It prints each count that it knows to be saved, and the process that holds the data. */
const WRITER = `const redis = new (require('ioredis'))(process.env.URL, { retryStrategy: () => 1, maxRetriesPerRequest: null });
  redis.on('error', () => {});
  (async () => {
    for (;;) {
      const script = "redis.call('RPUSH', 'log', 'x'); return redis.call('INCR', 'count')";
      const [[, count], [error], [, info]] = await redis.pipeline().eval(script, 0).save().info('server').exec();
      if (!error) console.log(count + ' ' + /process_id:(\\d+)/.exec(info)[1]);
      await new Promise((resolve) => setTimeout(resolve, 30));
    }
  })();`;

test(
  `${KILLS} kills of owners and joiners each leave a file with all that was saved`,
  { timeout: 300_000 },
  async (context) => {
    const { folder, url, canary } = await createApp(context, { 'writer.cjs': WRITER });
    const file = join(folder, 'dev.rdb');
    let confirmed = 0;
    let owner = 0;
    async function start() {
      const running = runNode(folder, [...REGISTER, 'writer.cjs'], { REDIS_DOUBLE_FILE: file, URL: url });
      running.child.stdout!.on('data', (lines) => {
        const [count, pid] = String(lines).trim().split('\n').at(-1)!.split(' ').map(Number);
        if (count > confirmed) [confirmed, owner] = [count, pid];
      });
      await running.hasSpoken;
      return running;
    }

    const writers = [await start(), await start(), await start()];
    using reader = createServer();
    for (let kill = 0; kill < KILLS; kill++) {
      const index = writers.findIndex(({ child }) => (child.pid === owner) === (kill % 2 === 0));
      const { child, ended, output } = writers[index];
      child.kill('SIGKILL');
      expect([await ended, output.stderr]).toEqual(['SIGKILL', '']);
      const expected = confirmed;
      reader.load(file);
      expect(Number(reader.call('GET', 'count'))).toBeGreaterThanOrEqual(expected);
      expect(String(reader.call('LLEN', 'log'))).toBe(reader.call('GET', 'count'));
      writers[index] = await start();
    }
    for (const { child, ended } of writers) {
      child.kill('SIGKILL');
      await ended;
    }
    expect(canary.received).toEqual([]);
  },
);
