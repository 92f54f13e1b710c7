import { describe, expect, onTestFinished, test } from 'vitest';
import { createServer, getServer } from '../../src';
import { ioredis, nodeRedis } from '../support/clients';

let lastPort = 7000;
const freshAddress = () => ({ host: '127.0.0.1', port: (lastPort += 10) });

async function opened(client, close: string) {
  onTestFinished(() => client[close]());
  await client.on('error', () => {}).connect();
  return client;
}

const CLUSTERS = {
  ioredis: (...nodes) =>
    opened(
      new ioredis.Cluster(
        nodes.map(({ host, port }) => ({ host, port })),
        { lazyConnect: true, retryDelayOnFailover: 1 },
      ),
      'disconnect',
    ),
  'node-redis': (...nodes) =>
    opened(
      nodeRedis.createCluster({ rootNodes: nodes.map(({ host, port }) => ({ socket: { host, port } })) }),
      'destroy',
    ),
};

const SENTINELS = {
  ioredis: ({ host, port }, name) =>
    opened(
      new ioredis.Redis({ sentinels: [{ host, port }], name, lazyConnect: true, retryStrategy: () => 1 }),
      'disconnect',
    ),
  'node-redis': ({ host, port }, name) =>
    opened(nodeRedis.createSentinel({ sentinelRootNodes: [{ host, port }], name }), 'destroy'),
};

describe.each(Object.entries(CLUSTERS))('a cluster through %s', (library, connect) => {
  test('needs no set-up, and spreads what was seeded before over three masters', async () => {
    const address = freshAddress();
    const server = getServer(address.port);
    server.seed({ a: 1, b: 2 });
    const redis = await connect(address);
    await redis.set('c', '3');
    expect(await redis.get('a')).toBe('1');
    expect(server.cluster.masters.map((master) => master.call('SCAN', 0)![1])).toEqual([['b'], ['c'], ['a']]);
    expect(server.dump()).toEqual({ a: '1', b: '2', c: '3' });
    expect(server.call('DBSIZE')).toBe(3);
    expect(() => server.cluster.masters[0].call('GET', 'a')).toThrow(`MOVED 15495 127.0.0.1:${address.port + 2}`);
  });

  test('refuses keys of different slots, unless a hash tag joins them', async () => {
    const redis = await connect(freshAddress());
    await expect(redis.rename('a', 'b')).rejects.toThrow(/^CROSSSLOT/);
    await redis.set('{user}a', '1');
    expect(await redis.rename('{user}a', '{user}b')).toBe('OK');
  });

  test('is shared with the other library, from any of its addresses, with pub/sub across nodes', async () => {
    const nodes = [freshAddress(), freshAddress(), freshAddress(), freshAddress()];
    const redis = await connect(...nodes);
    const other = await CLUSTERS[library === 'ioredis' ? 'node-redis' : 'ioredis'](nodes[3]);
    await other.set('k', 'v');
    expect(await redis.get('k')).toBe('v');
    const heard: string[] = [];
    if (library === 'ioredis') await redis.on('message', (_, message) => heard.push(message)).subscribe('news');
    else await redis.subscribe('news', (message) => heard.push(message));
    for (const master of getServer(nodes[1].port).cluster.masters) master.call('PUBLISH', 'news', 'hello');
    await expect.poll(() => heard).toEqual(['hello', 'hello', 'hello']);
  });

  test('follows a slot that moves, even while blocked on it', async () => {
    const server = createServer({ cluster: true });
    const redis = await connect(server);
    server.seed({ '{b}k': { $value: 'v', $ttl: 100 } });
    const popped = library === 'ioredis' ? redis.blpop('b', 0) : redis.blPop('b', 0).then(Object.values);
    await expect.poll(() => server.cluster.masterOf('b').call('INFO', 'clients')).toContain('blocked_clients:1');
    server.cluster.moveSlot('b', 2);
    server.call('RPUSH', 'b', 'job');
    expect(await popped).toEqual(['b', 'job']);
    expect(await redis.ttl('{b}k')).toBeGreaterThan(90);
    expect(server.cluster.masters[2].slots).toEqual([
      [3300, 3300],
      [10923, 16383],
    ]);
    server.reset();
    expect(await redis.get('{b}k')).toBeNull();
    expect(server.cluster.masters[0].slots).toEqual([[0, 5460]]);
  });

  test('follows a failover, there and back', async () => {
    const server = createServer({ cluster: true });
    const redis = await connect(server);
    const ports = [server.cluster.masterOf('b').port];
    for (const count of [1, 2]) {
      expect(await redis.incr('b')).toBe(count);
      server.cluster.failover(server.cluster.masterOf('b'));
      ports.push(server.cluster.masterOf('b').port);
    }
    expect(await redis.get('b')).toBe('2');
    expect(ports).toEqual([6379, 6382, 6379]);
  });

  test('takes the other controls on every node', async () => {
    const server = createServer({ cluster: true });
    const redis = await connect(server);
    server.seed({ a: { $value: 1, $ttl: 10 }, c: { $value: 1, $ttl: 10 } });
    const snapshot = server.snapshot();
    const log = server.record();
    server.clock.advance(10_000);
    expect([await redis.get('a'), await redis.get('c')]).toEqual([null, null]);
    expect(log.filter(({ command }) => command === 'GET')).toHaveLength(2);
    server.restore(snapshot);
    server.fail({ key: 'a', error: 'ERR injected', times: 1 });
    await expect(redis.get('a')).rejects.toThrow('ERR injected');
    expect(await redis.get('a')).toBe('1');
    expect(() => server.seed({ k: 1 }, { db: 1 })).toThrow(/a cluster has only 0/);
  });
});

