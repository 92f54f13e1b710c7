// What a comparison with a real server cannot show of Redis 8.2 to 8.8.
import { describe, expect, onTestFinished, test } from 'vitest';
import Redis from '../../adapters/ioredis';
import { configure, createServer, getServer } from '../../src';
import { defaults } from '../../src/network/options';

const VERSIONS = ['8.0', '8.2', '8.4', '8.6', '8.8'];
const serverOf = (version: string) => createServer({ emulate: `redis-${version}` });

test.each([
  ['8.2', 'XDELEX s IDS 1 1'],
  ['8.2', 'XTRIM s MAXLEN 9 ACKED'],
  ['8.2', 'BITOP ONE d k'],
  ['8.2', 'CONFIG SET notify-keyspace-events o'],
  ['8.4', 'SET k 1 IFEQ 1'],
  ['8.4', 'MSETEX 1 k 1'],
  ['8.4', 'XREADGROUP GROUP g c CLAIM 1 STREAMS s >'],
  ['8.4', 'VRANGE v - +'],
  ['8.6', 'XADD s IDMP p m * a 1'],
  ['8.6', 'HOTKEYS GET'],
  ['8.8', 'INCREX k'],
  ['8.8', 'ARLEN a'],
  ['8.8', 'ZUNION 1 z AGGREGATE COUNT'],
])('%s is the first with %s', (first, line) => {
  const having = VERSIONS.filter((version) => {
    using server = serverOf(version);
    server.call('XGROUP', 'CREATE', 's', 'g', '0', 'MKSTREAM');
    try {
      server.call(...(line.split(' ') as [string]));
      return true;
    } catch {
      return false;
    }
  });
  expect(having).toEqual(VERSIONS.slice(VERSIONS.indexOf(first)));
});

describe('as the clock moves', () => {
  test('a blocked reader claims an entry once it has been idle for long enough', async () => {
    using server = serverOf('8.4');
    server.clock.freeze();
    server.seed({
      s: { $stream: { 1: { a: 1 } }, $groups: { g: { lastId: '1', consumers: { amy: { pending: { 1: {} } } } } } },
    });
    const redis = new Redis(server.url);
    const reply = redis.call('XREADGROUP', 'GROUP', 'g', 'zoe', 'BLOCK', 0, 'CLAIM', 5000, 'STREAMS', 's', '>');
    await expect.poll(() => server.call('INFO', 'clients')).toContain('blocked_clients:1');
    server.clock.advance(4999);
    expect(server.call('INFO', 'clients')).toContain('blocked_clients:1');
    server.clock.advance(1);
    expect(((await reply) as unknown[]).flat(4)).toEqual(['s', '1-0', 'a', '1', 5000, 1]);
    redis.disconnect();
  });

  test('a stream forgets a message after its duration', () => {
    using server = serverOf('8.6');
    server.clock.freeze();
    const send = () => server.call('XADD', 's', 'IDMP', 'p', 'm', '*', 'a', 1);
    const first = send();
    server.clock.advance(99_999);
    expect(send()).toBe(first);
    server.clock.advance(1);
    expect(send()).not.toBe(first);
  });

  test('allkeys-lrm evicts the key that was changed least lately, however lately it was read', () => {
    using server = serverOf('8.6');
    server.clock.freeze();
    server.call('CONFIG', 'SET', 'maxmemory-policy', 'allkeys-lrm', 'maxmemory', '1gb');
    for (const name of ['old', 'new']) {
      server.call('SET', name, 'x'.repeat(100_000));
      server.clock.advance(10_000);
    }
    server.call('GET', 'old');
    const used = Number(/used_memory:(\d+)/.exec(server.call('INFO', 'memory') as string)![1]);
    server.call('CONFIG', 'SET', 'maxmemory', used - 50_000);
    expect(server.call('KEYS', '*')).toEqual(['new']);
  });
});

describe('what only Redis 8.8 holds', () => {
  const array = { $array: { 0: 'a', '18446744073709551614': 'z' }, $next: 1 };
  const stream = { $stream: { '1-0': { a: '1' } }, $groups: { g: { lastId: '1-0', released: { '1-0': 3 } } } };

  test('is seeded and dumped', () => {
    using server = serverOf('8.8');
    server.seed({ array, stream, list: { $array: ['a', null, 2] } });
    expect(server.call('ARGETRANGE', 'list', 0, 2)).toEqual(['a', null, '2']);
    expect(server.call('XPENDING', 'stream', 'g', '-', '+', 1)).toEqual([['1-0', '', -1, 3]]);
    expect(server.dump()).toEqual({ array, stream, list: { $array: { 0: 'a', 2: '2' } } });
    expect(() => server.seed({ bad: { $array: { x: 1 } } })).toThrow('"x" is not an index');
  });

  test.each([
    [array, /an array, which needs Redis 8\.8.*"k"/],
    [stream, /released by XNACK, which needs Redis 8\.8.*"k"/],
  ])('is refused by name in an older version', (value, cause) => {
    onTestFinished(() => void delete defaults.emulate);
    configure({ emulate: 'redis-8.8' });
    using server = getServer('holds-newer:6379');
    server.seed({ k: value });
    expect(() => configure({ emulate: 'redis-8.6' })).toThrow(cause);
    expect(() => serverOf('8.6').seed({ k: value })).toThrow(/"k"/);
    expect(server.dump()).toEqual({ k: value });
  });
});

test('ARGREP takes linear time, and refuses what it cannot do', () => {
  using server = serverOf('8.8');
  server.call('ARSET', 'a', 0, 'a'.repeat(5000));
  const grep = (expression: string) => server.call('ARGREP', 'a', '-', '+', 'RE', expression);
  expect(grep('^(a+)+b')).toEqual([]);
  expect(grep(`${'('.repeat(1000)}a${')'.repeat(1000)}`)).toEqual([0]);
  expect(() => grep('((a{255}){255}){255}')).toThrow('redis-double does not support this regular expression');
  expect(() => grep('a{~1}')).toThrow('approximate matching');
});
