import dns from 'node:dns';
import net from 'node:net';
import sinon from 'sinon';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createServer } from '../../src';
import { CLIENTS, connect, load, next } from './clients';

afterEach(() => {
  sinon.restore();
  vi.useRealTimers();
});

const FAKE_TIMERS = {
  sinon() {
    // Vitest's own messages need the real nextTick; process.test.ts fakes that too.
    const clock = sinon.useFakeTimers({ now: Date.now(), toNotFake: ['nextTick', 'queueMicrotask'] });
    return (ms: number) => clock.tick(ms);
  },
  vitest: () => vi.useFakeTimers().advanceTimersByTime,
};

describe.each(CLIENTS)('%s', (name) => {
  test('opens no socket and looks up no name', async () => {
    const stubs = [
      sinon.stub(net.Socket.prototype, 'connect').throws(),
      sinon.stub(dns, 'lookup').throws(),
      sinon.stub(dns.promises, 'lookup').throws(),
    ];
    const { send } = await connect(name, 'redis://nowhere.invalid:6390');
    expect(await send('ECHO', 'here')).toBe('here');
    expect(stubs.map((stub) => stub.callCount)).toEqual([0, 0, 0]);
  });

  test('meets every other client at one address, however it is spelled', async () => {
    await (await connect(name, 'redis://127.0.0.1:6391')).send('SET', 'writer', name);
    for (const other of CLIENTS) {
      expect(await (await connect(other, 'redis://localhost:6391')).send('GET', 'writer')).toBe(name);
    }
  });

  test('lets timers fire during a polling loop', async () => {
    const server = createServer();
    const { send } = await connect(name, server.url);
    setTimeout(() => server.call('SET', 'done', 'yes'), 1);
    let reply = null;
    while (reply === null) reply = await send('GET', 'done');
    expect(reply).toBe('yes');
  });

  test.each(Object.entries(FAKE_TIMERS))('follows the fake timers of %s', async (_, install) => {
    const advance = install();
    const { send } = await connect(name, createServer().url);
    await send('SET', 'session', 'open', 'PX', '1500');
    for (let count = 1; count <= 1000; count++) expect(await send('INCR', 'count')).toBe(count);
    const popped = send('BLPOP', 'jobs', '2');
    advance(2001);
    expect(await popped).toBeNull();
    expect(await send('GET', 'session')).toBeNull();
  });

  test('reports a stopped server as a refused connection, and comes back with it', async () => {
    const server = createServer();
    const { client, send } = await connect(name, server.url);
    await send('SET', 'kept', 'yes');
    const refused = new Promise((resolve) => {
      const check = (error: any) => error?.code === 'ECONNREFUSED' && resolve(error);
      client.on('error', check).on('reconnecting', (attempt: any) => check(attempt?.error));
    });
    server.stop();
    expect(await refused).toMatchObject({ syscall: 'connect', port: server.port });
    server.start();
    await next(client, 'ready');
    expect(await send('GET', 'kept')).toBe('yes');
  });
});

test('node-redis’s socket timeout counts from the last traffic', async () => {
  vi.useFakeTimers();
  const redis = load('redis');
  const client = redis.createClient({ url: createServer().url, socket: { socketTimeout: 1000 } });
  const errors: unknown[] = [];
  await client.on('error', (error: unknown) => errors.push(error)).connect();
  await vi.advanceTimersByTimeAsync(900);
  await client.ping();
  await vi.advanceTimersByTimeAsync(900);
  expect(errors).toEqual([]);
  await vi.advanceTimersByTimeAsync(200);
  expect(errors[0]).toBeInstanceOf(redis.SocketTimeoutError);
});
