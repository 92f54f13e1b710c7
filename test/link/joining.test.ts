// Processes that name one REDIS_DOUBLE_FILE.
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { eventually, runNode, startBin, type Running } from '../support/stand-alone';
import { createApp, REGISTER } from './app';

const CLIENT = `const redis = new (require('ioredis'))(process.env.URL, { retryStrategy: () => 1 });`;
const FILE = { REDIS_DOUBLE_FILE: 'dev.rdb' };

const PROGRAMS = {
  'seed.cjs': `${CLIENT} for (let i = 0; i < 10; i++) redis.set(process.argv[2] + i, i);`,
  'size.cjs': `${CLIENT} redis.dbsize().then((size) => console.log('' + size));`,
  // Runs each line of its input as a command.
  'shell.cjs': `${CLIENT} const { createInterface } = require('node:readline');
    createInterface(process.stdin).on('line', (line) => redis.call(...line.split(' ')).then((r) => console.log('' + r)));`,
};

async function project(context: TestContext, files: Record<string, string> = {}) {
  const app = await createApp(context, { ...PROGRAMS, ...files });
  const start = (...args: string[]) => runNode(app.folder, args, { ...FILE, URL: app.url });
  const size = async () => Number(await app.node([...REGISTER, 'size.cjs'], FILE));
  return { ...app, start, size };
}

async function ask({ child }: Running, line: string): Promise<string> {
  child.stdin!.write(`${line}\n`);
  return String((await once(child.stdout!, 'data'))[0]).trim();
}

test('a seed script and a worker thread beside the application lose nothing', async (context) => {
  const { folder, node, start, size } = await project(context, {
    'app.cjs': `const { Worker } = require('node:worker_threads');
      process.argv[2] = 'app';
      require('./seed.cjs');
      new Worker('./seed.cjs', { argv: ['thread'] }).on('exit', () => require('./shell.cjs'));`,
  });
  const app = start(...REGISTER, 'app.cjs');
  expect(await ask(app, 'DBSIZE')).toBe('20');
  await node([...REGISTER, 'seed.cjs', 'script'], FILE);
  expect(await ask(app, 'DBSIZE')).toBe('30');
  app.child.kill('SIGUSR2');
  await app.ended;
  expect(await size()).toBe(30);
  expect(readdirSync(folder).filter((name) => name.includes('.rdb'))).toEqual(['dev.rdb']);
});

test('when the owner ends or is killed, a joiner takes the file and the others join it', async (context) => {
  const { start, size } = await project(context);
  const first = start(...REGISTER, 'shell.cjs');
  await ask(first, 'SET a 1');
  const others = [start(...REGISTER, 'shell.cjs'), start(...REGISTER, 'shell.cjs')];
  for (const other of others) await ask(other, 'INCR a');
  first.child.stdin!.end();
  await first.ended;
  expect([await ask(others[0], 'INCR a'), await ask(others[1], 'INCR a')]).toEqual(['4', '5']);

  await ask(others[0], 'SAVE');
  const owner = Number(/process_id:(\d+)/.exec(await ask(others[0], 'INFO server'))![1]);
  const [killed, last] = others[0].child.pid === owner ? others : others.reverse();
  killed.child.kill('SIGKILL');
  await killed.ended;
  expect(await ask(last, 'GET a')).toBe('5');
  await ask(last, 'SET b 1');
  last.child.stdin!.end();
  await last.ended;
  expect(await size()).toBe(2);
  expect([first, ...others].map(({ output }) => output.stderr)).toEqual(['', '', '']);
});

test('the workers of node:cluster share the file', async (context) => {
  const { node, size } = await project(context, {
    'app.cjs': `const cluster = require('node:cluster');
      if (cluster.isPrimary) [cluster.fork(), cluster.fork()];
      else { ${CLIENT} redis.set(cluster.worker.id, '').then(() => process.exit()); }`,
  });
  await node([...REGISTER, 'app.cjs'], FILE);
  expect(await size()).toBe(2);
});

test('node --watch keeps the data over a restart', async (context) => {
  const program = `${CLIENT} redis.incr('runs').then((runs) => console.log('run ' + runs)); setInterval(() => {}, 1000);`;
  const { folder, start } = await project(context, { 'app.cjs': program });
  const { child, output, ended } = start('--watch', '--require', 'redis-double/register', 'app.cjs');
  await eventually(() => expect(output.stdout).toContain('run 1'));
  writeFileSync(join(folder, 'app.cjs'), `${program}\n`);
  await eventually(() => expect(output.stdout).toContain('run 2'));
  child.kill();
  await ended;
});

test('a test and its child start from the file, and neither join the application nor write', async (context) => {
  const { folder, node, start } = await project(context, {
    'a.test.cjs': `${CLIENT} require('node:test')('wipes', async () => {
        require('node:assert').equal(await redis.get('kept'), '1');
        require('redis-double').resetAll();
        require('node:child_process').execSync('node seed.cjs test');
        require('node:assert').equal(await redis.dbsize(), 10);
      });`,
    'launcher.cjs': `require('node:child_process').execSync('node --test', { stdio: 'inherit' });`,
  });
  const app = start(...REGISTER, 'shell.cjs');
  await ask(app, 'SET kept 1');
  await ask(app, 'SAVE');
  const saved = readFileSync(join(folder, 'dev.rdb'));
  await node([...REGISTER, 'launcher.cjs'], FILE);
  expect(await ask(app, 'KEYS *')).toBe('kept');
  expect(readFileSync(join(folder, 'dev.rdb'))).toEqual(saved);
});

test('a stand-alone server is not joined', async (context) => {
  const { folder, attempt } = await project(context);
  await startBin(folder, '--dbfilename', 'dev.rdb');
  expect(await attempt([...REGISTER, 'size.cjs'], FILE)).toMatchObject({
    code: 1,
    output: expect.stringMatching(/^redis-double: \S+ is in use by process \d+; .*\n$/),
  });
});
