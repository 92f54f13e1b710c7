import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createServer, resetAll, type RedisDouble } from '../../src';
import { ioredis, LIBRARIES } from '../support/clients';

afterEach(() => void vi.useRealTimers());

describe.each(LIBRARIES)('through %s', (_, connect) => {
  test('one clock is behind TTLs, TIME, stream ids and idle times', async () => {
    const server = createServer();
    const redis = await connect(server);
    server.clock.freeze(new Date(2_000_000_000_000));
    await redis.call('SET', 'k', 'v', 'EX', '60');
    server.clock.advance(59_999);
    expect(
      await redis.multi(['OBJECT', 'IDLETIME', 'k'], ['PTTL', 'k'], ['TIME'], ['XADD', 's', '*', 'f', 'v']),
    ).toEqual([59, 1, ['2000000059', '999000'], '2000000059999-0']);
    server.clock.advance(1);
    expect(await redis.call('GET', 'k')).toBeNull();
  });

  test.each(['clock', 'fake timers'])('advancing the %s fires expiry events and timeouts', async (means) => {
    const server = createServer();
    const [redis, subscriber] = [await connect(server), await connect(server)];
    if (means === 'fake timers') vi.useFakeTimers();
    const expired: string[] = [];
    await redis.call('CONFIG', 'SET', 'notify-keyspace-events', 'Ex');
    await subscriber.subscribe('__keyevent@0__:expired', (key) => expired.push(key));
    await redis.multi(
      ['SET', 'late', 'v', 'EX', '200'],
      ['SET', 'soon', 'v', 'EX', '100'],
      ['SET', 'kept', 'v', 'EX', '900'],
    );
    const popped = redis.call('BLPOP', 'jobs', '300');
    await subscriber.call('PING');
    if (means === 'clock') server.clock.advance(300_000);
    else vi.advanceTimersByTime(300_000);
    expect(await popped).toBeNull();
    await subscriber.call('PING');
    expect(expired).toEqual(['soon', 'late']);
  });
});

test('a TTL that nobody watches sets no timer', () => {
  vi.useFakeTimers();
  createServer().call('SET', 'k', 'v', 'EX', 10);
  expect(vi.getTimerCount()).toBe(0);
});

test('an unfrozen clock runs on from where it stood', () => {
  vi.useFakeTimers();
  const { clock } = createServer();
  clock.freeze(1000);
  vi.advanceTimersByTime(500);
  clock.unfreeze();
  vi.advanceTimersByTime(20);
  expect(clock.now()).toBe(1020);
  expect(() => clock.advance(-1)).toThrow(/0 or more/);
});

describe('TIME', () => {
  const microseconds = (server: RedisDouble) => {
    const [seconds, rest] = (server.call('TIME') as string[]).map(Number);
    expect(rest).toBeLessThan(1e6);
    return seconds * 1e6 + rest;
  };

  test.each(['running', 'frozen', 'faked'])('rises with each call on a %s clock', (kind) => {
    const server = createServer();
    if (kind === 'frozen') server.clock.freeze(1_999);
    if (kind === 'faked') vi.useFakeTimers({ now: 1_999 });
    const times = Array.from({ length: 2500 }, (_, i) => {
      if (i === 2000) server.clock.advance(1);
      return microseconds(server);
    });
    expect(times.filter((time, i) => time <= times[i - 1])).toEqual([]);
    if (kind !== 'running') expect(times[0]).toBe(1_999_000);
  });

  test('is exact again after a reset, and when the clock moves', () => {
    vi.useFakeTimers({ now: 5000 });
    const server = createServer();
    expect([microseconds(server), microseconds(server)]).toEqual([5_000_000, 5_000_001]);
    server.reset();
    expect(microseconds(server)).toBe(5_000_000);
    vi.advanceTimersByTime(1);
    expect(microseconds(server)).toBe(5_001_000);
    server.clock.freeze(10);
    expect(microseconds(server)).toBe(10_000);
  });
});

test('MONITOR counts microseconds, and leaves the first TIME exact', async () => {
  const server = createServer();
  const redis = new ioredis.Redis(server.url);
  const monitor = await redis.monitor();
  onTestFinished(() => [redis, monitor].forEach((client) => client.disconnect()));
  await redis.ping();
  server.clock.freeze(5000);
  const times: string[] = [];
  monitor.on('monitor', (time, [name]) => name === 'echo' && times.push(time));
  await Promise.all([redis.echo('a'), redis.echo('b')]);
  await expect.poll(() => times).toEqual(['5.000000', '5.000001']);
  expect(server.call('TIME')).toEqual(['5', '0']);
});

describe.each(LIBRARIES)('a stream reader of %s', (_, connect) => {
  const cases: [string, (server: RedisDouble) => () => void][] = [
    ['advance and resetAll', (server) => (server.clock.advance(60_000), resetAll)],
    ['a reset in the same millisecond', (server) => () => server.reset()],
    ['freezing at one time twice', ({ clock }) => (clock.freeze(1000), () => (resetAll(), clock.freeze(1000)))],
    ['fake timers that end', () => (vi.useFakeTimers({ now: 4e12 }), () => (vi.useRealTimers(), resetAll()))],
    ['fake timers that begin', () => () => (resetAll(), vi.useFakeTimers({ now: 1000 }))],
    [
      'a restore',
      (server) => {
        server.clock.freeze(1000);
        server.call('XADD', 'events', '*', 'n', 0);
        const snapshot = server.snapshot();
        return () => server.restore(snapshot);
      },
    ],
  ];

  test.each(cases)('sees new entries after %s', async (_, begin) => {
    const server = createServer();
    const reader = await connect(server);
    const next = begin(server);
    const seen = server.call('XADD', 'events', '*', 'n', 1) as string;
    await reader.call('XREAD', 'STREAMS', 'events', '0');
    next();
    server.call('XADD', 'events', '*', 'n', 'new');
    expect(JSON.stringify(await reader.call('XREAD', 'STREAMS', 'events', seen))).toContain('new');
  });
});

test('stream ids do not go back with a running clock, but a pinned time gives its own', () => {
  const server = createServer();
  const add = (key: string) => server.call('XADD', key, '*', 'f', 'v') as string;
  server.clock.freeze(4e12);
  expect(add('s')).toBe('4000000000000-0');
  server.reset();
  expect(add('s')).toBe('4000000000000-1');
  expect(parseInt(add('other'))).toBeLessThanOrEqual(Date.now());
  server.reset();
  server.clock.freeze(4e12);
  expect(add('s')).toBe('4000000000000-0');
});
