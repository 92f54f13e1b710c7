import { join } from 'node:path';
import { expect, test } from 'vitest';
import { app, BUN, certificateFolder, failureOf, freePort, NODE, outputOf, WORKS } from './support';

const PRELOAD = ['--preload', 'redis-double/register'];
const withBunfig = { cwd: join(app, 'bun') };

test.each(['plain.mjs', 'plain.cjs'])('--preload redirects %s', async (file) => {
  expect(await outputOf(BUN, ['run', ...PRELOAD, file])).toBe(WORKS);
});

test('bunfig.toml redirects a program', async () => {
  expect(await outputOf(BUN, ['run', '../plain.mjs'], withBunfig)).toBe(WORKS);
});

test.each(['swapped.mjs', 'registered.mjs', 'own-sockets.mjs'])('%s needs no preload', async (file) => {
  expect(await outputOf(BUN, [file])).toBe(WORKS);
});

test('a Redis command is stopped on a TLS socket too, however that is opened', async () => {
  expect(await outputOf(BUN, ['own-sockets.mjs', await certificateFolder()])).toBe(WORKS);
});

test('bun test --preload passes what the other runners pass', async () => {
  expect(await outputOf(BUN, ['test', ...PRELOAD, './bun/register.test.mjs'])).toMatch(/ \d\d pass\n 0 fail/);
});

test('mock.module takes the entries', async () => {
  expect(await outputOf(BUN, ['test', '--preload', './bun/mocks.mjs', './bun/mock.test.mjs'])).toContain(' 2 pass');
});

test.each([[[]], [['--isolate']]])(
  'the built-in client is refused, and children share the servers %j',
  async (flags) => {
    const files = ['./built-in.test.mjs', './children.test.mjs'];
    expect(await outputOf(BUN, ['test', ...flags, ...files], withBunfig)).toContain(' 18 pass');
  },
);

test('a built-in client that was made before register is refused', async () => {
  const program = `const early = new Bun.RedisClient(); require('redis-double/register'); await early.send('FLUSHALL', [])`;
  expect(await failureOf(BUN, ['-e', program])).toContain("stopped Bun's RedisClient");
});

test('Bun.redis reaches a server that listens at the address in REDIS_URL', async () => {
  const program = `const server = require('redis-double').getServer();
    await server.listen({ port: Number(new URL(process.env.REDIS_URL).port) });
    await Bun.redis.set('greeting', 'hello');
    console.log(server.call('GET', 'greeting'));
    process.exit();`;
  const env = { REDIS_URL: `redis://127.0.0.1:${await freePort()}` };
  expect(await outputOf(BUN, [...PRELOAD, '-e', program], { env })).toBe('hello\n');
});

test('register throws if a client came first', async () => {
  const program = `require('ioredis'); require('redis-double/register')`;
  expect(await failureOf(BUN, ['-e', program])).toMatch(/came too late: ioredis.*bun --preload/);
});

test('Bun shares the servers of a Node that starts it', async () => {
  const program = `require('node:child_process').execFileSync(${JSON.stringify(BUN)}, ['count.cjs']);
    require('redis-double').getServer(process.env.REDIS_URL).call('GET', 'children')`;
  expect(await outputOf(NODE, ['--require', 'redis-double/register', '-p', program])).toBe('1\n');
});

test('bun build takes the entries, and register stops a client that it has bundled', async () => {
  await outputOf(BUN, ['build', '--target=bun', '--minify', '--outdir=out/bun', 'swapped.mjs', 'plain.mjs']);
  expect(await outputOf(BUN, ['out/bun/swapped.js'])).toBe(WORKS);
  expect(await failureOf(BUN, [...PRELOAD, 'out/bun/plain.js'])).toContain('Mark a bundled client as external');
});
