// Each case is a program of its own, as register changes the whole process. Its clients aim at a canary on loopback.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { startCanary } from '../package/app/canary';
import { ROOT, run } from '../support/run';

const scratch = mkdtempSync(join(tmpdir(), 'redis-double-'));
afterAll(() => rmSync(scratch, { recursive: true }));

let canary: Awaited<ReturnType<typeof startCanary>>;
beforeEach(async () => {
  canary = await startCanary();
  return canary.close;
});

const PRELUDE = `import { createRequire } from 'node:module'; const require = createRequire(process.cwd() + '/');`;

const node = (program: string, flags = ['--import', 'redis-double/register']) => {
  const address = `const port = ${canary.port}, url = 'redis://127.0.0.1:' + port;`;
  return run(process.execPath, [...flags, '--input-type=module', '-e', `${PRELUDE} ${address} ${program}`]);
};

test('redirects every client, imported or required', async () => {
  const { output } = await node(`
    import { Redis } from 'ioredis';
    import { createClient } from '@redis/client';
    import Valkey from 'iovalkey';
    import { getServer } from 'redis-double';
    import Adapter from 'redis-double/ioredis';
    const nested = createRequire(require.resolve('bull'))('ioredis');
    const deep = require('ioredis5/built/Redis').default;
    for (const Client of [Redis, Valkey, nested, deep, require('ioredis4')]) await new Client(url).incr('n');
    for (const create of [createClient, ...['redis', 'redis5', 'redis4'].map((name) => require(name).createClient)]) {
      await (await create({ url }).connect()).incr('n');
    }
    await new Promise((resolve) => require('redis3').createClient(url).incr('n', resolve));
    console.log(getServer(url).call('GET', 'n'), Adapter === Redis);`);
  expect(output).toBe('10 true\n');
  expect(canary.received).toEqual([]);
});

test('leaves other traffic alone', async () => {
  const { output } = await node(`
    const http = require('node:http').createServer((_, response) => response.end('page'));
    await new Promise((resolve) => http.listen(0, '127.0.0.1', resolve));
    console.log(await (await fetch('http://127.0.0.1:' + http.address().port)).text());
    http.close();
    require('node:net').connect(port, '127.0.0.1').end(Buffer.from([0, 0, 0, 8, 4, 0, 22, 47])).resume();`);
  expect(output).toBe('page\n');
  expect(canary.received).toEqual(['\0\0\0\b\x04\0\x16/']);
});

test('lets a client and a plain socket meet at a listening server', async () => {
  const { output } = await node(`
    const server = require('redis-double').createServer();
    const listener = await server.listen({ port: 0 });
    await new (require('ioredis'))(listener.port).set('k', 'v');
    const socket = require('node:net').connect(listener.port, '127.0.0.1');
    socket.end('*2\\r\\n$3\\r\\nGET\\r\\n$1\\r\\nk\\r\\n');
    console.log(JSON.stringify((await socket.toArray()).join('')));
    await server.close();`);
  expect(output).toBe('"$1\\r\\nv\\r\\n"\n');
});

test('fails when a client was loaded first', async () => {
  const { code, output } = await node(`import 'ioredis'; import 'redis-double/register';`, []);
  expect(output).toMatch(/register came too late: ioredis .* is already loaded/);
  expect(code).toBe(1);
});

test('works when it is the first import', async () => {
  const program = `import 'redis-double/register'; import Redis from 'ioredis'; console.log(await new Redis(url).ping());`;
  expect((await node(program, [])).output).toBe('PONG\n');
});

test('fails on a version that it does not know', async () => {
  const folder = join(scratch, 'node_modules/ioredis');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name: 'ioredis', version: '99.0.0' }));
  writeFileSync(join(folder, 'index.js'), '');
  const { code, output } = await node(`require(${JSON.stringify(folder)})`);
  expect(output).toContain('redis-double cannot redirect ioredis 99.0.0');
  expect(code).toBe(1);
});

test('stops a bundled client before it sends a byte', async () => {
  const outfile = join(scratch, 'bundle.js');
  buildSync({ entryPoints: [join(ROOT, 'node_modules/ioredis')], bundle: true, platform: 'node', outfile });
  const { code, output } = await node(`await new (require(${JSON.stringify(outfile)}))(url).flushall();`);
  expect(output).toContain('stopped a Redis command on its way to a real socket');
  expect(code).toBe(1);
  expect(canary.received).toEqual([]);
});

test.each([
  `end('*1\\r\\n$8\\r\\nFLUSHALL\\r\\n')`,
  `write(Buffer.from('flushall\\n'))`,
  `write('HELLO 3\\r\\nFLUSHDB\\r\\n')`,
])('stops a plain socket at %s', async (call) => {
  const { code, output } = await node(`new (require('node:net').Socket)().connect(port, '127.0.0.1').${call};`);
  expect(output).toContain('stopped a Redis command');
  expect(code).toBe(1);
  expect(canary.received).toEqual([]);
});

test('reaches worker threads and forks', async () => {
  const child = join(scratch, 'child.cjs');
  const ioredis = JSON.stringify(join(ROOT, 'node_modules/ioredis'));
  writeFileSync(child, `new (require(${ioredis}))(${canary.port}).flushall().then(console.log);`);
  const program = `import 'redis-double/register';
    import { fork } from 'node:child_process';
    import { SHARE_ENV, Worker } from 'node:worker_threads';
    const child = ${JSON.stringify(child)};
    new Worker(child, { execArgv: [] });
    new Worker(child, { env: SHARE_ENV });
    fork(child, { execArgv: [] });
    fork(child, ['argument'], { env: {}, execArgv: [] });`;
  expect((await node(program, [])).output).toBe('OK\n'.repeat(4));
  expect(canary.received).toEqual([]);
});
