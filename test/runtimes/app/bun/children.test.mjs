import { $ } from 'bun';
import { expect, test } from 'bun:test';
import { fork, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { Worker as Thread } from 'node:worker_threads';
import { getServer } from 'redis-double';

const { REDIS_URL } = process.env;
const bun = process.execPath;
const file = require.resolve('../count.cjs');

test.each([
  ['Bun.spawn', () => Bun.spawn([bun, file]).exited],
  ['Bun.spawn of Node', () => Bun.spawn({ cmd: [process.env.NODE, file], env: { REDIS_URL } }).exited],
  ['spawn', () => once(spawn(bun, [file]), 'exit')],
  ['fork', () => once(fork(file), 'exit')],
  ['the shell', () => $`${bun} ${file}`],
  ['the shell with other variables', () => $`${bun} ${file}`.env({ REDIS_URL })],
  ['a worker thread', () => once(new Thread(file), 'exit')],
  ['a web worker', () => once(new Worker(file), 'close')],
])('the child of %s shares the servers', async (_, start) => {
  getServer(REDIS_URL).reset();
  await start();
  expect(getServer(REDIS_URL).dump()).toEqual({ children: '1' });
});

test('the child of a *Sync call is told that it cannot', () => {
  for (const { stderr } of [spawnSync(bun, [file]), Bun.spawnSync([bun, file])]) {
    expect(String(stderr)).toContain('cannot share servers with the child of a *Sync call');
  }
});
