// The order of events on real time is in compat-suite/scenarios/timing.ts. This is what only the mock can be asked.
import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import net from 'node:net';
import { setImmediate as immediate } from 'node:timers/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createServer } from '../../src';
import { CLIENTS, connect, next } from './clients';

afterEach(() => void vi.useRealTimers());

/** What has become of a reply so far. */
function watch(reply: Promise<unknown>) {
  const state: { value: unknown } = { value: 'pending' };
  reply.then(
    (value) => (state.value = value),
    () => (state.value = 'rejected'),
  );
  return state;
}

async function turns(): Promise<void> {
  for (let i = 0; i < 8; i++) await immediate();
}

describe.each(CLIENTS)('%s', (name) => {
  test('hears other I/O before the reply to a command that I/O set off', async () => {
    const { send } = await connect(name, createServer().url);
    const { port1, port2 } = new MessageChannel();
    const listener = net.createServer();
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    const near = net.connect((listener.address() as net.AddressInfo).port, '127.0.0.1');
    const [[far]] = await Promise.all([once(listener, 'connection'), once(near, 'connect')]);
    const order: string[] = [];
    port1.postMessage('go');
    await once(port2, 'message');
    const reply = send('PING').then(() => order.push('reply'));
    near.write('x');
    await Promise.all([reply, once(far, 'data').then(() => order.push('I/O'))]);
    for (const handle of [port1, listener]) handle.close();
    near.destroy();
    expect(order).toEqual(['I/O', 'reply']);
  });

  test('keeps the order of replies under fake timers', async () => {
    const { url } = createServer();
    const [a, b] = [await connect(name, url), await connect(name, url)];
    vi.useFakeTimers();
    const jobs: string[] = [];
    const work = async (label: string, reply: Promise<unknown>) => {
      await reply;
      for (let i = 0; i < 3; i++) await jobs.push(label);
    };
    await Promise.all([work('b', b.send('BLPOP', 'jobs', '0')), work('a', a.send('RPUSH', 'jobs', 'x'))]);
    expect(jobs.join('')).toBe('bbbaaa');
  });

  test('emits its events in the context that opened it, whoever causes them', async () => {
    const server = createServer();
    const storage = new AsyncLocalStorage();
    const { client } = await storage.run('opener', () => connect(name, server.url));
    const store = new Promise((resolve) => client.once('reconnecting', () => resolve(storage.getStore())));
    storage.run('other', () => server.dropConnections());
    expect(await store).toBe('opener');
    await next(client, 'ready');
    storage.disable();
  });

  test.each(['fake timers', 'a frozen clock'])('times out to the millisecond under %s', async (kind) => {
    const server = createServer();
    const { send } = await connect(name, server.url);
    if (kind === 'fake timers') vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] });
    else server.clock.freeze();
    const advance = kind === 'fake timers' ? vi.advanceTimersByTime : server.clock.advance;
    const popped = watch(send('BLPOP', 'jobs', '1.25'));
    await turns();
    advance(1249);
    await turns();
    expect(popped.value).toBe('pending');
    advance(1);
    await turns();
    expect(popped.value).toBeNull();
  });
});

test('advancing a running clock ends one wait after another, with no tick between them', async () => {
  const server = createServer();
  const [a, b] = [await connect('ioredis', server.url), await connect('ioredis', server.url)];
  server.call('CONFIG', 'SET', 'hz', '1');
  const order: string[] = [];
  const waits = [a.send('BLPOP', 'jobs', '60.1'), a.send('BLPOP', 'jobs', '60.1'), b.send('BLPOP', 'jobs', '90')];
  waits.forEach((wait, i) => void wait.then(() => order.push('aab'[i])));
  server.clock.advance(120_900);
  await turns();
  expect(order.join('')).toBe('aab');
});

describe('DEBUG SLEEP', () => {
  test('ends when the clock is moved past it', async () => {
    const server = createServer();
    const { send } = await connect('ioredis', server.url);
    server.clock.freeze();
    const slept = watch(send('DEBUG', 'SLEEP', '60'));
    server.clock.advance(59_999);
    await turns();
    expect(slept.value).toBe('pending');
    server.clock.advance(1);
    await turns();
    expect(slept.value).toBe('OK');
  });

  test('ends by itself under fake timers', async () => {
    const { send } = await connect('ioredis', createServer().url);
    vi.useFakeTimers();
    expect(await send('DEBUG', 'SLEEP', '0.02')).toBe('OK');
  });

  test('ends at a reset, and what waited for it writes nothing afterwards', async () => {
    const server = createServer();
    const { send } = await connect('ioredis', server.url);
    const replies = [send('DEBUG', 'SLEEP', '60'), send('DEBUG', 'SLEEP', '60'), send('SET', 'key', 'x')];
    server.reset();
    expect(await Promise.all(replies)).toEqual(['OK', 'OK', 'OK']);
    expect(await send('GET', 'key')).toBeNull();
  });

  test('is never answered by a server that stops, which starts again awake', async () => {
    const server = createServer();
    const { client, send } = await connect('redis', server.url);
    const slept = send('DEBUG', 'SLEEP', '60');
    await turns();
    server.stop();
    await expect(slept).rejects.toThrow('Socket closed unexpectedly');
    server.start();
    if (!client.isReady) await next(client, 'ready');
    expect(await send('PING')).toBe('PONG');
  });

  test('is answered over TCP to a client that has sent all it will', async () => {
    await using server = createServer();
    const { port } = await server.listen({ port: 0 });
    const socket = net.connect(port, '127.0.0.1').end('DEBUG SLEEP 0.05\r\nPING\r\n');
    expect((await socket.toArray()).join('')).toBe('+OK\r\n+PONG\r\n');
  });
});
