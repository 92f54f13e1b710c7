import { has, until, useCase, type NeutralClient } from '../harness';

/** Commands that between them cause events of every class, most of them of several names. */
const WORK = [
  'SET text 1; APPEND text 0; INCR text; INCRBYFLOAT text 1.5; SETRANGE text 0 9; SETBIT bits 1 1; PFADD sketch a',
  'EXPIRE text 100; PERSIST text; RENAME text moved; COPY moved copied; MOVE copied 1; DEL moved; GET missing',
  'RPUSH list a b c; LPOP list; LSET list 0 x; LINSERT list BEFORE x y; LMOVE list other LEFT RIGHT; LTRIM list 1 0',
  'SADD set a b; SMOVE set second a; SUNIONSTORE union set second; SREM set b; SPOP second',
  'HSET hash a 1 b 2; HINCRBY hash a 1; HEXPIRE hash 100 FIELDS 1 a; HPERSIST hash FIELDS 1 a; HDEL hash a b',
  'ZADD zset 1 a 2 b; ZINCRBY zset 1 a; ZRANGESTORE range zset 0 0; ZPOPMIN zset; ZREMRANGEBYRANK zset 0 -1',
  'XADD stream 1-1 f v; XGROUP CREATE stream g 0; XGROUP CREATECONSUMER stream g c; XDEL stream 1-1',
  'SORT other ALPHA STORE sorted; OBJECT ENCODING missing; TYPE missing; FLUSHALL',
]
  .flatMap((line) => line.split('; '))
  .filter((command) => has('7.4') || !command.includes(' FIELDS '))
  .map((command) => command.split(' ') as [string, ...string[]]);

/** A scenario that sees every event that `act` causes under a setting. */
function events(name: string, setting: string, act: (redis: NeutralClient, heard: string[]) => Promise<unknown>) {
  return useCase(name, async ({ redis, connect, see }) => {
    const heard: string[] = [];
    const listener = await connect();
    await listener.psubscribe('*', (message, channel) => heard.push(`${channel} ${message}`));
    await redis.call('CONFIG', 'SET', 'notify-keyspace-events', setting);
    await act(redis, heard);
    await redis.call('PUBLISH', 'the', 'end');
    await until(() => heard.includes('the end'));
    await see('events', heard);
  });
}

export default [
  ...['KA', 'A', 'KE', 'Eg', 'E$', 'El', 'Es', 'Eh', 'Ez', 'Et', 'Em', 'En', 'KEn$']
    .filter((setting) => has('7.0') || !setting.includes('n'))
    .map((setting) => events(`the events under ${setting}`, setting, (redis) => redis.pipeline(WORK))),

  events('keys and fields expire unprompted', 'Exhg', async (redis, heard) => {
    await redis.call('SET', 'key', 'v', 'PX', 10);
    await until(() => heard.includes('__keyevent@0__:expired key'));
    if (!has('8.0')) return;
    await redis.call('HSETEX', 'hash', 'PX', 10, 'FIELDS', 1, 'f', 'v');
    await until(() => heard.includes('__keyevent@0__:del hash'));
  }),

  events('an evicted key is announced', 'KEe', async (redis) => {
    await redis.call('SET', 'key', 'v');
    await redis.call('CONFIG', 'SET', 'maxmemory-policy', 'allkeys-lru');
    await redis.call('CONFIG', 'SET', 'maxmemory', 1);
    await redis.call('CONFIG', 'SET', 'maxmemory', 0);
  }),
];
