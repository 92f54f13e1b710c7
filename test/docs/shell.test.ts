// Runs the manual's shell commands as they are written, but on ports and servers of the test's own.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { splitWords } from '../../src/protocol/inline';
import { freePort, hasRealRedis, redisTool, startRealRedis } from '../support/real-redis';
import { ROOT, succeed } from '../support/run';
import { connectTo, scratchFolder, startBin } from '../support/stand-alone';
import { blocksOf } from './pages';

const PATH = [dirname(process.execPath), process.env.PATH].join(delimiter);

const shell = async (line: string, cwd: string) => (await succeed('sh', ['-c', line], { cwd, env: { PATH } })).output;

async function createApp(): Promise<string> {
  const app = scratchFolder();
  mkdirSync(join(app, 'node_modules'));
  symlinkSync(ROOT, join(app, 'node_modules/redis-double'));
  symlinkSync(join(ROOT, 'node_modules/ioredis'), join(app, 'node_modules/ioredis'));
  const program = `new (require('ioredis'))(${await freePort()}).incr('runs').then((runs) => console.log('run ' + runs))`;
  writeFileSync(join(app, 'app.js'), program);
  writeFileSync(join(app, 'app.test.js'), `require('node:test')('app', () => ${program})`);
  return app;
}

async function runsApp(line: string) {
  const app = await createApp();
  expect(await shell(line, app)).toContain('run 1');
  expect(await shell(line, app)).toContain(line.includes('REDIS_DOUBLE_FILE') ? 'run 2' : 'run 1');
}

async function startsServer(line: string) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'redis.conf'), 'maxmemory 1gb\n');
  const args = splitWords(line)!.slice(2);
  const { ask } = await startBin(folder, ...args);
  if (args.includes('--requirepass')) await ask(`AUTH ${args[args.indexOf('--requirepass') + 1]}`);
  expect(await ask('PING')).toBe('+PONG');
}

async function copiesData(line: string) {
  const staging = await startRealRedis(['--repl-diskless-sync-delay', '0']);
  onTestFinished(staging.stop);
  await (await connectTo(staging.port)).demand(['SET', 'copied', 'yes']);
  const folder = scratchFolder();
  await shell(line.replace('redis-cli -h staging', `'${redisTool('redis-cli')}' -p ${staging.port}`), folder);
  expect(await (await startBin(folder)).ask('GET copied')).toBe('"yes"');
}

async function runsTests(line: string) {
  expect(await shell(line, ROOT)).toMatch(/Tests +[1-9]\d* passed/);
}

const KINDS = [
  { pattern: /^(REDIS_DOUBLE_FILE=\S+ )?node --(import|require) redis-double\/register /, check: runsApp },
  { pattern: /^npx redis-double\b/, check: startsServer },
  { pattern: /^redis-cli -h staging /, check: copiesData, needsRedis: true },
  { pattern: /npx vitest run compat-suite\/(compat|cases)$/, check: runsTests },
  { pattern: /npx vitest run test\/differential\/differential$/, check: runsTests, needsRedis: true },
];

const LINES = ['setup', 'server', 'cluster-and-sentinel', 'compat-suite']
  .flatMap((name) => blocksOf(`docs/${name}.md`))
  .flatMap(({ language, code }) => (language === 'sh' ? code.trim().split('\n') : []));

test.for(LINES)('%s', async (line, { skip }) => {
  const kind = KINDS.find(({ pattern }) => pattern.test(line));
  if (!kind) throw new Error('No check knows this kind of command.');
  if (kind.needsRedis && !hasRealRedis) skip();
  await kind.check(line);
});
