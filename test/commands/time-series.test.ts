import { expect, test } from 'vitest';
import { performerFor } from '../../src/controls/operations';
import { localHolder } from '../../src/controls/scope';
import { createServer } from '../../src/index';
import { Endpoint } from '../../src/network/endpoint';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';

test.each([['DEL', 'b'], ['SET', 'b', 'text'], ['FLUSHALL']])(
  'once %s has removed the last series, no write is listened to',
  (...removal) => {
    const endpoint = new Endpoint({ host: 'localhost', port: 6379 }, REDIS_8_0);
    const perform = performerFor(endpoint, 'redis://localhost:6379', localHolder);
    const isHeardAfter = (...args) => (perform('call', args), endpoint.server.writes.isHeard);
    expect(isHeardAfter('TS.QUERYINDEX', 'room=hall')).toBe(true);
    expect(isHeardAfter('FLUSHALL')).toBe(false);
    expect(isHeardAfter('RPUSH', 'list', 'x')).toBe(false);
    expect(isHeardAfter('TS.CREATE', 'a')).toBe(true);
    expect(isHeardAfter('RENAME', 'a', 'b')).toBe(true);
    expect(isHeardAfter(...removal)).toBe(false);
  },
);

test('a series is followed however it comes to a server that has none', () => {
  const server = createServer();
  server.call('TS.CREATE', 'oven', 'LABELS', 'room', 'hall');
  const [snapshot, dump] = [server.snapshot(), server.dump()];
  const ways = [
    () => server.restore(snapshot),
    () => server.seed(dump),
    () =>
      server.call(
        'EVAL',
        "redis.call('TS.CREATE', 'oven', 'LABELS', 'room', 'hall') local p = redis.call('DUMP', 'oven') redis.call('DEL', 'oven') redis.call('RESTORE', 'oven', 0, p)",
        0,
      ),
  ];
  for (const bring of ways) {
    server.call('FLUSHALL');
    expect(server.call('TS.QUERYINDEX', 'room=hall')).toEqual([]);
    bring();
    expect(server.call('TS.MGET', 'FILTER', 'room=hall')).toEqual([['oven', [], []]]);
    server.call('RENAME', 'oven', 'stove');
    expect(server.call('TS.MGET', 'FILTER', 'room=hall')).toEqual([['stove', [], []]]);
  }
});

test('a replica finds the series that its master gains and loses', () => {
  const master = createServer({ cluster: { replicas: 1 } }).cluster.masterOf('b');
  const found = () => master.replicas[0].call('TS.QUERYINDEX', 'room=hall');
  expect(found()).toEqual([]);
  for (const key of ['{b}1', '{b}2']) {
    master.call('TS.CREATE', key, 'LABELS', 'room', 'hall');
    expect(found()).toEqual([key]);
    master.call('DEL', key);
    expect(found()).toEqual([]);
  }
});
