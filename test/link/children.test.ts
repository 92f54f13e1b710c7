import { readdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createApp, REGISTER } from './app';

const HEAD = `import assert from 'node:assert/strict';
  import * as cp from 'node:child_process';
  import { once } from 'node:events';
  import { SHARE_ENV, Worker } from 'node:worker_threads';
  import { promisify } from 'node:util';
  import Redis from 'ioredis';
  import { createServer, getServer } from 'redis-double';
  const url = process.env.URL;`;

const INCR = `new (require('ioredis'))(process.env.URL).incr('n');`;
const main = [...REGISTER, 'main.mjs'];

describe.concurrent('under register', () => {
  test('a sandboxed BullMQ processor adds a job, from a fork and from a thread', async (context) => {
    const { node } = await createApp(context, {
      'processor.cjs': `const { Queue } = require('bullmq');
        module.exports = async (job) => {
          const queue = new Queue('next', { connection: { url: process.env.URL } });
          await queue.add(job.name, {});
          await queue.close();
        };`,
      'main.mjs': `import { once } from 'node:events';
        import { Queue, Worker } from 'bullmq';
        const connection = { url: process.env.URL };
        const [first, next] = ['first', 'next'].map((name) => new Queue(name, { connection }));
        for (const useWorkerThreads of [false, true]) {
          const worker = new Worker('first', process.cwd() + '/processor.cjs', { connection, useWorkerThreads });
          await Promise.all([once(worker, 'completed'), first.add(useWorkerThreads ? 'thread' : 'fork', {})]);
          await worker.close();
        }
        console.log((await next.getWaiting()).map(({ name }) => name).sort().join());`,
    });
    expect(await node(main)).toBe('fork,thread\n');
  });

  test('every way to start a child reaches the same data', async (context) => {
    const { node } = await createApp(context, {
      'package.json': JSON.stringify({ scripts: { seed: 'node incr.cjs' } }),
      'incr.cjs': INCR,
      'node-redis.cjs': `require('redis').createClient({ url: process.env.URL }).connect().then((c) => c.incr('n'));`,
      'main.mjs': `${HEAD}
        const ways = [
          () => cp.execSync('node node-redis.cjs'),
          () => cp.spawnSync(process.execPath, ['incr.cjs'], { env: { URL: url }, stdio: 'inherit' }),
          () => cp.execSync('npm run --no-update-notifier seed'),
          () => promisify(cp.exec)('node incr.cjs'),
          () => once(cp.fork('incr.cjs', { execArgv: [] }), 'exit'),
          () => once(new Worker('./incr.cjs', { env: SHARE_ENV, execArgv: [] }), 'exit'),
        ];
        for (const [index, start] of ways.entries()) {
          await start();
          assert.equal(getServer(url).call('GET', 'n'), String(index + 1), String(start));
        }
        cp.execSync('node incr.cjs', { env: { ...process.env, REDIS_DOUBLE_LINK: 'off' } });
        console.log(await new Redis(url).get('n'));`,
    });
    expect(await node(main)).toBe('6\n');
  });

  test('the child of a *Sync call hears that the server is full', async (context) => {
    const { node } = await createApp(context, {
      'child.cjs': `require('redis').createClient({ url: process.env.URL, socket: { reconnectStrategy: false } })
        .on('error', ({ message }) => console.log(message)).connect().catch(() => {});`,
      'main.mjs': `${HEAD}
        await new Redis(url).config('SET', 'maxclients', 1);
        console.log(String(cp.execSync('node child.cjs', { timeout: 5000 })));`,
    });
    expect(await node(main)).toMatch(/max number of clients reached/);
  });

  test("a child finds its parent's servers, reads their history, stubs them and hangs them", async (context) => {
    const { node } = await createApp(context, {
      'child.mjs': `${HEAD}
        import { servers } from 'redis-double';
        const redis = new Redis(url);
        const server = getServer(redis);
        assert.deepEqual(servers().map(({ url }) => url), [url]);
        assert.equal(await redis.get('k'), 'from the parent');
        assert.throws(() => server.stub({ command: 'TTL' }, () => 1), /pass the reply itself/);
        const stub = server.stub({ command: 'TTL' }, 42);
        assert.deepEqual([await redis.ttl('k'), stub.hits, server.history().at(-1).faults], [42, 1, ['stub']]);
        server.hang();
        const late = new Redis(url, { connectTimeout: 20, retryStrategy: () => 1 }).on('error', () => {});
        assert.equal((await once(late, 'error'))[0].code, 'ETIMEDOUT');
        late.options.connectTimeout = 30_000; // A busy machine may take a while to connect.
        server.start();
        console.log(await late.ping());`,
      'main.mjs': `${HEAD}
        getServer(url).stub({ command: 'GET' }, () => 'from the parent');
        process.exitCode = (await once(cp.fork('child.mjs'), 'exit'))[0];`,
    });
    expect(await node(main)).toBe('PONG\n');
  });

  test('a child has pub/sub, blocking commands, the clock, the faults and the controls', async (context) => {
    const { node } = await createApp(context, {
      'child.mjs': `${HEAD}
        const [redis, listener] = [new Redis(process.argv[2]), new Redis(process.argv[2])];
        await assert.rejects(redis.get('k'), /OOPS/);
        await listener.subscribe('news');
        const [, heard] = await Promise.all([redis.publish('ready', ''), once(listener, 'message')]);
        assert.deepEqual(heard, ['news', 'é']);
        listener.disconnect();
        assert.equal(await redis.blpop('jobs', 3600), null);

        const server = getServer(process.argv[2]);
        const keys = { big: Buffer.alloc(3e6, 255), scores: new Map([['a', -Infinity]]), ['__proto__']: new Set(['x']) };
        const empty = server.snapshot();
        server.seed(keys);
        assert.deepEqual(server.dump(), keys);
        assert.deepEqual(await redis.getBuffer('big'), keys.big);
        server.restore(empty);
        assert.throws(() => server.clock.advance(-1), TypeError);
        const cluster = new Redis.Cluster([url]);
        await cluster.set('from', 'child');
        cluster.disconnect();
        await server.listen();
        assert.match(server.url, /127.0.0.1/);
        await server.close();`,
      'main.mjs': `${HEAD}
        const server = createServer();
        const listener = new Redis(server.url);
        server.fail({ command: 'GET', error: 'OOPS', times: 1 });
        await listener.subscribe('ready');
        const exit = once(cp.fork('child.mjs', [server.url]), 'exit');
        await once(listener, 'message');
        listener.disconnect();
        server.call('PUBLISH', 'news', 'é');
        while (!server.call('INFO').includes('blocked_clients:1')) await new Promise((go) => setTimeout(go, 5));
        server.clock.advance(3600_000);
        console.log((await exit)[0], server.dump(), getServer(url).dump(), getServer(url).cluster.masters.length);`,
    });
    expect(await node(main)).toBe("0 {} { from: 'child' } 3\n");
  });

  test('during a *Sync call, timeouts fire and earlier children are served', async (context) => {
    const { node } = await createApp(context, {
      'worker.mjs': `${HEAD}
        const redis = new Redis(url);
        await redis.rpush('out', (await redis.blpop('in', 0))[1] + '!');`,
      'ask.mjs': `${HEAD}
        const redis = new Redis(url);
        await redis.rpush('in', 'hello');
        console.log(await redis.blpop('nothing', 0.05), (await redis.blpop('out', 0))[1]);`,
      'main.mjs': `${HEAD}
        cp.fork('worker.mjs');
        cp.execSync('node ask.mjs', { stdio: 'inherit' });`,
    });
    expect(await node(main)).toBe('null hello!\n');
  });

  test('the child of a *Sync call is told when it waits for a frozen clock', async (context) => {
    const { node } = await createApp(context, {
      'wait.cjs': `new (require('ioredis'))(process.env.URL).blpop('nothing', 1);`,
      'main.mjs': `${HEAD}
        getServer(url).clock.freeze();
        console.log(String(cp.spawnSync(process.execPath, ['wait.cjs']).stderr));`,
    });
    expect(await node(main)).toContain("Error: redis-double: a command waits for the server's clock");
  });

  test('the child of a *Sync call is told that it cannot listen', async (context) => {
    const { node } = await createApp(context, {
      'listen.cjs': `require('redis-double').createServer().listen();`,
      'main.mjs': `${HEAD} console.log(String(cp.spawnSync(process.execPath, ['listen.cjs']).stderr));`,
    });
    expect(await node(main)).toContain('cannot open a port during a *Sync call');
  });

  test('the record of the child of a *Sync call grows', async (context) => {
    const { node } = await createApp(context, {
      'record.mjs': `${HEAD}
        const log = getServer(url).record();
        await new Redis(url).set('k', 'v');
        while (log.at(-1)?.command !== 'SET') await new Promise((go) => setTimeout(go, 5));`,
      'main.mjs': `${HEAD} console.log(cp.spawnSync(process.execPath, ['record.mjs'], { timeout: 8000 }).status);`,
    });
    expect(await node(main)).toBe('0\n');
  });

  test('*Sync calls give what they give without register', async (context) => {
    const { node } = await createApp(context, {
      'main.mjs': `import * as cp from 'node:child_process';
        const calls = [
          () => cp.spawnSync('cat', { input: 'é' }),
          () => cp.spawnSync('sh', ['-c', 'echo $A; echo e >&2; exit 3'], { encoding: 'utf8', env: { A: 'a=b\\n' } }),
          () => cp.spawnSync('no-such-program'),
          () => cp.spawnSync('sleep', ['9'], { timeout: 20, killSignal: 'SIGKILL', unknown() {} }),
          () => cp.execSync('pwd', { cwd: new URL('file:///'), stdio: [process.stdin, 'pipe', 'ignore'] }),
          () => cp.execFileSync('sh', ['-c', 'echo failed >&2; exit 2']),
        ];
        for (const call of calls) {
          let outcome;
          try { outcome = call(); } catch (error) { outcome = { ...error, message: error.message }; }
          console.log(Buffer.isBuffer(outcome) ? outcome : { ...outcome, pid: typeof outcome.pid, error: outcome.error?.code });
        }`,
    });
    expect(await node(main)).toBe(await node(['main.mjs']));
  });

  test('a child that outlives its parent sees a dropped connection', async (context) => {
    const { node } = await createApp(context, {
      'child.mjs': `${HEAD}
        const redis = new Redis(url, { retryStrategy: (tries) => (tries < 2 ? 1 : null) });
        redis.on('error', ({ code }) => console.log(code));
        await redis.ping();
        process.send('connected');
        await redis.blpop('jobs', 0).catch(({ message }) => console.log(message));
        assert.throws(() => getServer(), /^Error: redis-double: the process that held the servers has ended/);`,
      'main.mjs': `${HEAD} cp.fork('child.mjs').on('message', () => process.exit());`,
    });
    expect(await node(main)).toBe('ECONNREFUSED\nConnection is closed.\n');
  });

  test('the link opens with the first child, has no port, and is private', async (context) => {
    const { node } = await createApp(context, {
      'main.mjs': `${HEAD}
        const handles = () => {
          const { libuv, workers } = process.report.getReport();
          return [workers.length, [libuv, ...workers.map((worker) => worker.libuv)].flat().filter(({ type }) => type === 'tcp').length];
        };
        await new Redis(url).ping();
        const before = handles();
        const { stdout } = await promisify(cp.exec)('echo "$REDIS_DOUBLE_LINK"');
        console.log(JSON.stringify({ before, after: handles(), path: JSON.parse(stdout).path }));`,
    });
    const { before, after, path } = JSON.parse(await node(main));
    expect({ before, after }).toEqual({ before: [0, 0], after: [1, 0] });
    expect(statSync(dirname(path)).mode & 0o777).toBe(0o700);
    expect(readdirSync(dirname(path)).filter((name) => path.endsWith(name))).toEqual([]);
  });

  test('where Node withholds its binding, the child of a *Sync call is told so', async (context) => {
    const { node } = await createApp(context, {
      'incr.cjs': INCR,
      'main.mjs': `process.binding = undefined;
        await import('redis-double/register');
        const cp = await import('node:child_process');
        console.log(cp.execSync('echo ran') + cp.spawnSync('node', ['incr.cjs']).stderr);`,
    });
    expect(await node(['main.mjs'])).toMatch(/^ran\n[^]*redis-double: this runtime cannot share servers/);
  });

  test('where the link cannot open, other children still run, and a client is told why', async (context) => {
    const { node, folder } = await createApp(context, {
      'incr.cjs': INCR,
      file: '',
      'main.mjs': `${HEAD} console.log(cp.execSync('echo ran') + cp.spawnSync('node', ['incr.cjs']).stderr);`,
    });
    expect(await node(main, { TMPDIR: `${folder}/file` })).toMatch(/^ran\n[^]*redis-double: cannot open the link/);
  });
});
