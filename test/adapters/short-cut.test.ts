import { inspect } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isChecked } from '../../adapters/packages';
import { MemorySocket } from '../../adapters/socket';
import { createServer, passthrough } from '../../src';
import { CLIENTS, connect, load } from './clients';

const key = fc.constantFrom('a', 'é', Buffer.from([0xff]));
const value = fc.oneof(fc.string({ unit: 'binary', maxLength: 4 }), fc.uint8Array({ maxLength: 4 }).map(Buffer.from));
const integer = fc.oneof(fc.integer(), fc.bigInt({ min: -(2n ** 54n), max: 2n ** 54n })).map(String);
const SCRIPTS = [
  '{ok = ARGV[1]}',
  '{{ok = "1\\r" .. ARGV[1]}, {err = "E"}}',
  '{verbatim_string = {format = "txt", string = ARGV[1]}}',
  '{map = {[1] = {set = {a = true}}}}',
  '{{double = -0}, {double = 1e300}, {big_number = "12"}}',
  'true',
].map((value) => `redis.setresp(3) return ${value}`);
const command = fc.oneof(
  fc.tuple(fc.constantFrom('set', 'append', 'sadd', 'rpush'), key, value),
  fc.tuple(fc.constantFrom('get', 'del', 'type', 'smembers', 'hgetall', 'zpopmin', 'lpop'), key),
  fc.tuple(fc.constant('hset'), key, value, value),
  fc.tuple(fc.constant('incrby'), key, integer),
  fc.tuple(fc.constant('zincrby'), key, fc.double({ noNaN: true }), value),
  fc.tuple(fc.constant('zrange'), key, fc.constant([0, -1, 'WITHSCORES'])),
  fc.tuple(fc.constant('hset'), key, fc.constantFrom('__proto__', 'constructor', '1'), value),
  fc.tuple(fc.constant('xadd'), key, fc.nat().map(String), value, value),
  fc.tuple(fc.constant('xread'), fc.constant('STREAMS'), key, fc.constant('0')),
  fc.tuple(fc.constant('eval'), fc.constantFrom(...SCRIPTS), fc.constant(0), value),
  fc.tuple(fc.constant('mget'), fc.array(key, { minLength: 1 })),
);

describe.each([
  ['ioredis5', {}],
  ['ioredis5', { stringNumbers: true }],
  ['iovalkey', {}],
  ['ioredis', {}],
  ['ioredis', { protocol: 2 }],
  ['ioredis', { replyMapping: 'resp3' }],
])('%s with %j', (name, options) => {
  const Redis = load(name);

  test('gives the same results by the short cut as through RESP', async () => {
    const [quick, plain] = [0, 1].map(() => new Redis(createServer().url, options));
    await Promise.all([quick.ping(), plain.ping()]);
    // The client writes RESP to a socket that it does not know, and a second listener keeps the replies in RESP.
    const socket = plain.stream.on('data', () => {});
    plain.stream = { writable: true, write: (chunk: Buffer) => socket.write(chunk) };
    expect(quick.stream).toBeInstanceOf(MemorySocket);

    const batch = fc.array(fc.tuple(command, fc.constantFrom('', 'Buffer')), { minLength: 1 });
    const property = fc.asyncProperty(batch, fc.constantFrom('pipeline', 'multi'), async (commands, mode) => {
      const calls = commands.map(([[name, ...args], suffix]) => [name + suffix, ...args]);
      expect(await quick[mode](calls).exec()).toStrictEqual(await plain[mode](calls).exec());
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('keeps a pipeline’s length', () => {
    const redis = new Redis({ lazyConnect: true });
    expect([redis.pipeline().get('a').get('b').length, redis.pipeline().length]).toEqual([2, 0]);
  });
});

// Unlike toStrictEqual, this is not misled by a field named `constructor`. An error's stack is left out.
const spelled = (results) =>
  inspect(
    results.map((result) => result.reason?.message ?? result),
    { depth: null, maxArrayLength: null, maxStringLength: null },
  ).replaceAll(/^ +at .*\n/gm, '');

describe.each([
  ['redis5', 2],
  ['redis5', 3],
  ['redis', 2],
  ['redis', 3],
])('%s in RESP%i', (name, RESP) => {
  test('gives the same results by the short cut as over TCP', async () => {
    const { createClient, RESP_TYPES } = load(name);
    const overTcp = createServer();
    const listening = await overTcp.listen();
    const undo = passthrough(`127.0.0.1:${listening.port}`);
    const urls = [createServer().url, `redis://127.0.0.1:${listening.port}`];
    const clients = await Promise.all(urls.map((url) => createClient({ url, RESP }).connect()));

    const mapping = fc.constantFrom(undefined, { [RESP_TYPES.BLOB_STRING]: Buffer }, { [RESP_TYPES.MAP]: Map });
    const property = fc.asyncProperty(fc.array(fc.tuple(command, mapping), { minLength: 1 }), async (commands) => {
      const [quick, plain] = await Promise.all(
        clients.map((client) =>
          Promise.allSettled(
            commands.map(([args, typeMapping]) =>
              client.sendCommand(
                args.flat().map((arg) => (Buffer.isBuffer(arg) ? arg : String(arg))),
                { typeMapping },
              ),
            ),
          ),
        ),
      );
      expect(spelled(quick)).toBe(spelled(plain));
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
    for (const client of clients) client.destroy();
    undo();
    await overTcp.close();
  });
});

test.each(CLIENTS)('%s is held to proto-max-bulk-len', async (name) => {
  const server = createServer({ config: { 'proto-max-bulk-len': '1mb' } });
  const { send } = await connect(name, server.url);
  expect(await send('SET', 'fits', 'x'.repeat(2 ** 20))).toBe('OK');
  await expect(send('SET', 'long', 'x'.repeat(2 ** 20 + 1))).rejects.toThrow('Protocol error: invalid bulk length');
  expect(server.call('KEYS', '*')).toEqual(['fits']);
});

test.each(CLIENTS)('%s may send only a short command before it has logged in', async (name) => {
  const server = createServer();
  const { send } = await connect(name, server.url);
  server.call('CONFIG', 'SET', 'requirepass', 'secret');
  await send('RESET');
  await expect(send('DEL', ...'abcdefghij')).rejects.toThrow('Protocol error: unauthenticated multibulk length');
});

test.each(['redis5', 'redis'])(
  '%s refuses an argument of the wrong type, and sends the rest in order',
  async (name) => {
    const { send } = await connect(name, createServer().url);
    const replies = [send('SET', 'key', 'a'), send('SET', 'key', 1 as never), send('APPEND', 'key', 'b')];
    await expect(replies[1]).rejects.toThrow(TypeError);
    expect([await replies[0], await replies[2]]).toEqual(['OK', 2]);
  },
);

test('a version that was not checked speaks RESP', () => {
  const versions = ['4.28.5', '5.11.1', '5.99.0', '6.2.0'];
  const known = versions.filter((version) => isChecked({ name: 'ioredis', version }));
  expect(known).toEqual(['5.11.1', '6.2.0']);
});
