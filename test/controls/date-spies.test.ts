import { afterEach, describe, expect, test, vi } from 'vitest';
import { createServer, resetAll } from '../../src';
import { LIBRARIES } from '../support/clients';

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

test('commands that need no time leave Date.now alone, whatever else has a TTL', () => {
  const server = createServer();
  server.call('SET', 'other', 'v', 'EX', 100);
  const log = server.record();
  const spy = vi.spyOn(Date, 'now');
  const commands = `SET k v; GET k; INCR n; DEL k; HSET h f v; HGETALL h; HDEL h f; RPUSH l a b; BLPOP l 0; SADD s a
    ZADD z 1 a; BZPOPMIN z 0; XADD x 1-1 f v; XREAD STREAMS x 0; TTL n; PUBLISH c m; PING; INFO; HELLO; CLIENT LIST
    MULTI; GET n; EXEC; EVAL return(redis.call('GET','n')) 0; FLUSHALL`.split(/\s*[;\n]\s*/);
  const askers = commands.filter((command) => {
    spy.mockClear();
    server.call(...command.split(' '));
    return spy.mock.calls.length > 0;
  });
  expect(askers).toEqual([]);
  expect(log.length).toBeGreaterThan(commands.length);
  spy.mockClear();
  createServer();
  resetAll();
  expect(spy).not.toHaveBeenCalled();
});

describe.each(LIBRARIES)('through %s', (_, connect) => {
  test('a command that needs the time asks once', async () => {
    const redis = await connect(createServer({ config: { 'notify-keyspace-events': 'Ex' } }));
    vi.spyOn(Date, 'now').mockReturnValueOnce(4e12).mockReturnValueOnce(7);
    await redis.call('SET', 'plain', 'v');
    await redis.call('SET', 'k', 'v', 'PX', '100000');
    await redis.call('GET', 'plain');
    expect(Date.now()).toBe(7);
    expect(await redis.call('PEXPIRETIME', 'k')).toBe(4e12 + 100_000);
  });
});

test.each([
  [['GET', 'k'], null],
  [['HLEN', 'h'], 1],
  [['DBSIZE'], 1],
  [['KEYS', '*'], ['h']],
  [['EVAL', "return redis.call('HLEN', 'h')", 0], 1],
])('a spy that moves the time expires what %j sees', (command, reply) => {
  const spy = vi.spyOn(Date, 'now').mockReturnValue(1000);
  const server = createServer();
  server.seed({ k: { $value: 'v', $ttl: 1 }, h: { kept: 'v', gone: { $value: 'v', $ttl: 1 } } });
  spy.mockReturnValue(2000);
  expect(server.call(...command)).toEqual(reply);
});

test('a watched key that expires under a spy aborts the transaction', () => {
  const spy = vi.spyOn(Date, 'now').mockReturnValue(1000);
  const server = createServer();
  for (const command of ['SET k v PX 5', 'WATCH k', 'MULTI', 'PING']) server.call(...command.split(' '));
  spy.mockReturnValue(2000);
  expect(server.call('EXEC')).toBeNull();
});

test.each([
  ['Date is spied on', () => vi.spyOn(globalThis, 'Date')],
  ...[undefined, NaN, '5', new Date(5)].map((value): [string, () => unknown] => [
    `Date.now gives ${typeof value}`,
    () => vi.spyOn(Date, 'now').mockReturnValue(value as number),
  ]),
])('the time is real when %s', (_, spy) => {
  const before = Date.now();
  spy();
  const server = createServer();
  server.call('SET', 'k', 'v', 'EX', 100);
  const deadline = server.call('PEXPIRETIME', 'k') as number;
  vi.restoreAllMocks();
  expect(deadline).toBeGreaterThanOrEqual(before + 100_000);
  expect(deadline).toBeLessThanOrEqual(Date.now() + 100_000);
});

test('blocking without a timeout leaves Date.now alone', async () => {
  const server = createServer();
  const [worker, producer] = [await LIBRARIES[0][1](server), await LIBRARIES[0][1](server)];
  vi.spyOn(Date, 'now').mockReturnValueOnce(7);
  const job = worker.call('BLPOP', 'jobs', '0');
  expect(await producer.call('INFO', 'clients')).toContain('blocked_clients:1');
  await producer.call('RPUSH', 'jobs', 'one');
  expect([await job, Date.now()]).toEqual([['jobs', 'one'], 7]);
});

test('idle times follow fake timers, beneath a spy too', () => {
  vi.useFakeTimers({ now: 1_000_000 });
  const spy = vi.spyOn(Date, 'now');
  const server = createServer();
  server.call('SET', 'k', 'v');
  vi.advanceTimersByTime(60_000);
  expect(server.call('OBJECT', 'IDLETIME', 'k')).toBe(60);
  expect(spy).not.toHaveBeenCalled();
});
