import { deserialize, serialize } from 'node:v8';
import { expect, test } from 'vitest';
import { performerFor } from '../../src/controls/operations';
import { ensureCluster } from '../../src/network/cluster';
import { ownEndpoint } from '../../src/network/registry';

const copy = (value) => deserialize(serialize(value));

/** Performs operations as a caller in another process would, with nothing shared but copies. */
function distant(endpoint) {
  const things: object[] = [];
  const perform: any = performerFor(endpoint, 'redis://distant', {
    hold: (ticket, thing) => Object.assign(ticket, { id: things.push(thing) - 1 }),
    redeem: ({ id }: any) => things[id],
  });
  return (name, ...args) => copy(perform(name, ...copy(args)));
}

test('data, snapshots and the clock', () => {
  const perform = distant(ownEndpoint());
  const keys = { set: new Set(['a']), scores: new Map([['m', 1]]), brief: { $value: 'v', $ttl: 5 } };
  perform('clock.freeze', 1000);
  perform('seed', keys, {});
  const snapshot = perform('snapshot');
  perform('clock.advance', 6000);
  expect(perform('call', ['DBSIZE'])).toBe(2);
  perform('restore', snapshot);
  expect(perform('dump', {})).toEqual(keys);
});

test('a fault, and its undoing', () => {
  const endpoint = ownEndpoint();
  const perform = distant(endpoint);
  const replies: any[] = [];
  const connection = endpoint.accept({ send: (reply: any) => replies.push(reply?.message ?? reply), close() {} })!;
  const ticket = perform('fail', { command: 'GET', key: /^user:/, error: 'LOADING soon' });
  connection.submit([['GET', 'user:1']]);
  perform('undo', ticket);
  connection.submit([['GET', 'user:1']]);
  expect(replies).toEqual(['LOADING soon', null]);
});

test('a cluster and its nodes', () => {
  const endpoint = ownEndpoint();
  ensureCluster([endpoint.address]);
  const perform = distant(endpoint);
  perform('seed', { k: 'v' }, {});
  const before = perform('cluster.masterOf', 'k');
  perform('cluster.moveSlot', 'k');
  expect(() => perform('node.call', before.key, ['GET', 'k'])).toThrow(/^MOVED/);
  expect(perform('node.call', perform('cluster.masterOf', 'k').key, ['GET', 'k'])).toBe('v');
});
