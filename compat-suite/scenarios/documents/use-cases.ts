import { sleep, unordered, until, useCase, type NeutralClient } from '../../harness';

const range = (length: number) => Array.from({ length }, (_, i) => i);

async function scanAll(redis: NeutralClient, command: [string, ...string[]], ...options: (string | number)[]) {
  const found: string[] = [];
  let cursor = '0';
  do {
    const [next, items] = await redis.call(...command, cursor, ...options);
    found.push(...items);
    cursor = next;
  } while (cursor !== '0');
  return [...new Set(found)];
}

function fnv1a(text: string): number {
  return Buffer.from(text).reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261) >>> 0;
}

export default [
  useCase('a sliding window allows ten requests a minute', async ({ redis, see }) => {
    const isAllowed = async (now: number) => {
      await redis.call('ZADD', 'api:limit', now, `request-${now}`);
      await redis.call('ZREMRANGEBYSCORE', 'api:limit', 0, now - 60);
      return (await redis.call('ZCARD', 'api:limit')) <= 10;
    };
    const answers = [];
    for (const second of [...range(12), 61, 62, 70]) answers.push(await isAllowed(1_700_000_000 + second));
    await see('allowed', answers);
  }),

  useCase('a worker polls for tasks that are due', async ({ redis, connect, see }) => {
    const now = () => Date.now() / 1000;
    await redis.call('ZADD', 'tasks', 1632892800, 'overdue', now() + 0.05, 'soon', now() + 3600, 'later');
    const worker = await connect();
    const done: string[] = [];
    await until(async () => {
      for (const task of await worker.call('ZRANGEBYSCORE', 'tasks', '-inf', now())) {
        done.push(task);
        await worker.call('ZREM', 'tasks', task);
      }
      return done.length === 2;
    });
    await see('done', done);
    await see('left', redis.call('ZRANGE', 'tasks', 0, -1));
  }),

  useCase('rivals take a lock in turn', async ({ redis, connect, see }) => {
    const addOne = async () => {
      const client = await connect();
      await until(() => client.call('SET', 'lock', 'held', 'NX', 'EX', 300));
      const total = Number(await client.call('GET', 'total'));
      await sleep(1);
      await client.call('SET', 'total', total + 1);
      await client.call('DEL', 'lock');
    };
    await Promise.all(range(4).map(addOne));
    await see('no update was lost', redis.call('GET', 'total'));
  }),

  useCase('a lottery draws each name once', async ({ redis, see }) => {
    await redis.call('SADD', 'lucky', 'Tom', 'Jerry', 'John', 'Sean', 'Marry', 'Lindy', 'Sary', 'Mark');
    await see('three names differ', new Set(await redis.call('SRANDMEMBER', 'lucky', 3)).size);
    await see('all drawn', redis.pipeline(range(8).map(() => ['SPOP', 'lucky'])), unordered());
    await see('none left', redis.call('SPOP', 'lucky'));
  }),

  useCase('a room is booked through a pipeline', async ({ redis, see }) => {
    const book = async (firstByte: number, lastByte: number) => {
      if ((await redis.call('BITCOUNT', 'meeting_room:1', firstByte, lastByte)) > 0) return 'taken';
      const hours = range((lastByte - firstByte) * 8).map((i) => firstByte * 8 + i);
      return redis.pipeline(hours.map((hour) => ['SETBIT', 'meeting_room:1', hour, 1]));
    };
    await see('free', book(1, 3));
    await see('overlapping', book(2, 4));
    await see('next', book(3, 4));
    await see('hours booked', redis.call('BITCOUNT', 'meeting_room:1'));
  }),

  useCase('keys are counted by prefix with SCAN', async ({ redis, see }) => {
    await redis.call('MSET', ...range(900).flatMap((i) => [`${['aaa', 'bbb', 'aab'][i % 3]}:${i}`, i]));
    for (const pattern of ['aaa*', 'aa*', 'ccc*']) {
      await see(pattern, (await scanAll(redis, ['SCAN'], 'MATCH', pattern, 'COUNT', 100)).length);
    }
    await see('everything, ten at a time', scanAll(redis, ['SCAN']), unordered());
  }),

  useCase('large collections are read in parts', async ({ redis, see }) => {
    await redis.call('HSET', 'hash', ...range(600).flatMap((i) => [`k${i}`, `v${i}`]));
    await redis.call('SADD', 'set', ...range(600).map((i) => `k${i}`));
    await redis.call('ZADD', 'zset', ...range(600).flatMap((i) => [i, `k${i}`]));
    await see('HSCAN', scanAll(redis, ['HSCAN', 'hash'], 'MATCH', 'k59*'), unordered());
    await see('SSCAN', scanAll(redis, ['SSCAN', 'set'], 'MATCH', 'k59*'), unordered());
    await see('ZSCAN', scanAll(redis, ['ZSCAN', 'zset'], 'MATCH', 'k59*'), unordered());
  }),

  useCase(
    'a Bloom filter on a 32-bit hash',
    async ({ redis, see }) => {
      const offsets = (item: string) => range(3).map((i) => fnv1a(item) + i);
      const has = async (item: string) =>
        (await redis.pipeline(offsets(item).map((offset) => ['GETBIT', 'bloomfilter', offset]))).every(Boolean);
      for (const offset of ['item1', 'item2'].flatMap(offsets)) await redis.call('SETBIT', 'bloomfilter', offset, 1);
      await see('item1', has('item1'));
      await see('item3', has('item3'));
      await see('bytes', redis.call('STRLEN', 'bloomfilter'));
      await see('at 3.5 billion', redis.call('SETBIT', 'bloomfilter', 3_500_000_000, 1));
      await see('found there', redis.call('BITPOS', 'bloomfilter', 1, -10));
    },
    { isLarge: true },
  ),

  useCase(
    'a million unique visitors fit in 12 KB',
    async ({ redis, see }) => {
      for (const batch of range(200)) {
        await redis.call('PFADD', 'page1:uv', ...range(5000).map((i) => `user${batch * 5000 + i}`));
      }
      await see('estimate', redis.call('PFCOUNT', 'page1:uv'));
      await see('bytes', redis.call('STRLEN', 'page1:uv'));
    },
    { isLarge: true },
  ),

  useCase(
    'daily and weekly actives among ten million users',
    async ({ redis, see }) => {
      const users = 10_000_000;
      const days = range(7).map((day) => `active:${day}`);
      for (const [day, key] of days.entries()) {
        const regulars = Buffer.from(range(251).map((i) => (i * (2 * day + 3)) | (i >> 1)));
        await redis.call('SET', key, Buffer.alloc(users / 8 - 1, regulars));
        await redis.pipeline([day, users - 1].map((user) => ['SETBIT', key, user, 1]));
      }
      await see('bytes a day', redis.call('STRLEN', days[0]));
      await see('each day', redis.pipeline(days.map((key) => ['BITCOUNT', key])));
      for (const operation of ['AND', 'OR']) {
        await redis.call('BITOP', operation, 'week', ...days);
        await see(`the week by ${operation}`, redis.call('BITCOUNT', 'week'));
      }
    },
    { isLarge: true },
  ),
];
