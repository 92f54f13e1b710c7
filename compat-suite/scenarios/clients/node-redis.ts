import { nodeRedisCase, unordered, until } from '../../harness';

async function collect(pages: AsyncIterable<unknown[]>) {
  const items = [];
  for await (const page of pages) items.push(...page);
  return [...new Set(items)];
}

export default [
  nodeRedisCase('promises resolve with replies and reject with errors', async ({ redis, see }) => {
    await see('set', redis.set('name', 'Tom', { condition: 'NX', expiration: { type: 'EX', value: 100 } }));
    await see('get', redis.GET('name'));
    await see('missing', redis.get('absent'));
    await see('wrong type', redis.lPush('name', 'a'));
    await see('unknown', redis.sendCommand(['NOSUCH', 'a']));
  }),

  nodeRedisCase('legacy mode takes callbacks', async ({ redis, see }) => {
    const legacy = redis.legacy();
    const calledWith = (name: string, ...args: unknown[]) =>
      new Promise((resolve) => legacy[name](...args, (...results: unknown[]) => resolve(results)));
    await see('set', calledWith('set', 'name', 'Tom'));
    await see('missing', calledWith('get', 'absent'));
    await see('error', calledWith('incr', 'name'));
    await see(
      'multi',
      new Promise((resolve) =>
        legacy
          .multi()
          .incr('n')
          .get('n')
          .exec((...all) => resolve(all)),
      ),
    );
  }),

  nodeRedisCase('each family has its own reply shapes', async ({ redis, see }) => {
    await redis.hSet('user', { name: 'Tom', age: 30 });
    await redis.zAdd('board', [
      { score: 1.5, value: 'a' },
      { score: Infinity, value: 'b' },
    ]);
    await redis.geoAdd('cities', { longitude: 108.96, latitude: 34.26, member: 'xian' });
    await redis.xAdd('log', '1-1', { f: 'v' });
    await redis.rPush('list', ['a', 'b']);
    await see('hash', redis.hGetAll('user'));
    await see('scores', redis.zRangeWithScores('board', 0, -1));
    await see('popped', redis.bzPopMin('board', 0));
    const near = [
      { longitude: 109, latitude: 34 },
      { radius: 99, unit: 'km' },
    ];
    await see('nearby', redis.geoSearchWith('cities', ...near, ['WITHDIST', 'WITHCOORD']));
    await see('stream', redis.xRead({ key: 'log', id: '0' }));
    await see('list', redis.blPop('list', 0));
    await see('bits', redis.bitField('bits', [{ operation: 'INCRBY', encoding: 'i5', offset: 100, increment: 1 }]));
  }),

  nodeRedisCase('a type mapping gives Buffers, Maps and Sets', async ({ redis, see, session }) => {
    const { BLOB_STRING, MAP, SET, NUMBER } = session.target.nodeRedis.RESP_TYPES;
    const mapped = redis.withTypeMapping({ [BLOB_STRING]: Buffer, [MAP]: Map, [SET]: Set, [NUMBER]: String });
    await redis.hSet('h', 'f', Buffer.from([0, 200, 255]));
    await redis.sAdd('s', 'a');
    await see('hash', mapped.hGetAll('h'));
    await see('set', mapped.sMembers('s'));
    await see('exact', mapped.sendCommand(['INCRBY', 'n', '9007199254740993']));
  }),

  nodeRedisCase('commands of one tick are pipelined', async ({ redis, see }) => {
    await see('together', Promise.allSettled([redis.set('k', 'v'), redis.incr('k'), redis.get('k')]));
    await see('explicit', redis.multi().incr('n').get('n').execAsPipeline());
  }),

  nodeRedisCase('multi reports errors at run time and at queue time', async ({ redis, see }) => {
    await see('replies', redis.multi().set('k', 'v').hSet('h', 'a', 1).hGetAll('h').exec());
    const failed = redis.multi().incr('k').get('k').exec();
    await see(
      'run time',
      failed.catch((error) => [error, error.replies, error.errorIndexes]),
    );
    await see('queue time', redis.multi().set('k', 'other').addCommand(['GET']).exec());
    await see('unchanged', redis.get('k'));
  }),

  nodeRedisCase('a broken watch is a WatchError', async ({ redis, connect, see }) => {
    await redis.watch('k');
    await (await connect()).set('k', 'theirs');
    await see('exec', redis.multi().set('k', 'mine').exec());
    await see('value', redis.get('k'));
  }),

  nodeRedisCase('options choose a database and a name', async ({ redis, connect, see }) => {
    const app = await connect({ database: 2, name: 'worker' });
    await app.set('k', 'v');
    await see('name', app.clientGetName());
    await see('database 0', redis.keys('*'));
    const twin = await app.duplicate().connect();
    await see('duplicate', twin.get('k'));
    await twin.close();
  }),

  nodeRedisCase('events tell the life of a connection', async ({ redis, see }) => {
    const client = redis.duplicate();
    const events: string[] = [];
    for (const name of ['connect', 'ready', 'end']) client.on(name, () => events.push(name));
    await see('before', client.get('k'));
    await client.connect();
    await see('flags', [client.isOpen, client.isReady]);
    await see('quit', client.quit());
    await see('events', events);
    await see('afterwards', client.get('k'));
  }),

  nodeRedisCase('a killed client comes back to its channels', async ({ redis, connect, see }) => {
    const client = await connect({ socket: { reconnectStrategy: () => 1 } });
    const id = await client.clientId();
    const heard: unknown[] = [];
    await client.subscribe('news', (...message) => heard.push(message), true);
    await Promise.all([
      new Promise((resolve) => client.once('ready', resolve)),
      redis.clientKill({ filter: 'ID', id }),
    ]);
    await see('publish', redis.publish('news', 'back'));
    await until(() => heard.length > 0);
    await see('heard', heard);
  }),

  nodeRedisCase('scan iterators reach every element', async ({ redis, see }) => {
    const names = Array.from({ length: 40 }, (_, i) => `k${i}`);
    await redis.mSet(names.map((name) => [name, '1']));
    await redis.hSet('h', { a: 1, b: 2 });
    await see('keys', collect(redis.scanIterator({ MATCH: 'k1*' })), unordered());
    await see('fields', collect(redis.hScanIterator('h')));
  }),

  nodeRedisCase('a pool lends a connection to a blocking command', async ({ redis, see, blocked }) => {
    const pool = await redis.createPool({ minimum: 2 }).connect();
    const job = pool.execute((client) => client.blPop('jobs', 0));
    await blocked(1);
    await see('push', pool.rPush('jobs', 'one'));
    await see('job', job);
    await pool.close();
  }),

  nodeRedisCase('a defined script loads on first use', async ({ connect, see, session }) => {
    const addTo = session.target.nodeRedis.defineScript({
      SCRIPT: "return redis.call('INCRBY', KEYS[1], ARGV[1])",
      NUMBER_OF_KEYS: 1,
      parseCommand(parser, key: string, amount: number) {
        parser.pushKey(key);
        parser.push(`${amount}`);
      },
      transformReply: (total: number) => ({ total }),
    });
    const redis = await connect({ scripts: { addTo } });
    await see('first', redis.addTo('n', 2));
    await see('in multi', redis.multi().addTo('n', 3).exec());
  }),
];
