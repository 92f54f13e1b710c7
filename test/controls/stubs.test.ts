import { describe, expect, onTestFinished, test } from 'vitest';
import { createServer, type StubReply } from '../../src';
import { LIBRARIES, nodeRedis } from '../support/clients';

describe.each(LIBRARIES)('through %s', (_, connect) => {
  const start = async () => {
    const server = createServer();
    return { server, redis: await connect(server) };
  };

  test.each(['redis-6.2', 'redis-8.0'])('in %s, a target and the history can name a subcommand', async (emulate) => {
    const server = createServer({ emulate });
    const redis = await connect(server);
    server.stub({ command: 'Object encoding', key: 'k' }, 'stubbed');
    server.stub({ command: 'CONFIG' }, 'any');
    expect(() => server.stub({ command: 'OBJECT NOPE' }, 1)).toThrow('there is no command');
    expect(await redis.call('OBJECT', 'ENCODING', 'k')).toBe('stubbed');
    expect(await redis.call('OBJECT', 'REFCOUNT', 'k')).toBeNull();
    expect(await redis.call('CONFIG', 'RESETSTAT')).toBe('any');
    expect(server.history().at(-1)?.command).toBe('CONFIG RESETSTAT');
  });

  test('a stub answers its target without running it, until it is undone', async () => {
    const { server, redis } = await start();
    const undo = server.stub({ command: 'INCR', key: 'user:*' }, ([, key]) => key.length);
    expect([await redis.call('INCR', 'user:é'), await redis.call('INCR', 'other')]).toEqual([6, 1]);
    expect(server.call('INCR', 'user:é')).toBe(1);
    undo();
    expect([await redis.call('INCR', 'user:é'), undo.hits]).toEqual([2, 1]);
  });

  test('a function that returns nothing lets the command run, which is no hit', async () => {
    const { server, redis } = await start();
    const stub = server.stub({ command: 'INCRBY', times: 1 }, (args) => (args[2] === '5' ? -1 : undefined));
    const replies = [];
    for (const by of ['1', '5', '5']) replies.push(await redis.call('INCRBY', 'n', by));
    expect([replies, stub.hits]).toEqual([[1, -1, 6], 1]);
  });

  test('it answers within EXEC and within a script', async () => {
    const { server, redis } = await start();
    server.stub({ command: 'GET' }, () => `${server.call('DBSIZE')} keys`);
    server.stub({ command: 'PING' }, { $status: 'FINE' });
    expect(await redis.multi(['SET', 'k', 'v'], ['GET', 'k'])).toEqual(['OK', '1 keys']);
    const script = "return { redis.call('GET', 'k'), redis.call('PING').ok }";
    expect(await redis.call('EVAL', script, '0')).toEqual(['1 keys', 'FINE']);
  });

  test('a stubbed EXEC ends the transaction', async () => {
    const { server, redis } = await start();
    server.stub({ command: 'EXEC', times: 1 }, null);
    await redis.multi(['SET', 'k', 'v']).catch(() => {});
    expect(await redis.call('GET', 'k')).toBeNull();
  });

  test('an error, given or thrown, is an error reply', async () => {
    const { server, redis } = await start();
    const cycle: unknown[] = [];
    cycle.push(cycle);
    const cases: [unknown, string | RegExp][] = [
      [new Error('OOM full'), /^OOM full$/],
      [() => new Error('BUSY\r\n+OK'), /^BUSY {2}\+OK$/],
      [() => JSON.parse('{'), 'JSON'],
      [async () => Promise.reject(new Error('late')), 'cannot be async'],
      [() => cycle, 'contains itself'],
      [() => [undefined], 'use null'],
    ];
    for (const [reply, message] of cases) {
      server.stub({ command: 'GET', times: 1 }, reply as StubReply);
      await expect(redis.call('GET', 'k')).rejects.toThrow(message);
    }
    expect(await redis.call('GET', 'k')).toBeNull();
  });

  test('every fault counts its hits, and keeps the count after a reset', async () => {
    const { server, redis } = await start();
    const faults = [
      server.fail({ command: 'SET', times: 2 }),
      server.delay({ command: 'SET', ms: 1 }),
      server.loseReply({ command: 'DEL', times: 1 }),
      server.fail({ command: 'GET' }),
    ];
    for (let i = 0; i < 3; i++) await redis.call('SET', 'k', 'v').catch(() => {});
    await redis.call('DEL', 'k').catch(() => {});
    server.reset();
    expect(faults.map(({ hits }) => hits)).toEqual([2, 3, 1, 0]);
  });
});

test.each<[StubReply, unknown, unknown]>([
  ['é', 'é', 'é'],
  [Buffer.from('é'), 'é', 'é'],
  [7n, 7, 7],
  [2n ** 70n, `${2n ** 70n}`, 2n ** 70n],
  [1.5, '1.5', 1.5],
  [-Infinity, '-inf', -Infinity],
  [true, 1, true],
  [null, null, null],
  [
    [1, ['a', null]],
    [1, ['a', null]],
    [1, ['a', null]],
  ],
  [new Set(['a']), ['a'], ['a']],
  [new Map([['a', [1]]]), ['a', [1]], { a: [1] }],
  [{ a: { b: 'c' } }, ['a', ['b', 'c']], { a: { b: 'c' } }],
])('the reply %o in each protocol', async (reply, ...expected) => {
  const server = createServer();
  server.stub({ command: 'GET' }, reply);
  for (const RESP of [2, 3] as const) {
    const redis = await nodeRedis.createClient({ url: server.url, RESP }).connect();
    onTestFinished(() => redis.destroy());
    expect(await redis.sendCommand(['GET', 'k'])).toEqual(expected[RESP - 2]);
  }
});

test('a wrong stub throws', () => {
  const server = createServer();
  expect(() => server.stub({ command: 'NOPE' }, 1)).toThrow('no command "NOPE"');
  expect(() => server.stub('GET' as never, 1)).toThrow('stub() takes an object');
  expect(() => server.stub({ command: 'GET' }, undefined as never)).toThrow('use null');
  expect(() => server.stub({ command: 'GET' }, new Date() as never)).toThrow('a Date');
});

test('a typed array is not taken for bytes', () => {
  const server = createServer();
  const floats = Float32Array.of(1, 2) as never;
  expect(() => server.stub({}, floats)).toThrow('a stub cannot reply with a Float32Array');
  expect(() => server.call('SET', 'k', floats)).toThrow('call() takes strings, numbers and Buffers, not Float32Array');
});
