import { describe, expect, test } from 'vitest';
import { getServer } from '../../src';
import { load, next } from './clients';

describe.each(['ioredis4', 'ioredis5', 'ioredis', 'iovalkey'])('%s', (name) => {
  const Redis = load(name);
  const host = (role: string) => `${role}.${name}.invalid`;

  test('finds a cluster at its starting addresses, as soon as it is constructed', async () => {
    class Own extends Redis.Cluster {}
    const cluster: any = new (Own as any)([{ host: host('a'), port: 7000 }, `redis://${host('b')}:7001`]);
    expect(getServer(`${host('b')}:7001`).call('CLUSTER', 'INFO')).toContain('cluster_size:3');
    await expect(cluster.mget('a', 'b')).rejects.toThrow(/CROSSSLOT/);
    expect(cluster).toBeInstanceOf(Own);
    expect(cluster.duplicate([], { lazyConnect: true }).constructor).toBe(Redis.Cluster);
    cluster.disconnect();
  });

  test('finds a master through sentinels, and seeds it', async () => {
    const redis = new Redis({ sentinels: [{ host: host('sentinel') }], name: 'main', data: { seeded: 'yes' } });
    expect(await redis.get('seeded')).toBe('yes');
    redis.disconnect();
  });

  test('gives natMap no effect', async () => {
    const elsewhere = { host: 'tunnel.invalid', port: 1 };
    const natMap = new Proxy({}, { get: () => elsewhere });
    const cluster = new Redis.Cluster([host('nat')], { natMap });
    const viaSentinel = new Redis({ sentinels: [{ host: host('nat-sentinel') }], name: 'main', natMap });
    await Promise.all([cluster.set('a', '1'), viaSentinel.set('b', '2')]);
    expect(getServer(host('nat')).dump()).toEqual({ a: '1' });
    expect(getServer(`${host('nat-sentinel')}:26379`).dump()).toEqual({ b: '2' });
    cluster.disconnect();
    viaSentinel.disconnect();
  });

  test('seeds data at once, under the prefix and in the database', () => {
    const data = JSON.parse('{ "count": 1, "user": { "name": "Tom" }, "__proto__": ["job"] }');
    new Redis(`redis://${host('seed')}/2`, { data, keyPrefix: 'app:', lazyConnect: true });
    const expected = { 'app:count': '1', 'app:user': { name: 'Tom' }, 'app:__proto__': ['job'] };
    expect(getServer(host('seed')).dump({ db: 2 })).toEqual(expected);
  });

  test('seeds once for a client, its duplicates and its reconnects', async () => {
    const options = Object.freeze({ host: host('once'), data: { count: 1 }, retryStrategy: () => 0 });
    const redis = new Redis(options);
    await redis.incr('count');
    getServer(host('once')).dropConnections();
    expect(await redis.duplicate().get('count')).toBe('2');
    expect(await redis.get('count')).toBe('2');
    expect(await new Redis(options).get('count')).toBe('1');
  });

  test('seeds a cluster once, from redisOptions', async () => {
    const cluster = new Redis.Cluster([host('seeded-cluster')], { redisOptions: { data: { a: 1, b: 2, c: 3 } } });
    await cluster.incr('a');
    const copy = cluster.duplicate();
    expect(await Promise.all(['a', 'b', 'c'].map((key) => copy.get(key)))).toEqual(['2', '2', '3']);
    cluster.disconnect();
    copy.disconnect();
  });

  test('refuses data that is no object', () => {
    expect(() => new Redis({ data: 'text' })).toThrow(/redis-double: the data option/);
  });

  test('seeds a stream in ioredis-mock’s shape, without its notes on the entries', async () => {
    const entries = [
      ['1-0', ['a', '1', 'a', '2']],
      ['2-0', ['b', '3']],
    ];
    const data = { log: entries, 'stream:log:1-0': { polled: false }, 'stream:log:2-0': 'the user’s own' };
    const redis = new Redis({ host: host('stream'), keyPrefix: 'app:', data });
    expect(await redis.xrange('log', '-', '+')).toEqual(entries);
    expect((await redis.keys('*')).sort()).toEqual(['app:log', 'app:stream:log:2-0']);
    expect(() => new Redis({ data: { log: [entries[0], entries[0]] } })).toThrow(
      /"log": two stream entries have the same id/,
    );
  });

  test('adds up the flags of notifyKeyspaceEvents, which outlast a reset', async () => {
    const redis = new Redis({ host: host('events'), notifyKeyspaceEvents: 'gK' });
    const subscriber = new Redis({ host: host('events'), notifyKeyspaceEvents: 'K$' });
    const events: string[] = [];
    subscriber.on('message', (_: string, event: string) => events.push(event));
    await subscriber.subscribe('__keyspace@0__:key');
    getServer(host('events')).reset();
    await redis.pipeline().set('key', 'text').del('key').sadd('key', 'member').exec();
    await subscriber.ping();
    expect(events).toEqual(['set', 'del']);
  });

  test('turns notifications on in every node of a cluster', async () => {
    const cluster = new Redis.Cluster([host('cluster-events')], { redisOptions: { notifyKeyspaceEvents: 'gK' } });
    await next(cluster, 'ready');
    const settings = cluster.nodes().map((node: any) => node.config('GET', 'notify-keyspace-events'));
    expect(await Promise.all(settings)).toEqual(Array(3).fill(['notify-keyspace-events', 'gK']));
    cluster.disconnect();
  });

  test.each(['K?', true])('refuses %j as notifyKeyspaceEvents', (notifyKeyspaceEvents) => {
    expect(() => new Redis({ host: host('bad-events'), notifyKeyspaceEvents })).toThrow(/notify-?keyspace-?events/i);
  });

  test('names the counterparts of ioredis-mock’s internals, and leaves their names to the application', () => {
    const redis = new Redis({ lazyConnect: true });
    expect(() => redis.data).toThrow(/getServer\(\).dump\(\).*seed\(\)/);
    expect(() => redis.expires).toThrow(/\$ttl/);
    expect(() => new Redis.Cluster([host('internals')], { lazyConnect: true }).data).toThrow(/dump/);
    expect(Redis.prototype.data).toBeUndefined();
    redis.data = 'own';
    expect(redis.data).toBe('own');
  });
});

// It must have no effect.
const nodeAddressMap = () => ({ host: 'tunnel.invalid', port: 1 });

test.each(['redis4', 'redis5', 'redis'])('%s finds a cluster at its root nodes', async (name) => {
  const rootNodes = [{ url: `redis://a.${name}.invalid:7000` }, { socket: { host: `b.${name}.invalid` } }];
  const cluster = load(name).createCluster({ rootNodes, nodeAddressMap });
  expect(getServer(`b.${name}.invalid`).call('CLUSTER', 'INFO')).toContain('cluster_size:3');
  await cluster.connect();
  expect(cluster.masters).toHaveLength(3);
  await cluster.incr('n');
  expect(getServer(`b.${name}.invalid`).dump()).toEqual({ n: '1' });
});

test.each(['redis5', 'redis'])('%s finds a master through sentinels', async (name) => {
  const sentinelRootNodes = [{ host: `sentinel.${name}.invalid`, port: 26379 }];
  const sentinel = await load(name).createSentinel({ name: 'main', sentinelRootNodes, nodeAddressMap }).connect();
  await sentinel.incr('n');
  expect(getServer(`sentinel.${name}.invalid:26379`).dump()).toEqual({ n: '1' });
  await sentinel.close();
});
