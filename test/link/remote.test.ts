import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import Redis from 'ioredis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectServer, createServer, type ServerOptions } from '../../src';
import { startCanary } from '../package/app/canary';
import { eventually, runBin, scratchFolder, startBin } from '../support/stand-alone';

async function listening(options?: ServerOptions) {
  const server = createServer(options);
  await server.listen();
  onTestFinished(() => server[Symbol.asyncDispose]());
  return server;
}

async function control(url: string) {
  const remote = await connectServer(url);
  onTestFinished(() => remote.disconnect());
  return remote;
}

function client(url: string) {
  const redis = new Redis(url, { retryStrategy: () => 5 }).on('error', () => {});
  onTestFinished(() => redis.disconnect());
  return redis;
}

test("a server's url, host and port name its port while it listens", async () => {
  const server = createServer();
  const { url } = server;
  const { port } = await server.listen();
  expect({ ...server }).toEqual({ host: '127.0.0.1', port, url: `redis://127.0.0.1:${port}` });
  expect(await client(server.url).ping()).toBe('PONG');
  await server.close();
  expect(server.url).toBe(url);
});

describe('connectServer', () => {
  test('controls a stand-alone server, even a stopped one that nothing else keeps alive', async () => {
    const folder = scratchFolder();
    const { port, ask, connection } = await startBin(folder, '--save', '');
    const url = `redis://localhost:${port}`;
    await using remote = await connectServer(url);
    await remote.seed({ session: { $value: 'open', $ttl: 60 }, kept: 1 });
    await remote.call('SAVE');
    await remote.clock.advance(60_000);
    expect(await ask('KEYS *')).toBe('["kept"]');
    connection.close();

    await remote.reset();
    await remote.load(join(folder, 'dump.rdb'));
    await remote.stop();
    await remote.disconnect();
    await expect(remote.start()).rejects.toThrow(`the connection to ${url} has closed`);
    await expect(once(connect(port, '127.0.0.1'), 'connect')).rejects.toThrow('ECONNREFUSED');
    await (await control(url)).start();
    expect(await client(url).get('kept')).toBe('1');
  });

  test('reaches a Unix socket', async () => {
    const folder = scratchFolder();
    await runBin(folder, '--save', '', '--port', '0', '--unixsocket', 's').hasSpoken;
    expect(await (await control(`unix://${folder}/s`)).call('PING')).toBe('PONG');
  });

  test.each([Float32Array, Float64Array, Int16Array])('seeds a vector whole from a %o', async (List) => {
    const server = await listening();
    const remote = await control(server.url);
    await remote.seed({ v: { $vectorSet: { a: List.of(9, 1, -2, 300).subarray(1) }, quantization: 'f32' } });
    expect(server.call('VEMB', 'v', 'a')).toEqual(['1', '-2', '300']);
  });

  test('has the shapes of the controls in process', async () => {
    const server = await listening();
    const remote = await control(server.url);
    const redis = client(server.url);
    const keys = { bytes: Buffer.from([255]), ranks: new Map([['é', Infinity]]), doc: { $json: { a: [null, 1.5] } } };
    await remote.seed(keys);
    expect(await remote.dump()).toStrictEqual(server.dump());
    expect(server.dump()).toEqual(keys);

    const snapshot = await remote.snapshot();
    await redis.flushall();
    await remote.restore(snapshot);
    expect(await remote.call('DBSIZE')).toBe(3);

    const log = await remote.record();
    const undo = await remote.fail({ key: /^a$/i, error: new Error('OOPS no') });
    await expect(redis.get('A')).rejects.toThrow('OOPS no');
    await undo();
    await redis.get('A');
    await eventually(() => expect(log.map(({ args }) => args)).toEqual([['get', 'A']]));

    remote.randomSeed = 7;
    expect(await remote.randomSeed).toBe(7);
    await remote.clock.freeze(new Date(5000));
    expect(await remote.clock.now()).toBe(5000);
    await expect(remote.call('INCR', 'ranks')).rejects.toMatchObject({ name: 'ReplyError' });
    await expect(remote.seed({ bad: new Date() } as never)).rejects.toThrow('cannot seed "bad"');
    await expect(remote.seed({ bad() {} } as never)).rejects.toThrow(TypeError);
    await expect(remote.cluster.masters).rejects.toThrow('is not a cluster yet');
  });

  test('has the history, stubs, hits and hang()', async () => {
    const server = await listening();
    const remote = await control(server.url);
    const redis = client(server.url);
    await expect(remote.stub({ command: 'GET' }, (() => 1) as never)).rejects.toThrow('pass the reply itself');
    const stub = await remote.stub({ command: 'GET' }, 'stubbed');
    expect([await redis.get('k'), await stub.hits]).toEqual(['stubbed', 1]);
    await stub();
    await remote.hang();
    const count = redis.incr('n');
    await (await control(server.url)).seed({ n: 5 });
    await remote.start();
    expect(await count).toBe(6);
    expect(await remote.history()).toStrictEqual(server.history());
  });

  test('the stand-alone server logs with REDIS_DOUBLE_LOG', async () => {
    vi.stubEnv('REDIS_DOUBLE_LOG', '1');
    const starting = startBin(scratchFolder(), '--save', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    const server = await starting;
    await server.ask('SET k v');
    await eventually(() => expect(server.output.stderr).toContain(`:${server.port} client 1 db 0] SET k v -> "OK"\n`));
  });

  test('answers while the server is faulted, paused or asleep, and is none of its clients', async () => {
    const server = await listening();
    const remote = await control(server.url);
    expect(server.call('CLIENT', 'LIST')).toBe('');
    server.fail();
    server.delay({ ms: 1e6 });
    server.call('CLIENT', 'PAUSE', 1e6);
    await remote.dropConnections();
    await (await control(server.url)).reset();
    server.call('DEBUG', 'SLEEP', 1000);
    await (await control(server.url)).reset();
    expect(await client(server.url).ping()).toBe('PONG');
    await server.close();
    await expect(remote.dump()).rejects.toThrow('has closed');
  });

  test('needs a user who may run DEBUG', async () => {
    const server = await listening({ config: { requirepass: 'p@ss' } });
    server.call('ACL', 'SETUSER', 'app', 'on', '>secret', '~*', '+@all', '-@admin');
    server.call('ACL', 'SETUSER', 'tester', 'on', '>secret', '+@dangerous');
    const as = (credentials: string) => control(server.url.replace('//', `//${credentials}@`));
    await expect(control(server.url)).rejects.toThrow('NOAUTH');
    await expect(as(':wrong')).rejects.toThrow(/^redis-double: cannot control redis:\/\/127.0.0.1:\d+: WRONGPASS/);
    await expect(as('app:secret')).rejects.toThrow('NOPERM');
    expect(await (await as(':p%40ss')).dump()).toEqual({});
    const tester = await as('tester:secret');
    expect(await tester.dump()).toEqual({});
    server.call('ACL', 'DELUSER', 'tester');
    await expect(tester.dump()).rejects.toThrow('NOPERM');
  });

  test('refuses what is not a listening server of ours on loopback', async () => {
    await expect(connectServer(createServer().url)).rejects.toThrow('takes the loopback address of a server that');
    const canary = await startCanary();
    await expect(connectServer(canary.port)).rejects.toThrow('what listens there is not redis-double');
    await canary.close();
    await expect(connectServer(canary.port)).rejects.toThrow('connection refused');
  });

  test('a broken greeting or frame closes that connection alone', async () => {
    const server = await listening();
    const greeting = `redis-double-link ${Buffer.from('{"version":1}').toString('base64')}\r\n`;
    for (const [first, second] of [['redis-double-link ?\r\n'], [greeting, 'these are no lengths']]) {
      const socket = connect(server.port, '127.0.0.1').on('error', () => {});
      socket.once('data', () => second && socket.write(second)).write(first);
      await new Promise((resolve) => socket.on('close', resolve));
    }
    expect(await (await control(server.url)).call('PING')).toBe('PONG');
  });
});
