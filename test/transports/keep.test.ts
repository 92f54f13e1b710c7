import {
  copyFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, runNode, scratchFolder } from '../support/stand-alone';

const STAY = 'setInterval(() => {}, 1000);';

/** An application under `register`. `count(url)` prints how often it has been called for that address. */
function runApp(folder: string, body: string, fileName = 'data.rdb') {
  const source = `
    const Redis = require('ioredis');
    const count = async (url) => console.log(url, await new Redis(url).incr('runs'));
    (async () => { ${body} })();`;
  const env = { REDIS_DOUBLE_FILE: fileName && join(folder, fileName) };
  return runNode('.', ['--import', resolve('dist/register.mjs'), '--eval', source], env);
}

async function outputOf(folder: string, body: string, fileName?: string): Promise<string> {
  const { ended, output } = runApp(folder, body, fileName);
  expect([await ended, output.stderr]).toEqual([0, '']);
  return output.stdout;
}

const COUNT = "await count('localhost');";

test.each([
  ['its work is done', '', undefined, 0],
  ['process.exit', 'process.exit(3);', undefined, 3],
  ['an exception', "throw new Error('broken');", undefined, 1],
  ['SIGINT', STAY, 'SIGINT', 'SIGINT'],
  ['SIGTERM', STAY, 'SIGTERM', 'SIGTERM'],
  ['its own handler', `${STAY} process.once('SIGTERM', () => setTimeout(process.exit, 20, 7));`, 'SIGTERM', 7],
  [
    'a handler that acts only if it is the last',
    `${STAY} process.on('SIGTERM', () => process.listenerCount('SIGTERM') === 1 && process.exit(8));`,
    'SIGTERM',
    8,
  ],
] as const)(
  'an application that ends by %s keeps its data, and ends as it would have',
  async (_, rest, signal, end) => {
    const folder = scratchFolder();
    const { child, ended, hasSpoken } = runApp(
      folder,
      `await new Redis().incr('runs'); setImmediate(console.log); ${rest}`,
    );
    await hasSpoken;
    if (signal) child.kill(signal);
    expect(await ended).toBe(end);
    expect(await outputOf(folder, COUNT)).toBe('localhost 2\n');
  },
);

test('a running application saves by itself', async () => {
  const folder = scratchFolder();
  const { child, ended } = runApp(folder, COUNT + STAY);
  await eventually(() => statSync(join(folder, 'data.rdb')));
  child.kill('SIGKILL');
  await ended;
  expect(await outputOf(folder, COUNT)).toBe('localhost 2\n');
});

test('each address keeps its own data, in whatever order they are used', async () => {
  const folder = scratchFolder();
  await outputOf(folder, `await count('cache:6380'); await count('cache:6380'); ${COUNT}`);
  expect(await outputOf(folder, `${COUNT} await count('cache:6380');`)).toBe('localhost 2\ncache:6380 3\n');
  expect(readdirSync(folder).sort()).toEqual(['data.localhost+6379.rdb', 'data.rdb']);
});

test.each([
  ['a cluster with one address', "new Redis.Cluster([{ host: 'c', port: 7000 }])"],
  ['a cluster with several', "new Redis.Cluster([7000, 7001].map((port) => ({ host: 'c', port })))"],
  ["a sentinel's master", "new Redis({ sentinels: [{ host: 's', port: 26379 }], name: 'main' })"],
])('%s keeps every key', async (_, client) => {
  const folder = scratchFolder();
  const body = `const redis = ${client}; for (const key of 'abcdef') process.stdout.write('' + (await redis.incr(key)));`;
  for (const expected of ['111111', '222222', '333333']) expect(await outputOf(folder, body)).toBe(expected);
  expect(readdirSync(folder)).toEqual(['data.rdb']);
});

/** Counts a run in six keys, through a client that knows these hosts. */
const countIn = (kind: 'cluster' | 'sentinels', hosts: string) => `
  const nodes = [...'${hosts}'].map((host) => ({ host, port: 7000 }));
  const redis = ${kind === 'cluster' ? 'new Redis.Cluster(nodes)' : "new Redis({ sentinels: nodes, name: 'main' })"};
  for (const key of 'abcdef') process.stdout.write('' + (await redis.incr(key)));`;

