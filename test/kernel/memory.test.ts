import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connect, frozenServer } from './connect';

const VALUE = 'x'.repeat(1000);

const usedMemory = (client) => Number(/used_memory:(\d+)/.exec(client.send('INFO memory'))![1]);

/** Holds a, b and c, written a second apart, with no room for another key. */
function fullServer(policy: string) {
  const server = frozenServer();
  const client = connect(server);
  client.send(`CONFIG SET maxmemory-policy ${policy} lfu-log-factor 0`);
  for (const line of [`SET a ${VALUE}`, `SET b ${VALUE} EX 200`, `SET c ${VALUE} EX 100`]) {
    client.send(line);
    server.clock.advance(1000);
  }
  client.send(`CONFIG SET maxmemory ${usedMemory(client)}`);
  return client;
}

test.each([
  ['allkeys-lru', [], 'a'],
  ['allkeys-lru', ['GET a'], 'b'],
  ['allkeys-lru', ['CLIENT NO-TOUCH on', 'GET a'], 'a'],
  ['volatile-lru', [], 'b'],
  ['volatile-ttl', [], 'c'],
  ['volatile-lfu', ['GET b'], 'c'],
  ['volatile-random', ['PERSIST c'], 'b'],
])('%s after %j evicts %s', (policy, lines, victim) => {
  const client = fullServer(policy);
  lines.forEach(client.send);
  client.send(`SET d ${VALUE}`);
  expect(client.send('KEYS *').sort()).toEqual(['a', 'b', 'c', 'd'].filter((key) => key !== victim));
});

test('without eviction, writes go on once room has been made', () => {
  const client = fullServer('noeviction');
  expect(client.send(`SET d ${VALUE}`)).toBe('OK');
  expect(client.send('SET e v')).toMatch(/^OOM/);
  client.send('DEL a b');
  expect(client.send('SET e v')).toBe('OK');
});

test('a growing collection reaches the limit', () => {
  const client = connect(frozenServer());
  client.send(`CONFIG SET maxmemory ${usedMemory(client) + 100_000}`);
  for (let i = 0; i < 200; i++) client.send(`HSET h ${i} ${VALUE}`);
  expect(client.send('HLEN h')).toBeGreaterThan(80);
  expect(client.send('HLEN h')).toBeLessThan(110);
});

test('a frequency decays while its key is idle', () => {
  const server = frozenServer();
  const client = connect(server);
  client.send('CONFIG SET maxmemory-policy allkeys-lfu');
  client.send('SET k v');
  server.clock.advance(3 * 60_000);
  expect(client.send('OBJECT FREQ k')).toBe(2);
});

test('the running estimate is what measuring afresh gives', () => {
  const key = fc.constantFrom('a', 'b', 'c');
  const shape = fc.constantFrom(
    ...[
      'SET 1 #',
      'APPEND 1 #',
      'RPUSH 1 #',
      'SADD 1 #',
      'HSET 1 # #',
      'ZADD 1 0 #',
      'XADD 1 * f #',
      'SPOP 1',
      'DEL 1',
    ],
    ...['RENAME 1 2', 'COPY 1 2 REPLACE', 'MOVE 1 3', 'SWAPDB 0 3', 'FLUSHDB', 'PEXPIRE 1 0', 'SUNIONSTORE 1 2'],
  );
  const line = fc
    .tuple(shape, key, key, fc.integer({ min: 1, max: 9000 }))
    .map(([text, first, second, size]) =>
      text.replace('1', first).replace('2', second).replaceAll('#', 'x'.repeat(size)),
    );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 40 }), (lines) => {
      const client = connect(frozenServer());
      client.send('CONFIG SET maxmemory 1gb');
      lines.forEach(client.send);
      const running = usedMemory(client);
      client.send('CONFIG SET maxmemory 0');
      expect(running).toBe(usedMemory(client));
    }),
    { seed: 1 },
  );
});