test('ioredis finds the new master after the old one has crashed', async () => {
  const server = createServer({ cluster: true });
  const redis = await CLUSTERS.ioredis(server);
  await redis.set('b', 'kept');
  server.cluster.masters[0].stop();
  server.cluster.failover(0);
  expect(await redis.get('b')).toBe('kept');
});

describe.each(Object.entries(SENTINELS))('sentinels through %s', (_, connect) => {
  test('find a master with no set-up, and the new one after a failover', async () => {
    const address = freshAddress();
    const server = getServer(address.port);
    server.seed({ n: 1 });
    const redis = await connect(address, 'mymaster');
    expect(await redis.incr('n')).toBe(2);
    const before = server.sentinel.master;
    server.sentinel.failover();
    await expect.poll(() => redis.set('after', '1').catch(String)).toBe('OK');
    expect(server.dump()).toEqual({ n: '2', after: '1' });
    expect(server.sentinel.master.port).not.toBe(before.port);
    expect(before.call('GET', 'after')).toBe('1');
    expect(() => before.call('SET', 'k', 'v')).toThrow(/^READONLY/);
  });

  test('keep a master for each name', async () => {
    const address = freshAddress();
    await (await connect(address, 'first')).set('k', '1');
    await (await connect(address, 'second')).set('k', '2');
    expect(getServer(address.port).dump()).toEqual({ k: '1' });
    expect(getServer(address.port, { sentinel: 'second' }).dump()).toEqual({ k: '2' });
  });
});

test.each([{ cluster: true }, { sentinel: 'main' }])(
  'functions and an outage from before %o carry over',
  async (options) => {
    const { port } = freshAddress();
    const server = getServer(port);
    server.call('FUNCTION', 'LOAD', "#!lua name=lib\nredis.register_function('one', function() return 1 end)");
    server.stop();
    getServer(port, options);
    const nodes = options.cluster ? server.cluster.masters : [server.sentinel.master];
    const answers = ({ host, port }) =>
      new ioredis.Redis({ host, port, retryStrategy: null })
        .on('error', () => {})
        .ping()
        .then(Boolean, () => false);
    expect(['a', 'b', 'c'].map((key) => server.call('FCALL', 'one', 1, key))).toEqual([1, 1, 1]);
    expect(await Promise.all(nodes.map(answers))).not.toContain(true);
    server.start();
    expect(await Promise.all([server, ...nodes].map(answers))).not.toContain(false);
  },
);
