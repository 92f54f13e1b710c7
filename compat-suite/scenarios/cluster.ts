import { once } from 'node:events';
import { commands, has, ioredisCase, mask, nodeRedisCase, on, unordered, until } from '../harness';

// Scripts talk to node 0. It serves b, f and {b}; node 1 serves c; node 2 serves a and d.
const SCRIPTS = {
  'keys and hash tags have slots': String.raw`
    CLUSTER KEYSLOT a
    CLUSTER KEYSLOT {b}.x
    CLUSTER KEYSLOT x{b}{a}
    CLUSTER KEYSLOT {}{b}
    CLUSTER KEYSLOT "{b"
    CLUSTER KEYSLOT "\xff\x00"
    CLUSTER KEYSLOT ""
    MSET {b}1 1 {b}2 2
    CLUSTER COUNTKEYSINSLOT 3300
    CLUSTER GETKEYSINSLOT 3300 10 @unordered
    CLUSTER COUNTKEYSINSLOT 16384
    CLUSTER COUNTKEYSINSLOT x
    CLUSTER GETKEYSINSLOT 0 -1
    CLUSTER GETKEYSINSLOT x 1`,

  'a node points to the owner of a key, and refuses keys of two slots': `
    SET b 1
    SET c 1
    GET a
    MGET b f
    MGET b a
    MGET a d
    MGET {a}1 {a}2
    RENAME b f
    BLPOP b f 0
    SUNIONSTORE b {b}1 f
    ZUNION 2 b f
    XREAD STREAMS b f 0 0
    DEL b f
    OBJECT ENCODING a
    WATCH a
    GET
    ASKING
    GET a
    READONLY
    GET a
    READWRITE
    KEYS *
    SCAN 0
    DBSIZE`,

  'a transaction keeps to one slot': `
    MULTI
    SET b 1
    INCR {b}.n
    EXEC
    MULTI
    SET b 2
    SET f 2
    EXEC
    EXEC
    MULTI
    SET b 3
    SET a 3
    EXEC
    MULTI
    MGET b f
    EXEC
    WATCH f
    MULTI
    GET b
    EXEC`,

  'there is one database': `
    SET b 1
    SELECT 0
    SELECT 1
    SELECT x
    MOVE b 1
    MOVE b 0 @since(valkey-9.0)
    MOVE b x @since(valkey-9.0)
    SWAPDB 0 1
    COPY b {b}2
    COPY b {b}3 DB 0
    COPY b {b}4 DB 1
    REPLICAOF NO ONE
    CONFIG GET databases
    CONFIG GET cluster-enabled`,

  "SORT's patterns keep to its slot": `
    RPUSH b 2 1
    SORT b BY nosort GET # @except(valkey-8.0)
    SORT b BY w_*
    SORT b BY {b}w_* GET {b}v_*
    SORT b BY {f}w_*
    SORT b GET v_*
    SORT_RO b GET *{b}
    SORT b STORE f
    SORT b STORE {b}out`,

  'a script keeps to its node, and with flags to its slot': String.raw`
    EVAL "return redis.call('SET', KEYS[1], 1)" 1 b
    EVAL "return 1" 1 a
    EVAL "return 1" 2 b f
    EVAL "return redis.call('GET', 'a')" 0
    EVAL "return redis.pcall('MGET', 'b', 'f')" 0 @except(valkey-9)
    EVAL "return redis.call('GET', 'f')" 1 b
    EVAL "#!lua\nreturn redis.call('GET', 'f')" 1 b
    EVAL "#!lua\nredis.call('GET', 'b') return redis.call('GET', 'f')" 0
    EVAL "#!lua\nreturn redis.call('GET', 'f')" 0
    EVAL "#!lua flags=allow-cross-slot-keys\nreturn redis.call('GET', 'f')" 1 b
    EVAL "#!lua flags=no-cluster\nreturn 1" 0
    FUNCTION LOAD "#!lua name=lib\nredis.register_function('peek', function() return redis.call('GET', 'f') end)"
    FCALL peek 1 b
    FCALL peek 1 f
    FCALL peek 1 a`,

  'a shard channel belongs to a slot and a plain one does not': `
    SPUBLISH b hello
    SPUBLISH a hello
    PUBLISH a hello`,

  "CLUSTER FLUSHSLOT deletes one slot's keys": `
    @since(valkey-9.0)
    MSET b 1 {b}2 2
    SET f 3
    CLUSTER FLUSHSLOT 16384
    CLUSTER FLUSHSLOT x
    CLUSTER FLUSHSLOT 3300 SOON
    CLUSTER FLUSHSLOT 3300 SYNC SYNC
    CLUSTER FLUSHSLOT 15495
    DBSIZE
    b> WATCH b
    CLUSTER FLUSHSLOT 3300
    KEYS *
    b> MULTI
    b> EXEC
    CLUSTER FLUSHSLOT 3168 ASYNC
    DBSIZE`,

  'a node describes the cluster': String.raw`
    CLUSTER INFO @keep(cluster_(state|slots_\w+|known_nodes|size|\w+_epoch):\w+)
    CLUSTER MYID @mask(\w{40})
    CLUSTER MYSHARDID @mask(\w{40})
    CLUSTER SLOTS @mask(\w{40})
    CLUSTER REPLICAS nobody
    CLUSTER FAILOVER
    CLUSTER NOSUCH
    INFO cluster
    INFO server @keep(redis_mode:\w+)
    ROLE`,
};

