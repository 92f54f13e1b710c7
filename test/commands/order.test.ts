import { describe, expect, test } from 'vitest';
import { Random } from '../../src/data/random';
import { createServer } from '../../src/index';
import { connect, frozenServer } from '../kernel/connect';

const LONG = 'x'.repeat(70);
const names = (count: number, prefix = 'k') => Array.from({ length: count }, (_, i) => prefix + i);
const seeds = (count: number) => Array.from({ length: count }, (_, i) => i);
const library = (name: string) =>
  `FUNCTION LOAD "#!lua name=${name}\\nfor i = 1, 4 do redis.register_function('${name}' .. i, function() end) end"`;

function start(seed: number) {
  const server = frozenServer();
  server.random = new Random(seed);
  const client = connect(server);
  client.send('SADD small e b c d');
  client.send('SADD numbers 5 3 9 1');
  client.send(`SADD large e b c d ${LONG}`);
  client.send(`SREM large ${LONG}`);
  client.send('HSET compact e 1 b 2 c 3 d 4');
  client.send(`HSET hash e 1 b 2 c 3 d ${LONG}`);
  client.send('ZADD scores 1 e 2 b 3 c 4 d');
  client.send(`ZADD skiplist 1 e 2 b 3 c 4 ${LONG}`);
  return { server, client };
}

/** The reply to the last of some commands, for each of twelve seeds. */
function outcomes(script: string) {
  return seeds(12).map((seed) => JSON.stringify(script.split('; ').map(start(seed).client.send).at(-1)));
}

// Each is in the list where restarting Redis 8.0.2 puts it.
describe('over several seeds', () => {
  test.for([
    'KEYS *',
    'SCAN 0 COUNT 100',
    ...['HKEYS hash', 'HVALS hash', 'HGETALL hash', 'HSCAN hash 0', 'HRANDFIELD hash 9'],
    ...['SMEMBERS large', 'SSCAN large 0', 'SRANDMEMBER large 9', 'SPOP large 9', 'ZSCAN skiplist 0'],
    ...['SUNION small', 'SUNION numbers small', 'SDIFF small none', 'SDIFF numbers small', 'SINTER large'],
    ...['SUNIONSTORE', 'SINTERSTORE', 'SDIFFSTORE'].map((command) => `${command} to large; SMEMBERS to`),
    ...['SORT large BY nosort', 'SORT large BY w* ALPHA', 'SORT scores BY w* ALPHA'],
    ...['CONFIG GET maxmemory*', 'CONFIG GET port hz timeout', 'ACL CAT hyperloglog'],
    ...['COMMAND LIST', 'COMMAND INFO object', 'COMMAND DOCS object', 'INFO commandstats', 'LATENCY HISTOGRAM'],
    `${library('a')}; FUNCTION LIST`,
    `${['a', 'b', 'c'].map(library).join('; ')}; FUNCTION DUMP`,
    'SUBSCRIBE a b c d; UNSUBSCRIBE',
    'PSUBSCRIBE a b c d; PUNSUBSCRIBE',
    'HELLO 3; SUBSCRIBE a b c d; PUBSUB CHANNELS',
    'HELLO 3; SSUBSCRIBE a b c d; PUBSUB SHARDCHANNELS',
    `EVAL "return redis.call('SMEMBERS', 'large')" 0`,
  ])('the order varies, and replays: %s', (script) => {
    const replies = outcomes(script);
    expect(new Set(replies).size).toBeGreaterThan(2);
    expect(outcomes(script)).toEqual(replies);
  });

  test.for([
    ...['HGETALL compact', 'HSCAN compact 0', 'SMEMBERS small', 'SMEMBERS numbers', 'ZSCAN scores 0'],
    ...['SUNION numbers none', 'SINTER small', 'SRANDMEMBER small 9', 'ZRANDMEMBER skiplist 9'],
    'SUNIONSTORE to small numbers; SMEMBERS to',
    ...['SORT small BY w* ALPHA', 'SORT large BY w*', 'SORT scores BY nosort', 'ACL CAT'],
    'SORT large BY nosort STORE to; LRANGE to 0 -1',
  ])('the order is fixed: %s', (script) => {
    expect(new Set(outcomes(script)).size).toBe(1);
  });

  test('messages reach patterns, and subscribers, in varying order', () => {
    const [byPattern, byClient] = [new Set(), new Set()];
    for (const seed of seeds(12)) {
      const { server, client } = start(seed);
      const heard: string[] = [];
      const listener = connect(server);
      listener.send('PSUBSCRIBE n* ne* *s other');
      for (const name of 'abc') {
        const subscriber = connect(server);
        subscriber.send('SUBSCRIBE news');
        subscriber.replies.push = () => heard.push(name);
      }
      expect(client.send('PUBLISH news hello')).toBe(6);
      byPattern.add(`${listener.replies.slice(-3).map(([, pattern]) => pattern)}`);
      byClient.add(`${heard}`);
    }
    expect(Math.min(byPattern.size, byClient.size)).toBeGreaterThan(2);
  });

  test('keys with one deadline expire in varying order, before any with a later one', () => {
    const orders = seeds(12).map((seed) => {
      const { server, client } = start(seed);
      const listener = connect(server);
      listener.send('SUBSCRIBE __keyevent@0__:expired');
      client.send('CONFIG SET notify-keyspace-events Ex');
      for (const line of ['z 1 EX 2', 'a 1 EX 1', 'b 1 EX 1', 'c 1 EX 1']) client.send(`SET ${line}`);
      server.clock.advance(5000);
      client.send('PING');
      const order = listener.replies.slice(1).map(([, , key]) => key);
      expect([...order.slice(0, 3).sort(), order[3]]).toEqual(['a', 'b', 'c', 'z']);
      return `${order}`;
    });
    expect(new Set(orders).size).toBeGreaterThan(2);
  });

  test('a dump is the same', () => {
    const dumps = seeds(12).map((randomSeed) => {
      const server = createServer({ randomSeed });
      server.call('SADD', 'large', ...names(200));
      server.call('SADD', 'most', ...names(190));
      server.call('HSET', 'hash', 'e', LONG, 'b', '2', 'c', '3');
      server.call('SDIFFSTORE', 'few', 'large', 'most');
      server.call('SUNIONSTORE', 'again', 'few');
      server.call('SUNIONSTORE', 'all', 'large');
      server.call('COPY', 'few', 'copy');
      server.call('SCAN', '0');
      return JSON.stringify(server.dump(), (_, value) => (value instanceof Set ? [...value] : value));
    });
    expect(new Set(dumps).size).toBe(1);
  });

  test("three keys come as inserted, and ten in one call, about as often as Redis's do", () => {
    const { server, client } = start(0);
    const share = (keys: string[], holds: () => boolean) => {
      client.send('FLUSHALL');
      for (const key of keys) client.send(`SET ${key} 1`);
      return seeds(2000).filter((seed) => ((server.random = new Random(seed)), holds())).length / 2000;
    };
    expect(share(['a', 'b', 'c'], () => `${client.send('KEYS *')}` === 'a,b,c')).toBeCloseTo(0.06, 1);
    expect(share(names(10), () => client.send('SCAN 0')[0] === '0')).toBeCloseTo(0.74, 1);
  });
});

