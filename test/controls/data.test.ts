import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createServer, getServer, resetAll } from '../../src';
import { LIBRARIES } from '../support/clients';

const frozen = () => {
  const server = createServer();
  server.clock.freeze(1_900_000_000_000);
  return server;
};

const EVERY_TYPE = {
  name: 'Tomás',
  bytes: Buffer.from([0xff, 0]),
  'key\udcff': 'with a binary name',
  user: { age: '30', code: { $value: '1234', $ttl: 30 } },
  tagged: { $hash: { $value: 'a field' } },
  queue: ['a', 'b'],
  tags: new Set(['x']),
  scores: new Map([
    ['ann', -Infinity],
    ['bob', 1.5],
  ]),
  session: { $value: ['s'], $ttl: 60 },
  events: {
    $stream: { '1-1': { kind: 'login' }, '2-0': ['b', '1', 'b', '2'] },
    $groups: { mail: { lastId: '1-1' } },
    $lastId: '3-0',
  },
  document: { $json: { list: [1, null] } },
  float: { $jsonText: '{"b":1.0,"1":2}' },
  $db: { 0: { $db: 'a key' }, 3: { other: 'database' } },
};

describe.each(LIBRARIES)('through %s', (_, connect) => {
  test('a client reads what was seeded, and a dump shows what it wrote', async () => {
    const server = frozen();
    const redis = await connect(server);
    server.seed({ count: 7, user: { age: 30 }, session: { $value: 'x', $ttl: 1.5 } });
    expect(await redis.call('INCR', 'count')).toBe(8);
    expect(await redis.call('PTTL', 'session')).toBe(1500);
    await redis.call('ZADD', 'board', '2', 'ann');
    expect(server.dump()).toStrictEqual({
      count: '8',
      user: { age: '30' },
      session: { $value: 'x', $ttl: 2 },
      board: new Map([['ann', 2]]),
    });
  });

  test('a seed wakes a blocked client', async () => {
    const server = createServer();
    const popped = (await connect(server)).call('BLPOP', 'jobs', '0');
    await expect.poll(() => server.call('INFO', 'clients')).toContain('blocked_clients:1');
    server.seed({ jobs: ['a'] });
    expect(await popped).toEqual(['jobs', 'a']);
  });

  test('a snapshot is the same each time that it is restored', async () => {
    const server = frozen();
    const redis = await connect(server);
    server.seed(EVERY_TYPE);
    const sha = await redis.call('SCRIPT', 'LOAD', 'return 1');
    const snapshot = server.snapshot();
    for (let round = 0; round < 2; round++) {
      await redis.multi(['RPUSH', 'queue', 'c'], ['SET', 'extra', '1'], ['XDEL', 'events', '1-1']);
      await redis.call('SCRIPT', 'FLUSH');
      server.clock.advance(3_600_000);
      server.restore(snapshot);
      expect(server.dump()).toEqual(EVERY_TYPE);
      expect(await redis.call('EVALSHA', sha, '0')).toBe(1);
    }
  });

  test('reset clears everything and leaves the client usable', async () => {
    const server = frozen();
    const redis = await connect(server);
    const sha = await redis.call('SCRIPT', 'LOAD', 'return 1');
    await redis.call('CONFIG', 'SET', 'hash-max-listpack-entries', '1');
    server.fail({ command: 'GET' });
    server.delay({ command: 'SET', ms: 60_000 });
    const delayed = redis.call('SET', 'late', 'write');
    await new Promise(setImmediate);
    resetAll();
    await delayed;
    expect(await redis.call('GET', 'late')).toBeNull();
    expect(server.call('SCRIPT', 'EXISTS', sha)).toEqual([0]);
    expect(server.call('CONFIG', 'GET', 'hash-max-listpack-entries')).toEqual(['hash-max-listpack-entries', '512']);
    expect(server.clock.now()).toBeLessThanOrEqual(Date.now());
  });

  test('the record has each command, with those of scripts', async () => {
    const server = createServer();
    const redis = await connect(server);
    const client = await redis.call('CLIENT', 'ID');
    await redis.call('SELECT', '2');
    const log = server.record();
    await redis.call('EVAL', "return redis.call('SET', KEYS[1], 'é')", '1', 'k');
    expect(log).toMatchObject([
      { command: 'EVAL', db: 2, client, fromScript: false },
      { args: ['SET', 'k', 'é'], db: 2, client, fromScript: true },
    ]);
  });

  test('a seed for randomness replays the draws', async () => {
    const draw = async (randomSeed) => {
      const server = createServer({ randomSeed });
      server.seed({ set: new Set(Array.from({ length: 1000 }, (_, i) => i)), a: 1, b: 2, c: 3 });
      return (await connect(server)).multi(['SRANDMEMBER', 'set', '5'], ['SPOP', 'set'], ['RANDOMKEY']);
    };
    expect(await draw(1)).toEqual(await draw(1));
    expect(await draw(1)).not.toEqual(await draw(2));
  });

  test('servers of their own never meet, and one that is disposed of is gone', async () => {
    const [first, second] = [createServer(), createServer()];
    const redis = await connect(first);
    await redis.call('SET', 'k', 'v');
    expect(second.dump()).toEqual({});
    const retry = redis.next('reconnecting');
    first[Symbol.dispose]();
    await retry;
    expect(await redis.next('error')).toMatchObject({ code: 'ECONNREFUSED' });
  });
});

