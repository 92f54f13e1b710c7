import RealRedis from 'ioredis';
import { createClient as createRealClient } from 'redis';
import { describe, expect, test } from 'vitest';
import { createServer, getServer, servers } from '../../src';
import { CLIENTS, connect, load } from '../adapters/clients';

let count = 0;
const place = () => ({ host: `host-${++count}.invalid`, port: 7000 });
const urlOf = ({ host, port }) => `redis://${host}:${port}`;

test('servers() lists each server once, and none that was disposed of', () => {
  const before = servers();
  const made = [getServer('listed:1'), createServer({ cluster: true }), createServer({ sentinel: 'main' })];
  createServer()[Symbol.dispose]();
  expect(servers()).toHaveLength(before.length + 3);
  made.forEach((server, i) => expect(servers()[before.length + i]).toBe(server));
});

test.each([...CLIENTS, 'ioredis4', 'iovalkey'])('getServer takes a client of %s, open or closed', async (name) => {
  const url = urlOf(place());
  const { client } = await connect(name, url);
  const copy = client.duplicate();
  expect(getServer(client)).toBe(getServer(url));
  await client.quit();
  for (const each of [client, copy]) expect(getServer(each)).toBe(getServer(url));
  if (copy.isOpen !== false) await copy.quit();
});

describe.each(['ioredis4', 'ioredis5', 'ioredis', 'iovalkey'])('%s', (name) => {
  const Redis = load(name);
  const lazyConnect = true;

  test('a lazy client, a subclass, a path and a duplicate at another address', () => {
    const other = place();
    const redis = new (class extends Redis {})({ lazyConnect });
    expect(getServer(redis)).toBe(getServer());
    expect(getServer(redis.duplicate(other))).toBe(getServer(urlOf(other)));
    expect(getServer(new Redis({ path: 'redis.sock', lazyConnect })).host).toBe('redis.sock');
  });

  test('a cluster and sentinels', () => {
    const [node, sentinel] = [place(), place()];
    expect(getServer(new Redis.Cluster([urlOf(node)], { lazyConnect }))).toBe(getServer(urlOf(node)));
    for (const name of ['first', 'second'])
      expect(getServer(new Redis({ sentinels: [sentinel], name, lazyConnect })).sentinel.name).toBe(name);
  });
});

describe.each(['redis4', 'redis5', 'redis'])('%s', (name) => {
  const { createClient, createCluster, createClientPool, createSentinel } = load(name);

  test('clients and clusters that have not connected', () => {
    const [first, second, third] = [place(), place(), place()];
    expect(getServer(createClient())).toBe(getServer());
    expect(getServer(createClient({ socket: first }).duplicate({ url: urlOf(second) })).host).toBe(second.host);
    const cluster = createCluster({ rootNodes: [{ url: urlOf(first) }] });
    expect([cluster, cluster.duplicate()].map((each) => getServer(each).host)).toEqual([first.host, first.host]);
    expect(getServer(cluster.duplicate({ rootNodes: [{ socket: third }] })).host).toBe(third.host);
  });

  test('the interface with callbacks, and the one with promises beside it', () => {
    const socket = place();
    const client = createClient({ socket, legacyMode: true });
    expect(getServer(name === 'redis4' ? client.v4 : client.legacy()).host).toBe(socket.host);
  });

  if (name === 'redis4') return;

  test('pools, sentinels, and their views with a type mapping', () => {
    const [node, sentinel] = [place(), place()];
    const client = createClient({ socket: node });
    for (const each of [client, client.createPool(), createClientPool({ url: urlOf(node) })])
      for (const view of [each, each.withTypeMapping({})]) expect(getServer(view).host).toBe(node.host);
    const first = createSentinel({ name: 'first', sentinelRootNodes: [sentinel] });
    for (const view of [first, first.withTypeMapping({})]) expect(getServer(view).sentinel.name).toBe('first');
    if (name === 'redis') expect(getServer(first.duplicate({ name: 'second' })).sentinel.name).toBe('second');
  });
});

test('anything else is refused, and makes no server', () => {
  const before = servers().length;
  const lazyConnect = true;
  const ownSocket = new (load('ioredis'))({ lazyConnect, Connector: class {} });
  for (const other of [new RealRedis({ lazyConnect }), createRealClient(), ownSocket, {}, Promise.resolve(), () => 1])
    expect(() => getServer(other)).toThrow('not a client that redis-double has replaced');
  expect(() => getServer(Promise.resolve())).toThrow('It is a promise');
  for (const other of [true, Symbol()] as any[]) expect(() => getServer(other)).toThrow("an address is 'host:port'");
  expect(servers()).toHaveLength(before);
});

test.each([
  [{ cluster: { masters: 0 } }, /masters must be/],
  [{ cluster: true, sentinel: 'main' }, /cannot be both/],
  [{ sentinel: '' }, /a master's name/],
  [{ sentinel: true }, /a master's name/],
])('the options %j are refused, and make no server', (options: object, message) => {
  const before = servers().length;
  expect(() => createServer(options)).toThrow(message);
  expect(() => getServer(urlOf(place()), options)).toThrow(message);
  expect(servers()).toHaveLength(before);
});

test("a URL may have Valkey's scheme", () => {
  for (const scheme of ['valkey', 'valkeys']) expect(getServer(`${scheme}://cache:6380`)).toBe(getServer('cache:6380'));
});

test("a socket's path may be relative", () => {
  for (const path of ['./redis.sock', '../run/redis.sock'])
    expect(getServer(path)).toBe(getServer(new (load('ioredis'))({ path, lazyConnect: true })));
});
