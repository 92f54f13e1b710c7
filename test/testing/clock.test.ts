import { afterEach, describe, expect, test, vi } from 'vitest';
import { createServer } from '../../src/index';
import { LIBRARIES } from '../support/clients';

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
