import { describe, expect, onTestFinished, test } from 'vitest';
import { createServer, getServer } from '../../src';
import { ioredis, nodeRedis } from '../support/clients';

async function opened(client, close = 'disconnect') {
  onTestFinished(() => client[close]());
  await client.on('error', () => {}).connect();
  return client;
}

const plain = ({ host, port }) => opened(new ioredis.Redis({ host, port, lazyConnect: true, protocol: 2 }));

function shardOfB(replicas = 1) {
  const server = createServer({ cluster: { replicas }, randomSeed: 1 });
  const master = server.cluster.masterOf('b');
  const [replica] = master.replicas;
  replica.call('READONLY');
  return { server, master, replica };
}

const READERS = {
  ioredis: ({ host, port }) =>
    opened(new ioredis.Cluster([{ host, port }], { lazyConnect: true, scaleReads: 'slave' })),
  'node-redis': ({ url }) => opened(nodeRedis.createCluster({ rootNodes: [{ url }], useReplicas: true }), 'destroy'),
};

describe.each(Object.entries(READERS))('%s', (_, connect) => {
  test('reads old data from a replica that lags, until it catches up', async () => {
    const { server, replica } = shardOfB();
    const redis = await connect(server);
    const reads = async () => new Set(await Promise.all(Array.from({ length: 4 }, () => redis.get('b'))));
    await redis.set('b', 'old');
    expect(await reads()).toEqual(new Set(['old']));
    replica.lag();
    await redis.set('b', 'new');
    expect(await reads()).toContain('old');
    replica.catchUp();
    expect(await reads()).toEqual(new Set(['new']));
  });
});

test.each([
  [{ masters: 1 }, 1, 0],
  [{ masters: 5, replicas: 2 }, 5, 10],
  [{}, 3, 0],
])('%o has %i masters and %i replicas, which hold what was there', (cluster, masters, replicas) => {
  const address = `shape-${masters}:7000`;
  getServer(address).seed({ a: '1', b: '2', c: '3' });
  const server = getServer(address, { cluster });
  expect([server.cluster.masters.length, server.cluster.replicas.length]).toEqual([masters, replicas]);
  expect(server.dump()).toEqual({ a: '1', b: '2', c: '3' });
  for (const master of server.cluster.masters)
    for (const replica of master.replicas) expect(replica.call('DBSIZE')).toBe(master.call('DBSIZE'));
  expect(getServer(address, { cluster: true })).toBe(server);
  expect(() => getServer(address, { cluster: { masters: 4 } })).toThrow(/is a cluster of .* already/);
});

test.each([{ masters: 0 }, { masters: 101 }, { masters: '3' }, { replicas: 0.5 }, { replica: 1 }, 3])(
  'the shape %o is refused',
  (cluster: any) => expect(() => createServer({ cluster })).toThrow(/^redis-double: .*(masters|replicas)/),
);

test('a lagging replica has a copy, whose keys still expire, and a reset ends the lag', () => {
  const { server, master, replica } = shardOfB();
  server.seed({ b: ['x'], '{b}short': { $value: 'v', $ttl: 10 } });
  replica.lag();
  master.call('RPUSH', 'b', 'y');
  master.call('PERSIST', '{b}short');
  server.clock.advance(11_000);
  expect([replica.call('LRANGE', 'b', 0, -1), replica.call('GET', '{b}short')]).toEqual([['x'], null]);
  expect(master.call('INFO', 'replication')).toContain('lag=11');
  master.call('CONFIG', 'SET', 'min-replicas-to-write', 1);
  expect(() => master.call('SET', '{b}k', 1)).toThrow(/^NOREPLICAS/);
  server.reset();
  master.call('SET', 'b', 'next');
  expect(replica.call('DBSIZE')).toBe(1);
});

test('WAIT, blocked readers, caches and shard channels hear from a replica when it catches up', async () => {
  const { master, replica } = shardOfB();
  const [writer, idle, reader, listener] = await Promise.all([master, master, replica, replica].map(plain));
  const heard: string[] = [];
  listener.on('smessage', (_, message) => heard.push(message)).on('message', (_, keys) => heard.push(`${keys}`));
  await reader.readonly();
  await reader.client('TRACKING', 'ON', 'REDIRECT', await listener.client('ID'));
  await Promise.all([listener.subscribe('__redis__:invalidate'), listener.ssubscribe('b'), reader.get('{b}cached')]);
  const read = reader.xread('BLOCK', 0, 'STREAMS', 'b', '$');
  await expect.poll(() => replica.call('INFO', 'clients')).toContain('blocked_clients:1');

  replica.lag();
  await writer.pipeline().set('{b}cached', 1).xadd('b', '1-1', 'f', 'v').exec();
  await writer.spublish('b', 'news');
  expect([await writer.wait(1, 1), await idle.wait(1, 0), heard]).toEqual([0, 1, []]);
  const waited = writer.wait(1, 0);
  await expect.poll(() => master.call('INFO', 'clients')).toContain('blocked_clients:1');
  replica.catchUp();
  expect([await waited, await read]).toEqual([1, [['b', [['1-1', ['f', 'v']]]]]]);
  await expect.poll(() => heard.sort()).toEqual(['news', '{b}cached']);
});

test('a failover takes the replica that has the most, and loses what that one lacks', () => {
  const { server, master, replica } = shardOfB(2);
  master.call('SET', 'b', 1);
  replica.lag();
  master.call('SET', 'b', 2);
  master.replicas[1].lag();
  master.call('SET', 'b', 3);
  server.cluster.failover(master);
  expect(server.cluster.masterOf('b').port).toBe(master.replicas[1].port);
  master.call('READONLY');
  expect([server.call('GET', 'b'), master.call('GET', 'b'), replica.call('GET', 'b')]).toEqual(['2', '2', '1']);
  expect(() => master.replicas[1].lag()).toThrow('is not a replica now');
});

test('a read from a replica evicts nothing', () => {
  const { server, master, replica } = shardOfB();
  server.seed({ b: 'kept' });
  replica.call('CONFIG', 'SET', 'maxmemory', 1, 'maxmemory-policy', 'allkeys-lru');
  expect([replica.call('GET', 'b'), master.call('GET', 'b')]).toEqual(['kept', 'kept']);
});

test('CLUSTER FAILOVER waits for a lagging replica', () => {
  const { server, master, replica } = shardOfB();
  replica.lag();
  master.call('SET', 'b', 'kept');
  replica.call('CLUSTER', 'FAILOVER');
  expect(server.cluster.masterOf('b').port).toBe(master.port);
  replica.catchUp();
  expect([server.cluster.masterOf('b').port, server.call('GET', 'b')]).toEqual([replica.port, 'kept']);
});

test("a sentinel's replica lags too", () => {
  const server = createServer({ sentinel: 'main' });
  server.seed({ k: 'old' });
  server.sentinel.replicas[0].lag();
  server.seed({ k: 'lost' });
  server.sentinel.failover();
  expect(server.dump()).toEqual({ k: 'old' });
});
