// What a comparison with a real server cannot show of Redis 6.2 to 7.4.
import { expect, test } from 'vitest';
import { WireConnection } from '../../compat-suite/harness/wire';
import { createServer, getServer } from '../../src';

test('a seed that the version cannot hold is refused by name', () => {
  using recent = createServer();
  recent.call('HSETEX', 'session', 'EX', 100, 'FIELDS', 1, 'token', 'x');
  using old = createServer({ emulate: 'redis-7.2' });
  expect(() => old.seed(recent.dump())).toThrow(/session.*needs Redis 7.4/);
});

test('so is a snapshot', () => {
  using recent = createServer();
  recent.call('HSETEX', 'session', 'EX', 100, 'FIELDS', 1, 'token', 'x');
  using old = createServer({ emulate: 'redis-7.2' });
  old.seed({ kept: 'yes' });
  expect(() => old.restore(recent.snapshot())).toThrow(/session.*needs Redis 7.4/);
  recent.call('FLUSHALL');
  recent.call('JSON.SET', 'doc', '$', '1');
  expect(() => old.restore(recent.snapshot())).toThrow(/doc.*ReJSON/);
  expect(old.dump()).toEqual({ kept: 'yes' });
});

test('a setting must be one that the version has', () => {
  const config = { 'set-max-listpack-entries': 8 };
  expect(() => createServer({ emulate: 'redis-7.0', config })).toThrow('no such setting in redis-7.0');
  using server = createServer({ config });
  expect(() => getServer(server.url, { emulate: 'redis-7.0' })).toThrow('no such setting in redis-7.0');
});

test('Lua follows a change of version', () => {
  using server = createServer();
  const script = 'return redis.REDIS_VERSION or "none"';
  expect(server.call('EVAL', script, 0)).toBe('8.0.2');
  getServer(server.url, { emulate: 'redis-6.2' });
  expect(server.call('EVAL', script, 0)).toBe('none');
});

test('Redis 6.2 hides passwords in the slow log', () => {
  using server = createServer({ emulate: 'redis-6.2', config: { 'slowlog-log-slower-than': 0 } });
  server.call('ACL', 'SETUSER', 'ann', '>hunter2');
  server.call('CONFIG', 'SET', 'masterauth', 'hunter2');
  const log = JSON.stringify(server.call('SLOWLOG', 'GET'));
  expect(log).toContain('masterauth');
  expect(log).not.toContain('hunter2');
});

test.each(['redis-7.0', 'redis-6.2'])('%s answers a script that returns a table inside itself', async (emulate) => {
  await using server = createServer({ emulate });
  const connection = await WireConnection.open((await server.listen()).port);
  const replies = await connection.pipeline([['EVAL', 'local a = {} a[1] = a return a', '0'], ['PING']]);
  expect(replies[1]).toEqual({ type: '+', text: 'PONG' });
});
