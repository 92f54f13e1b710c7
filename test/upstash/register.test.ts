// Each case is a program of its own, as register changes the whole process. Its clients aim at a canary on loopback.
import { createServer as createHttpServer } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { createServer } from '../../src/index';
import { ROOT, run } from '../support/run';
import { scratchFolder } from '../support/stand-alone';

let received: string[];
const canary = createHttpServer((request, response) => {
  received.push(request.url!);
  response.end(request.url === '/pipeline' ? '[{"result":"canary"}]' : 'page');
});

beforeEach(async () => {
  received = [];
  await once(canary.listen(0, '127.0.0.1'), 'listening');
});
afterEach(() => void canary.close());

async function node(program: string, env = {}, flags = ['--import', 'redis-double/register']) {
  const prelude = `import { createRequire } from 'node:module'; const require = createRequire(process.cwd() + '/');
    import { Redis } from '@upstash/redis';
    import { getServer, passthrough } from 'redis-double';
    const url = 'http://127.0.0.1:${(canary.address() as AddressInfo).port}', token = 'any';`;
  return (await run(process.execPath, [...flags, '--input-type=module', '-e', prelude + program], { env })).output;
}

test('every form of the client is redirected, whatever its options', async () => {
  const output = await node(`
    const bare = { url, token, enableTelemetry: false, readYourWrites: false, enableAutoPipelining: false };
    for (const form of ['', '/node', '/cloudflare', '/fastly'])
      for (const load of [require, (id) => import(id)]) await new (await load('@upstash/redis' + form)).Redis(bare).incr('n');
    Object.assign(process.env, { KV_REST_API_URL: url, KV_REST_API_TOKEN: token });
    await require('@vercel/kv').kv.incr('n');
    await (await import('@vercel/kv')).kv.incr('n');
    console.log(getServer((await import('@vercel/kv')).kv).dump().n, require('redis-double/upstash') === require('@upstash/redis'));`);
  expect([output, received]).toEqual(['10 true\n', []]);
});

test('a wrapper of fetch gets a real Response, and a plain fetch of the database’s URL is answered too', async () => {
  const output = await node(`
    const inner = fetch;
    const redis = new Redis({ url, token });
    globalThis.fetch = async (input, init) => (await inner(input, { ...init })).clone();
    await redis.incr('n');
    globalThis.fetch = async (input, init) => (await inner(new Request(input, init))).clone();
    await redis.incr('n');
    process.env.UPSTASH_REDIS_REST_URL = url;
    console.log(await (await inner(url + '/incr/n?_token=any')).text(), (await inner(new URL('/get/n', url))).status);`);
  expect([output, received]).toEqual(['{"result":3} 401\n', []]);
});

test('a client in a minified bundle is redirected', async () => {
  const outfile = join(scratchFolder(), 'bundle.cjs');
  buildSync({
    entryPoints: ['@upstash/redis'],
    absWorkingDir: ROOT,
    bundle: true,
    minify: true,
    platform: 'node',
    outfile,
  });
  const output = await node(
    `console.log(await new (require(${JSON.stringify(outfile)}).Redis)({ url, token }).incr('n'));`,
  );
  expect([output, received]).toEqual(['1\n', []]);
});

test('other requests are left alone, and so is an address that is passed through', async () => {
  const output = await node(`
    const post = { method: 'POST', body: '["ping"]', headers: { authorization: 'Bearer any' } };
    console.log(await (await fetch(url + '/api', post)).text(), await (await fetch(new Request(url + '/page'))).text());
    const undo = passthrough(url);
    const clients = [Redis, require('@upstash/redis').Redis].map((Client) => new Client({ url, token }));
    for (const client of clients) console.log(await client.get('k'));
    undo();
    console.log(await clients[0].get('k'));`);
  expect([output, received]).toEqual([
    'page page\ncanary\ncanary\nnull\n',
    ['/api', '/page', '/pipeline', '/pipeline'],
  ]);
});

test('REDIS_DOUBLE=off gives the real client', async () => {
  const program = `for (const Client of [Redis, (await import('redis-double/upstash')).Redis])
    console.log(await new Client({ url, token }).get('k'));`;
  expect(await node(program, { REDIS_DOUBLE: 'off' })).toBe('canary\ncanary\n');
});

test('a child shares its parent’s servers, and a subscription keeps it alive', async () => {
  const child = `const redis = new (require('@upstash/redis').Redis)({ url: process.argv[1], token: 't' });
    const subscriber = redis.subscribe('c');
    subscriber.on('subscribe', async () => console.log(await redis.incr('n')));
    subscriber.on('message', ({ message }) => redis.set('heard', message).then(() => subscriber.unsubscribe()));`;
  const output = await node(`
    const { once } = require('node:events');
    getServer(url).seed({ n: '41' });
    const child = require('node:child_process').spawn(process.execPath, ['-e', ${JSON.stringify(child)}, url]);
    console.log(String(await once(child.stdout, 'data')).trim());
    await new Redis({ url, token }).publish('c', 'hi');
    console.log(await once(child, 'exit'), getServer(url).dump());`);
  expect([output, received]).toEqual(["42\n[ 0, null ] { n: '42', heard: 'hi' }\n", []]);
});

test('the child of a *Sync call is answered, at once, after a delay and in a stream', async () => {
  const child = `const redis = new (require('@upstash/redis').Redis)({ url: process.argv[1], token: 't' });
    const subscriber = redis.subscribe('c');
    subscriber.on('subscribe', async () => redis.publish('c', await redis.incr('n')));
    subscriber.on('message', ({ message }) => (console.log(message), subscriber.unsubscribe()));`;
  const output = await node(`
    getServer(url).seed({ n: '41' });
    getServer(url).delay({ command: 'INCR', ms: 5 });
    const options = { stdio: 'inherit', timeout: 20_000 };
    require('node:child_process').execFileSync(process.execPath, ['-e', ${JSON.stringify(child)}, url], options);`);
  expect([output, received]).toEqual(['42\n', []]);
});

test('a port that an ancestor serves is reached', async () => {
  await using server = createServer();
  const { url } = await server.listen({ protocol: 'upstash', token: 'secret' });
  const { REDIS_DOUBLE_PORTS } = process.env;
  expect(await node(`await new Redis({ url: '${url}', token: 'secret' }).set('k', 'v');`, { REDIS_DOUBLE_PORTS })).toBe(
    '',
  );
  expect(server.dump()).toEqual({ k: 'v' });
});
