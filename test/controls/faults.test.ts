import { once } from 'node:events';
import { connect as connectTcp } from 'node:net';
import { describe, expect, test } from 'vitest';
import { createServer } from '../../src';
import { ioredis, LIBRARIES, nodeRedis } from '../support/clients';

describe.each(LIBRARIES)('through %s', (library, connect) => {
  const start = async () => {
    const server = createServer();
    return { server, redis: await connect(server) };
  };

  test("a failure is the client's own error, strikes only its target, and runs nothing", async () => {
    const { server, redis } = await start();
    server.fail({ command: 'set', key: 'user:*', error: 'READONLY no writes', times: 1 });
    expect(await redis.call('SET', 'other', 'user:1')).toBe('OK');
    const error = await redis.call('SET', 'user:1', 'a').catch((reason) => reason);
    expect(error).toBeInstanceOf(library === 'ioredis' ? ioredis.ReplyError : nodeRedis.ErrorReply);
    expect(error.message).toBe('READONLY no writes');
    expect(await redis.call('GET', 'user:1')).toBeNull();
    expect(await redis.call('SET', 'user:1', 'a')).toBe('OK');
  });

  test('a failure aborts a transaction and reaches into scripts, until it is undone', async () => {
    const { server, redis } = await start();
    const undo = server.fail({ key: /^lock/g, command: ['SET', 'DEL'], error: 'OOM full\r\n+OK' });
    await expect(redis.multi(['INCR', 'n'], ['SET', 'lock', '1'])).rejects.toThrow(/EXECABORT|OOM/);
    await expect(redis.call('EVAL', "return redis.call('DEL', 'lock')", '0')).rejects.toThrow(/^OOM full/);
    undo();
    expect(await redis.multi(['INCR', 'n'], ['SET', 'lock', '1'])).toEqual([1, 'OK']);
  });

  test('a failure with no command spares the handshake', async () => {
    const server = createServer();
    server.fail({ times: 1 });
    await expect((await connect(server)).call('GET', 'k')).rejects.toThrow(/injected by redis-double/);
  });

  test('a failure with no command aborts a transaction as a whole', async () => {
    const { server, redis } = await start();
    server.fail({ error: 'READONLY no writes', times: 1 });
    await expect(redis.multi(['INCR', 'a'], ['INCR', 'b'])).rejects.toThrow(/EXECABORT|READONLY/);
    expect(server.dump()).toEqual({});
  });

  test.each([
    ['is served', (server) => server.call('RPUSH', 'jobs', 'taken')],
    ['times out', (server) => server.clock.advance(5000)],
  ])("a blocking command's reply is lost once it %s", async (_, end) => {
    const { server, redis } = await start();
    server.loseReply({ command: 'BLPOP', times: 1 });
    const log = server.record();
    redis.call('BLPOP', 'jobs', '5').catch(() => {});
    await expect.poll(() => server.call('INFO', 'clients')).toContain('blocked_clients:1');
    expect(log.filter(({ command }) => command === 'BLPOP')).toHaveLength(1);
    end(server);
    expect(server.call('CLIENT', 'LIST')).toBe('');
    expect(server.dump()).toEqual({});
  });

  test('a delay keeps replies in order and holds up no other client', async () => {
    const { server, redis } = await start();
    const other = await connect(server);
    server.clock.freeze();
    server.delay({ command: 'GET', ms: 200 });
    const order: string[] = [];
    const replies = ['GET', 'INCR'].map((name) => redis.call(name, 'k').then(() => order.push(name)));
    await other.call('PING');
    server.clock.advance(199);
    expect(await other.call('EXISTS', 'k')).toBe(0);
    expect(order).toEqual([]);
    server.clock.advance(1);
    await Promise.all(replies);
    expect(order).toEqual(['GET', 'INCR']);
  });

  test('a lost reply leaves the write done: ioredis then applies it twice, and node-redis rejects', async () => {
    const { server, redis } = await start();
    server.loseReply({ command: 'INCR', times: 1 });
    const outcome = await redis.call('INCR', 'n').catch((error) => error.message);
    expect([outcome, server.call('GET', 'n')]).toEqual(
      library === 'ioredis' ? [2, '2'] : ['Socket closed unexpectedly', '1'],
    );
  });

  test("in a transaction it is EXEC's reply that is lost", async () => {
    const { server, redis } = await start();
    server.loseReply({ command: 'SADD', times: 1 });
    const dropped = redis.next('reconnecting');
    redis.multi(['SADD', 's', 'a'], ['SET', 'k', 'v']).catch(() => {});
    await dropped;
    expect(server.dump()).toEqual({ s: new Set(['a']), k: 'v' });
  });

  test('a dropped subscriber comes back subscribed', async () => {
    const { server, redis } = await start();
    const heard: string[] = [];
    await redis.subscribe('news', (message) => heard.push(message));
    const ready = redis.next('ready');
    server.dropConnections();
    expect(server.call('PUBLISH', 'news', 'lost')).toBe(0);
    await ready;
    await expect.poll(() => server.call('PUBLISH', 'news', 'heard')).toBe(1);
    await expect.poll(() => heard).toEqual(['heard']);
  });

  test('a stopped server refuses connections, keeps its data, and then serves the offline queue', async () => {
    const { server, redis } = await start();
    await redis.call('SET', 'k', 'v');
    const retry = redis.next('reconnecting');
    server.stop();
    await retry;
    expect(await redis.next('error')).toMatchObject({ code: 'ECONNREFUSED' });
    const queued = redis.call('GET', 'k');
    server.start();
    expect(await queued).toBe('v');
  });
});