test.each([
  ['cluster', 'a ba a b cdeb e', ''],
  ['cluster', 'a ba b a', "await new Redis('first').incr('n');"],
  ['sentinels', 'a ba a b', ''],
] as const)('a %s keeps its data through the address lists %s', async (kind, lists, before) => {
  const folder = scratchFolder();
  for (const [index, hosts] of lists.split(' ').entries())
    expect(await outputOf(folder, before + countIn(kind, hosts))).toBe(`${index + 1}`.repeat(6));
  expect(readdirSync(folder)).toHaveLength(before ? 2 : 1);
});

test('servers that become one cluster share one file', async () => {
  const folder = scratchFolder();
  await outputOf(folder, `await new Redis('a:7000').set('x', 1); await new Redis('b:7000').set('a', 10);`);
  const sibling = join(folder, 'data.b+7000.rdb');
  expect(existsSync(sibling)).toBe(true);
  expect(await outputOf(folder, countIn('cluster', 'ba'))).toBe('1111111');
  expect(existsSync(sibling)).toBe(false);
  expect(await outputOf(folder, countIn('cluster', 'b'))).toBe('1222222');
});

// Release 0.1 wrote these: `runs` is 10 at cache:6380 and 20 at localhost, and a cluster at a:7000 has counted one run.
test("0.1's files for several addresses open whole, in another order", async () => {
  const folder = scratchFolder();
  cpSync(join(__dirname, '../rdb/fixtures/redis-double-0.1-addresses'), folder, { recursive: true });
  const body = `${countIn('cluster', 'ba')} ${COUNT} await count('cache:6380');`;
  expect(await outputOf(folder, body)).toBe('222222localhost 21\ncache:6380 11\n');
  expect(await outputOf(folder, countIn('cluster', 'a'))).toBe('333333');
});

test('a changed port says where the latest data is, and the step that it names brings it back', async () => {
  const folder = scratchFolder();
  const run = async (port: number, body = `await count(${port});`) => {
    const { ended, output } = runApp(folder, body);
    await ended;
    return output;
  };
  expect(await run(6001)).toEqual({ stdout: '6001 1\n', stderr: '' });
  expect((await run(6002)).stderr).toMatch(/^redis-double: localhost:6002 starts empty; .* localhost:6001\. .*\n$/);
  expect(await run(6002)).toEqual({ stdout: '6002 2\n', stderr: '' });
  const { stderr } = await run(6001, "await new Redis(6001).get('runs');");
  const [, from, to] = /starts with the older data .* rename (\S+) to (\S+)\n$/.exec(stderr)!;
  renameSync(from, to);
  expect(await run(6001)).toEqual({ stdout: '6001 3\n', stderr: '' });
});

test("a write from the application's own exit listener is kept", async () => {
  const folder = scratchFolder();
  const body = `const redis = new Redis(); console.log(await redis.get('runs')); process.on('exit', () => redis.incr('runs'));`;
  expect([await outputOf(folder, body), await outputOf(folder, body)]).toEqual(['null\n', '1\n']);
});

test("a sentinel's second master is not lost in silence", async () => {
  const body = `for (const name of 'ab') await new Redis({ sentinels: [{ host: 's', port: 26379 }], name }).incr('n');`;
  const { ended, output } = runApp(scratchFolder(), body);
  expect([await ended, output.stderr]).toEqual([0, expect.stringContaining("saves only the first one's data")]);
});

test("a file of Redis's goes to the first address, and reading leaves it as it is", async () => {
  const folder = scratchFolder();
  const original = join(__dirname, '../rdb/fixtures/redis-6.0.rdb');
  copyFileSync(original, join(folder, 'data.rdb'));
  expect(await outputOf(folder, "console.log(await new Redis('staging').get('expiring'));")).toBe('soon\n');
  expect(readFileSync(join(folder, 'data.rdb'))).toEqual(readFileSync(original));
});

test.each([
  ['data.rdb', /cannot load .*not an RDB file/],
  ['missing/data.rdb', /cannot write to the folder .*missing/],
])('the application does not start if %s cannot be used', async (fileName, cause) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'data.rdb'), 'notes');
  const { ended, output } = runApp(folder, "console.log('started');", fileName);
  expect(await ended).toBe(1);
  expect(output).toEqual({ stdout: '', stderr: expect.stringMatching(cause) });
  expect(readFileSync(join(folder, 'data.rdb'), 'utf8')).toBe('notes');
});

test('without a file name nothing is kept', async () => {
  const folder = scratchFolder();
  await outputOf(folder, `${COUNT} await new Redis().save();`, '');
  expect(await outputOf(folder, COUNT, '')).toBe('localhost 1\n');
});
