import { once } from 'node:events';
import { has, ioredisCase, unordered, until } from '../../harness';

/** The arguments that a callback receives. */
const calledWith = (start: (callback: (...args: any[]) => void) => unknown) =>
  new Promise((resolve) => start((...args) => resolve(args)));

export default [
  ioredisCase('promises resolve with replies and reject with errors', async ({ redis, see }) => {
    await see('set', redis.set('name', 'Tom', 'EX', 100, 'NX'));
    await see('get', redis.get('name'));
    await see('missing', redis.get('absent'));
    await see('wrong type', redis.lpush('name', 'a'));
    await see(
      'failed command',
      redis.incr('name').catch((error) => error.command),
    );
    await see('unknown', redis.call('NOSUCH', 'a'));
  }),

  ioredisCase('callbacks get an error or a reply, in order', async ({ redis, see }) => {
    await see(
      'set',
      calledWith((done) => redis.set('name', 'Tom', done)),
    );
    await see(
      'missing',
      calledWith((done) => redis.get('absent', done)),
    );
    await see(
      'error',
      calledWith((done) => redis.incr('name', done)),
    );
    const order: unknown[] = [];
    redis.incr('n', (_, n) => order.push(n));
    redis.incr('n', (_, n) => order.push(n));
    order.push('not before the caller returns');
    await redis.ping();
    await see('order', order);
  }),

  ioredisCase('arguments may be objects, maps, arrays, numbers and nothing', async ({ redis, see }) => {
    await redis.hset('user', { name: 'Tom', age: 30 });
    await redis.hset('user', new Map([['city', 'Zürich']]));
    await redis.mset({ a: 1.5, b: null, c: undefined });
    await redis.sadd('tags', ['x', 'y']);
    await see('hash', redis.hgetall('user'));
    await see('no hash', redis.hgetall('absent'));
    await see('strings', redis.mget(['a', 'b', 'c', 'd']));
    await see('set', redis.smembers('tags'), ...(has('7.2') ? [] : [unordered()]));
  }),

  ioredisCase('Buffer variants keep bytes', async ({ redis, see }) => {
    const bytes = Buffer.from([0, 200, 255, 13, 10]);
    await redis.set(bytes, bytes);
    await redis.hset('h', 'f', bytes);
    bytes.fill(1, 0, 1);
    await see('keys', redis.keysBuffer('*'), unordered());
    await see('hash', redis.hgetallBuffer('h'));
    await see('as text', redis.hget('h', 'f'));
  }),

  ioredisCase('RESP3 shapes and large numbers follow the options', async ({ redis, connect, see, session }) => {
    await redis.zadd('z', 1.5, 'a', 2, 'b');
    await redis.xadd('s', '1-1', 'f', 'v');
    const native = await connect(session.variant.protocol === 3 ? { replyMapping: 'resp3' } : {});
    for (const [name, client] of Object.entries({ usual: redis, native })) {
      await see(`${name} scores`, client.zrange('z', '0', '-1', 'WITHSCORES'));
      await see(`${name} score`, client.zscore('z', 'a'));
      await see(`${name} stream`, client.xread('STREAMS', 's', '0'));
    }
    await see('exact', (await connect({ stringNumbers: true })).incrby('n', '9007199254740993'));
  }),

  ioredisCase('a pipeline goes on after an error', async ({ redis, see }) => {
    await see('chained', redis.pipeline().set('k', 'v').incr('k').getBuffer('k').hgetall('absent').exec());
    await see(
      'from arrays',
      redis
        .pipeline([
          ['rpush', 'l', 'a', 'b'],
          ['lpop', 'l'],
        ])
        .exec(),
    );
    await see('empty', redis.pipeline().exec());
    await see(
      'one callback',
      calledWith((done) => redis.pipeline().get('k', done).exec()),
    );
    await see(
      'last callback',
      calledWith((done) => redis.pipeline().get('k').exec(done)),
    );
  }),

  ioredisCase('multi reports errors at run time and at queue time', async ({ redis, see }) => {
    await see('run time', redis.multi().set('k', 'v').incr('k').hset('h', 'a', 1).hgetall('h').exec());
    const aborted = redis.multi().set('k', 'other').call('GET').exec();
    await see(
      'queue time',
      aborted.catch((error) => [error, error.previousErrors]),
    );
    await see('unchanged', redis.get('k'));
    await see(
      'callback',
      calledWith((done) => redis.multi().get('k').exec(done)),
    );
    await see('inside a pipeline', (redis.pipeline().get('k') as any).multi().del('k').exec().get('k').exec());
  }),

  ioredisCase('multi without a pipeline queues command by command', async ({ redis, see }) => {
    await see('multi', redis.multi({ pipeline: false }));
    await see('queued', redis.set('k', 'v'));
    await see('exec', redis.exec());
    await redis.multi({ pipeline: false });
    await redis.del('k');
    await see('discard', redis.discard());
    await see('kept', redis.get('k'));
  }),

  ioredisCase('automatic pipelining keeps the order', async ({ connect, see }) => {
    const redis = await connect({ enableAutoPipelining: true });
    await see('counts', Promise.all([redis.incr('n'), redis.incr('n'), redis.get('n')]));
  }),

  ioredisCase('options choose a database, a prefix and a name', async ({ redis, connect, see }) => {
    const app = await connect({ db: 2, keyPrefix: 'app:', connectionName: 'worker' });
    await app.set('k', 'v');
    await see('name', app.client('GETNAME'));
    await see('database 0', redis.keys('*'));
    await redis.select(2);
    await see('database 2', redis.keys('*'));
    const twin = app.duplicate();
    await see('duplicate', twin.get('k'));
    await see('quit', twin.quit());
  }),

  ioredisCase('events tell the life of a connection', async ({ connect, see }) => {
    const redis = await connect({ lazyConnect: true });
    const events = [redis.status as string];
    for (const name of ['connecting', 'connect', 'ready', 'close', 'end']) redis.on(name, () => events.push(name));
    await redis.connect();
    await Promise.all([once(redis, 'end'), redis.quit()]);
    await see('events', events);
    await see('afterwards', redis.get('k'));
  }),

  ioredisCase('a killed client comes back to its database and channels', async ({ redis, connect, see }) => {
    const client = await connect({ retryStrategy: () => 1 });
    await client.select(3);
    await client.set('k', 'three');
    const id = await client.client('ID');
    await client.subscribe('news');
    await Promise.all([new Promise((resolve) => client.once('ready', resolve)), redis.client('KILL', 'ID', id)]);
    const message = once(client, 'message');
    await until(() => redis.publish('news', 'back'));
    await see('message', message);
    await client.unsubscribe();
    await see('database', client.get('k'));
  }),

  ioredisCase('a subscriber gets text and bytes', async ({ redis, connect, see }) => {
    const subscriber = await connect();
    await see('subscribe', subscriber.subscribe('a', 'b'));
    await see('psubscribe', subscriber.psubscribe('a*'));
    const heard = Promise.all(['message', 'messageBuffer', 'pmessage'].map((event) => once(subscriber, event)));
    await see('publish', redis.publish('a', 'é'));
    await see('heard', heard);
    await see('other commands', subscriber.get('k'));
    await see('unsubscribe', subscriber.unsubscribe('a'));
  }),

  ioredisCase('scan streams reach every element', async ({ redis, see }) => {
    const names = Array.from({ length: 40 }, (_, i) => `k${i}`);
    await redis.mset(Object.fromEntries(names.map((name) => [name, 1])));
    await redis.sadd('set', names);
    await see('keys', [...new Set((await redis.scanStream({ match: 'k1*' }).toArray()).flat())], unordered());
    // Before Redis 7.2, even a small set comes in pages of no order.
    if (has('7.2')) await see('members', redis.sscanStream('set', { match: 'k2*' }).toArray());
  }),

  ioredisCase('a defined command loads its script again after a flush', async ({ redis, see }) => {
    redis.defineCommand('addTo', { numberOfKeys: 1, lua: "return redis.call('INCRBY', KEYS[1], ARGV[1])" });
    const client = redis as any;
    await see('first', client.addTo('n', 2));
    await redis.script('FLUSH');
    await see('after the flush', client.addTo('n', 3));
    await see('in multi', client.multi().addTo('n', 4).exec());
  }),

  ioredisCase('a monitor sees commands', async ({ redis, see }) => {
    await redis.ping();
    const monitor = await redis.monitor();
    const [[, args, , database]] = await Promise.all([once(monitor, 'monitor'), redis.set('k', 'two words')]);
    monitor.disconnect();
    await see('seen', [args, database]);
  }),
];