test('a stopped server shuts its TCP port, and opens the same one again', async () => {
  const server = createServer();
  const { port } = await server.listen();
  const dial = () => {
    const socket = connectTcp(port, '127.0.0.1');
    return once(socket, 'connect')
      .then(
        () => 'open',
        (error) => error.code,
      )
      .finally(() => socket.destroy());
  };
  server.stop();
  await expect.poll(dial).toBe('ECONNREFUSED');
  server.start();
  await expect.poll(dial).toBe('open');
  await server.close();
  expect(await dial()).toBe('ECONNREFUSED');
});

test('a fault that could never strike is refused', () => {
  const server = createServer();
  expect(() => server.fail({ command: 'SETT' })).toThrow(/no command "SETT"/);
  expect(() => server.fail({ keys: 'a' } as any)).toThrow(/no option "keys"/);
  expect(() => server.fail({ times: -1 })).toThrow(/times/);
  expect(() => server.delay({} as any)).toThrow(/ms must be/);
  for (const command of [[], /GET/, null, [1]] as any[])
    expect(() => server.stub({ command }, 1)).toThrow(/command must be a name/);
});

test('an argument that would be ignored is refused', () => {
  const server: any = createServer({ cluster: true });
  for (const given of [new Error('OOM'), [], new Map([['command', 'SET']]), /SET/])
    expect(() => server.fail(given)).toThrow(/takes an object with/);
  for (const each of [server, server.cluster.masters[0]])
    expect(() => each.hang({ command: 'GET' })).toThrow(/no arguments.*use delay/);
  expect(() => server.history(5)).toThrow(/no arguments.*slice/);
});

test('close also ends a listen that is still opening', async () => {
  const server = createServer();
  const [{ port }] = await Promise.all([server.listen(), server.close()]);
  await expect(once(connectTcp(port, '127.0.0.1'), 'connect')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
});

test('a key that can never match is refused', () => {
  const server = createServer();
  expect(() => server.fail({ command: 'PUBLISH', key: 'news' })).toThrow(/never match.*"PUBLISH" takes no keys/);
  expect(() => server.delay({ command: ['KEYS', 'CLIENT'], key: '*', ms: 1 })).toThrow(/never match/);
  expect(() => server.loseReply({ command: 'EXEC', key: /k/ })).toThrow(/never match/);
  for (const command of ['EVAL', 'XGROUP', 'SORT', 'SPUBLISH', ['SET', 'PING']])
    expect(() => server.fail({ command, key: '*' })).not.toThrow();
});