describe('with one seed', () => {
  test('listings agree with each other', () => {
    const { client } = start(1);
    client.send(`HSET hash ${names(600).join(' ')}`);
    const [keys, fields] = [client.send('KEYS *'), client.send('HKEYS hash')];
    for (const line of ['SCAN 0', 'HSCAN hash 0', 'RANDOMKEY', 'HSET hash e 9']) client.send(line);
    const values = client.send('HVALS hash');
    expect(client.send('KEYS *')).toEqual(keys);
    expect(client.send('KEYS s*')).toEqual(keys.filter((key) => key[0] === 's'));
    expect(client.send('HGETALL hash')).toEqual(fields.flatMap((field, i) => [field, values[i]]));
  });

  test('listing leaves the random picks as they were', () => {
    const picks = (listings: string[]) => {
      const { client } = start(1);
      listings.forEach(client.send);
      return ['RANDOMKEY', 'SPOP large', 'SPOP large', 'SPOP large', 'HRANDFIELD hash -5'].map(client.send);
    };
    expect(picks(['KEYS *', 'SCAN 0', 'SMEMBERS large', 'SSCAN large 0', 'HGETALL hash'])).toEqual(picks([]));
  });

  function pages(client, count: number, between = () => {}) {
    const all: string[][] = [];
    let cursor = '0';
    do {
      const [next, page] = client.send(`SCAN ${cursor} COUNT ${count}`);
      all.push(page);
      cursor = next;
      between();
    } while (cursor !== '0');
    return all;
  }

  function filled(keys: string[]) {
    const { client } = start(1);
    client.send('FLUSHALL');
    for (const key of keys) client.send(`SET ${key} 1`);
    return client;
  }

  test('a page may be over COUNT, or empty, and each key comes once', () => {
    const client = filled(names(2000));
    const full = pages(client, 10);
    expect(full.flat().sort()).toEqual(names(2000).sort());
    expect(Math.max(...full.map((page) => page.length))).toSatisfy((most) => most > 10 && most < 20);
    client.send(`DEL ${names(1700).join(' ')}`);
    expect(pages(client, 1).slice(0, -1)).toContainEqual([]);
  });

  test.for(['SET % 1', 'DEL %'])('a scan meets every key that stays while the table is resized: %s', (line) => {
    const others = names(3000, 'other');
    const client = filled([...names(50), ...(line[0] === 'D' ? others : [])]);
    const met = pages(client, 5, () => others.splice(0, 300).forEach((key) => client.send(line.replace('%', key))));
    expect(others).toEqual([]);
    expect(new Set(met.flat().filter((key) => key[0] === 'k'))).toEqual(new Set(names(50)));
  });
});