const IDS = mask(/\b\w{40}\b/);

export default [
  ...Object.entries(SCRIPTS).map(([name, script]) => commands(name, script)),

  ioredisCase('nodes and shards are listed, in any order', async ({ redis, see }) => {
    const lines = ((await redis.cluster('NODES')) as string).trim().split('\n');
    const byFirstSlot = (line: string) => parseInt(line.split(' ')[8]);
    lines.sort((a, b) => byFirstSlot(a) - byFirstSlot(b));
    await see('nodes', lines, IDS, mask(/(?<=@)\d+|(?<= - )\d+ \d+/));
    if (!has('7.0')) return;
    const shards = (await redis.cluster('SHARDS')) as any[];
    await see(
      'shards',
      shards.sort((a, b) => a[1][0] - b[1][0]),
      IDS,
    );
  }),

  ioredisCase("ioredis's Cluster spreads keys and messages", async ({ see, session }) => {
    const { ioredis, nodes } = session.target;
    const open = (options = {}) => {
      const cluster = new ioredis.Cluster([nodes[0]], {
        redisOptions: { protocol: session.variant.protocol },
        ...options,
      });
      session.atEnd(() => cluster.disconnect());
      return cluster;
    };
    const cluster = open();
    await see('set', Promise.all([...'abcdf'].map((key) => cluster.set(key, key))));
    await see('keys by node', Promise.all(cluster.nodes('master').map((node) => node.keys('*'))), unordered());
    await see('two slots', cluster.mget('a', 'b'));
    await see('multi', cluster.multi().incr('{a}1').incr('{a}2').exec());
    await see('pipeline over two nodes', cluster.pipeline().get('a').get('b').exec());
    await see('script', cluster.eval("return redis.call('GET', KEYS[1])", 1, 'c'));

    if (!has('7.0')) return;
    const subscriber = open({ shardedSubscribers: true });
    await once(subscriber, 'ready');
    await subscriber.subscribe('news');
    await subscriber.ssubscribe('a');
    const heard = Promise.all([once(subscriber, 'message'), once(subscriber, 'smessage')]);
    await cluster.publish('news', 'to all');
    await see('spublish', cluster.spublish('a', 'to one shard'));
    await see('heard', heard);
  }),

  nodeRedisCase("node-redis's createCluster spreads keys and messages", async ({ see, session }) => {
    const { nodeRedis, nodes } = session.target;
    const cluster: any = nodeRedis.createCluster({ rootNodes: [{ socket: nodes[1] }], RESP: session.variant.protocol });
    session.atEnd(() => cluster.destroy());
    await cluster.connect();
    await see('set', Promise.all([...'abcdf'].map((key) => cluster.set(key, key))));
    const keys = cluster.masters.map(async (master) => (await cluster.nodeClient(master)).keys('*'));
    await see('keys by node', Promise.all(keys), unordered());
    await see('two slots', cluster.rename('a', 'b'));
    await see('multi', cluster.multi().incr('{a}1').incr('{a}2').exec());

    if (!has('7.0')) return;
    const heard: string[] = [];
    await cluster.subscribe('news', (message) => heard.push(message));
    await cluster.sSubscribe('a', (message) => heard.push(message));
    await cluster.publish('news', 'to all');
    await see('spublish', cluster.sPublish('a', 'to one shard'));
    await until(() => heard.length === 2);
    await see('heard', heard, unordered());
  }),
].map((scenario) => on('cluster', scenario));
