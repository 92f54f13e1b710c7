import { describe, expect, test } from 'vitest';
import { Users } from '../../src/features/acl/users';
import { Saves } from '../../src/features/persistence/saves';
import { connect, frozenServer } from './connect';

describe('a server that accepts any credentials', () => {
  const standIn = () => {
    const server = frozenServer();
    server.get(Users).standsIn = true;
    return server;
  };

  test('takes them or none', () => {
    const client = connect(standIn());
    expect(['PING', 'AUTH x', 'AUTH app x', 'ACL WHOAMI'].map(client.send)).toEqual(['PONG', 'OK', 'OK', 'default']);
    expect(client.send('HELLO 3 AUTH app x')).toContain('redis');
  });

  test('holds a user that it knows to its rules', () => {
    const client = connect(standIn());
    client.send('ACL SETUSER reader on nopass +get ~*');
    client.send('AUTH reader x');
    expect(client.send('SET k v')).toMatch(/^NOPERM/);
  });

  test.each(['CONFIG SET requirepass secret', 'ACL SETUSER app on >secret'])('is strict from %s to a reset', (line) => {
    const server = standIn();
    const client = connect(server);
    client.send(line);
    expect(client.send('AUTH app wrong')).toMatch(/^WRONGPASS/);
    server.turn(() => server.reset());
    expect(client.send('AUTH app wrong')).toBe('OK');
  });
});

test('a reset frees restricted and paused clients, and forgets logs and counts', () => {
  const server = frozenServer();
  const [admin, user] = [connect(server), connect(server)];
  admin.send('CONFIG SET slowlog-log-slower-than 0');
  admin.send('ACL SETUSER u on nopass +incr ~*');
  user.send('AUTH u x');
  user.send('GET k');
  admin.send('CLIENT PAUSE 100000');
  expect(user.send('INCR n')).toBeUndefined();
  server.turn(() => server.reset());
  expect(user.replies.at(-1)).toBe(1);
  expect(['ACL USERS', 'ACL LOG', 'SLOWLOG LEN'].map(user.send)).toEqual([['default'], [], 0]);
  expect(user.send('INFO errorstats')).toBe('# Errorstats\r\n');
});

test('pauses add up to the latest end and the strictest mode, and keys outlast them', () => {
  const server = frozenServer();
  const [admin, client] = [connect(server), connect(server)];
  for (const line of ['SET k v PX 10', 'CLIENT PAUSE 200 WRITE', 'CLIENT PAUSE 100 ALL']) admin.send(line);
  client.send('DBSIZE');
  server.clock.advance(199);
  expect(client.replies).toEqual([]);
  expect(server.databases[0].size).toBe(1);
  server.clock.advance(1);
  expect(client.replies).toEqual([0]);
  expect(client.send('PING')).toBe('PONG');
});

test('timeout closes idle clients, but not those that wait for something', () => {
  const server = frozenServer();
  const [idle, busy, subscriber, blocked] = Array.from({ length: 4 }, () => connect(server));
  idle.send('CONFIG SET timeout 10');
  subscriber.send('SUBSCRIBE news');
  blocked.send('BLPOP jobs 0');
  server.clock.advance(10_999);
  busy.send('PING');
  expect(idle.isClosed).toBe(false);
  server.clock.advance(1);
  expect([idle, busy].map((client) => client.isClosed)).toEqual([true, false]);
  server.clock.advance(1e12);
  expect([busy, subscriber, blocked].map((client) => client.isClosed)).toEqual([true, false, false]);
});

test('maxclients turns the next client away', async () => {
  const server = frozenServer();
  const first = connect(server);
  first.send('CONFIG SET maxclients 1');
  const second = connect(server);
  second.send('SET k v');
  await Promise.resolve();
  expect(second).toMatchObject({ replies: ['ERR max number of clients reached'], isClosed: true });
  expect(first.send('GET k')).toBeNull();
  expect(first.send('INFO stats')).toContain('rejected_connections:1\r\n');
});

test('a client whose unread input outgrows its limit is closed', () => {
  const client = connect(frozenServer());
  client.send('CONFIG SET client-query-buffer-limit 1mb');
  client.send('BLPOP jobs 0');
  client.send('x'.repeat(2 ** 20));
  expect(client.isClosed).toBe(true);
});

test.each(['POST / HTTP/1.1', 'GET / HTTP/1.1\r\nHost: localhost'])('%j ends the connection', (request) => {
  const server = frozenServer();
  const client = connect(server);
  client.send(`${request}\r\n\r\nSET k v`);
  expect(client.isClosed).toBe(true);
  expect(server.databases[0].size).toBe(0);
});

test('DEBUG is for local clients', () => {
  const server = frozenServer();
  expect(connect(server, '192.0.2.1:5000').send('DEBUG SLEEP 0')).toMatch(/^ERR DEBUG command not allowed/);
  expect(connect(server).send('DEBUG SLEEP 0')).toBe('OK');
});

test('a failed save stops writes and PING, unless the setting says otherwise', () => {
  const server = frozenServer();
  server.get(Saves).use({ status: () => ({ lastSaveOk: false }) } as any);
  const client = connect(server);
  expect(client.send('SET k v')).toMatch(/^MISCONF/);
  expect(client.send('PING')).toMatch(/^MISCONF/);
  expect(client.send('GET k')).toBeNull();
  client.send('CONFIG SET stop-writes-on-bgsave-error no');
  expect(client.send('SET k v')).toBe('OK');
});

test.each(['SYNC', 'PSYNC ? -1', 'REPLICAOF localhost 1', 'MODULE LOAD x.so', 'DEBUG SEGFAULT'])(
  '%s fails loudly',
  (line) => {
    expect(connect(frozenServer()).send(line)).toMatch(/^ERR redis-double does not support/);
  },
);