test('a dump gives back the shapes of a seed', () => {
  const server = frozen();
  server.seed(EVERY_TYPE);
  expect(server.dump()).toStrictEqual(EVERY_TYPE);
  expect(server.call('GET', Buffer.from('key\xff', 'latin1'))).toBe('with a binary name');
  expect(server.dump({ db: 3 })).toEqual({ other: 'database' });
});

test('a dump seeds an equal server', () => {
  const [source, target] = [frozen(), frozen()];
  const setUp = [
    'SET brief v PX 1234',
    'PFADD visitors a b',
    'BF.ADD seen a',
    'XADD s 1-1 f v',
    'XADD s 2-1 f v',
    'XGROUP CREATE s g 0',
    'XREADGROUP GROUP g ann STREAMS s >',
    'XDEL s 2-1',
  ];
  for (const line of setUp) source.call(...line.split(' '));
  target.seed(source.dump());
  for (const line of ['PTTL brief', 'PFCOUNT visitors', 'BF.MEXISTS seen a b', 'XINFO STREAM s FULL']) {
    expect(target.call(...line.split(' '))).toEqual(source.call(...line.split(' ')));
  }
});

test('any bytes survive a dump and a seed', () => {
  const bytes = fc.oneof(
    fc.uint8Array({ maxLength: 6 }),
    fc.constantFrom('__proto__', '$value', '$db', '$ttl', '😀', '\ufeff'),
  );
  const property = fc.property(bytes, bytes, bytes, (key, field, value) => {
    const [source, target] = [createServer(), createServer()];
    source.call('HSET', key, field, value);
    target.seed(source.dump());
    expect(target.call('HSTRLEN', key, field)).toBe(Buffer.from(value).length);
    expect(target.call('HEXISTS', key, field)).toBe(1);
    expect(target.dump()).toEqual(source.dump());
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each(
  [
    null,
    undefined,
    NaN,
    () => 1,
    new Date(),
    { nested: { deep: 1 } },
    [['a']],
    new Array(1),
    new Map([['a', 'high']]),
    { $value: 'v', $ttl: -1 },
    { $value: 'v', ttl: 1 },
    { $stream: { x: { f: 1 } } },
    { $jsonText: '{' },
  ].map((bad) => [bad]),
)('a bad seed names the key and writes nothing: %o', (bad) => {
  const server = createServer();
  expect(() => server.seed({ good: 'v', culprit: bad } as any)).toThrow(/cannot seed "culprit"/);
  expect(server.dump()).toEqual({});
});

test('every spelling of an address is one server', () => {
  for (const address of [
    '127.0.0.1:6379',
    '[::1]:6379',
    '::1',
    'LOCALHOST',
    6379,
    'rediss://user:secret@localhost/2',
  ]) {
    expect(getServer(address)).toBe(getServer());
  }
  expect(getServer('cache:6380')).not.toBe(getServer('cache'));
  expect(() => getServer('ftp://user:secret@localhost')).toThrow(/^redis-double: an address is [^@]*$/);
});

test('call gives plain values and throws errors', () => {
  const server = createServer();
  expect(server.call('INCRBY', 'n', 2n ** 60n)).toBe(`${2n ** 60n}`);
  expect(server.call('BLPOP', 'empty', 0)).toBeNull();
  expect(() => server.call('LPUSH', 'n', 'x')).toThrow(/^WRONGTYPE/);
  expect(() => server.call('SET', 'k', undefined as any)).toThrow(/not undefined/);
  expect(() => server.seed({}, { db: 16 })).toThrow(/no database 16/);
  expect(() => createServer({ sead: 1 } as any)).toThrow(/no option "sead"/);
});

test.each([-1, 1.5, NaN, 65536, null])('%o is no address', (address) => {
  expect(() => getServer(address as never)).toThrow(/^redis-double: an address is/);
});

test("addresses are read without the global URL, which may be jsdom's", () => {
  const url = new URL('redis://cache:6380');
  vi.stubGlobal('URL', class {});
  onTestFinished(() => void vi.unstubAllGlobals());
  expect(getServer(url)).toBe(getServer('cache:6380'));
});

test('a $ttl without $value is refused, and never taken for a field', () => {
  const server = frozen();
  expect(() => server.seed({ user: { name: 'Tom', $ttl: 60 } })).toThrow(/"user": \$ttl goes beside \$value/);
  server.call('HSET', 'user', '$ttl', 60);
  expect(server.dump()).toEqual({ user: { $hash: { $ttl: '60' } } });
});

test.each([Buffer.from('REDIS0012 secret'), 0, undefined])('load refuses %o, which is no path', (file) => {
  expect(() => createServer().load(file as never)).toThrow(/^redis-double: load\(\) takes a file's path or URL$/);
});
