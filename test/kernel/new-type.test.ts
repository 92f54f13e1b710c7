import { expect, test, vi } from 'vitest';
import { performerFor } from '../../src/controls/operations';
import { localHolder } from '../../src/controls/scope';
import { encodeContents } from '../../src/features/persistence/contents';
import { Client } from '../../src/kernel/client';
import { Endpoint } from '../../src/network/endpoint';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';
import tally from './tally';

const heavy = { name: 'tally', owns: /^(tally[.-]|\$tally$)/, load: () => tally };

function start() {
  const load = vi.fn(heavy.load);
  const profile = { ...REDIS_8_0, modules: [...REDIS_8_0.modules, { ...heavy, load }] };
  const endpoint = new Endpoint({ host: 'localhost', port: 6379 }, profile);
  const perform = performerFor(endpoint, 'redis://localhost:6379', localHolder);
  return { server: endpoint.server, perform, load, call: (...args) => perform('call', args) };
}

test('it loads when one of its names is first met', () => {
  const { call, load } = start();
  call('SET', 'text', 'x');
  expect(load).not.toHaveBeenCalled();
  expect([call('TALLY.ADD', 'n'), call('TALLY.ADD', 'n'), call('TYPE', 'n')]).toEqual([1, 2, 'tally-dbl']);
  expect(() => call('TALLY.ADD', 'text')).toThrow(/^WRONGTYPE/);
});

test('it works with seed, dump, snapshots, Lua, COPY, DUMP and the data file', () => {
  const { server, perform, call } = start();
  perform('seed', { n: { $tally: 4 } }, {});
  const snapshot = perform('snapshot');
  call('TALLY.ADD', 'n');
  perform('restore', snapshot);
  call('COPY', 'n', 'copy');
  call('EVAL', "redis.call('TALLY.ADD', 'n') return redis.call('RESTORE', 'restored', 0, redis.call('DUMP', 'n'))", 0);

  const other = start();
  other.perform('load', Buffer.concat(encodeContents([server])));
  expect(other.perform('dump', {})).toEqual({ n: { $tally: 5 }, copy: { $tally: 4 }, restored: { $tally: 5 } });
});

test('its writes break a WATCH and are announced, and ACLs cover it', () => {
  const { server, call } = start();
  const heard: any[] = [];
  const listener = new Client(server, { send: (frame: any) => heard.push(frame.items), proceed() {}, close() {} });
  server.turn(() => server.dispatch(listener, ['SUBSCRIBE', '__keyspace@0__:n']));
  call('CONFIG', 'SET', 'notify-keyspace-events', 'Kd');
  call('WATCH', 'n');
  call('TALLY.ADD', 'n');
  call('MULTI');
  expect(call('EXEC')).toBeNull();
  expect(heard).toEqual([['message', '__keyspace@0__:n', 'tally.add']]);

  call('ACL', 'SETUSER', 'reader', '+@read', '~*');
  expect(call('ACL', 'DRYRUN', 'reader', 'TALLY.ADD', 'n')).toMatch(/no permissions to run the 'tally.add'/);
});
