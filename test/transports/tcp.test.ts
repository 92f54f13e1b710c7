import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { show } from '../../compat-suite/harness/value';
import { accept } from '../../src/transports/tcp';
import { Server } from '../../src/kernel/server';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';
import { startListening } from '../support/listening';
import { connectTo, eventually, scratchFolder, startBin } from '../support/stand-alone';

const MEGABYTE = 1024 * 1024;

const encode = (args: string[]) => `*${args.length}\r\n${args.map((arg) => `$${arg.length}\r\n${arg}\r\n`).join('')}`;
const startWithoutFile = () => startBin(scratchFolder(), '--save', '');

/** A socket that reads nothing until it is asked to. */
function dial(port: number): Socket {
  const socket = connect(port, '127.0.0.1');
  onTestFinished(() => void socket.destroy());
  return socket;
}

/** Writes the whole request before it reads anything, then reads to the end. */
async function exchange(port: number, request: string): Promise<string> {
  const socket = dial(port).end(request);
  await once(socket, 'finish');
  return text(socket);
}

describe('under load', () => {
  test('500 connections count exactly', async () => {
    const { port, ask } = await startWithoutFile();
    const clients = await Promise.all(Array.from({ length: 500 }, () => connectTo(port)));
    const counts = new Set<string>();
    const count = async (client: (typeof clients)[0]) => {
      for (let i = 0; i < 20; i++) counts.add(await client.demand(['INCR', 'total']));
    };
    await Promise.all(clients.map(count));
    expect(counts.size).toBe(10_000);
    expect(await ask('GET total')).toBe('"10000"');
  });

  test('a 64 MB value comes back whole', async () => {
    const { port } = await startWithoutFile();
    const value = '0123456789abcdef'.repeat(4 * MEGABYTE);
    const replies = await exchange(port, `${encode(['SET', 'k', value])}GET k\r\nPING\r\n`);
    expect(replies === `+OK\r\n$${value.length}\r\n${value}\r\n+PONG\r\n`).toBe(true);
  });

  test('a pipeline a million deep is answered to a client that reads only afterwards', async () => {
    const { port, ask } = await startWithoutFile();
    const value = 'v'.repeat(40);
    await ask(`SET k ${value}`);
    const replies = await exchange(port, encode(['GET', 'k']).repeat(1_000_000));
    expect(replies === `$40\r\n${value}\r\n`.repeat(1_000_000)).toBe(true);
  });

  test('a command takes 500,000 arguments', async () => {
    const { connection } = await startWithoutFile();
    const elements = Array.from({ length: 500_000 }, (_, index) => `${index}`);
    expect(await connection.demand(['RPUSH', 'k'].concat(elements))).toBe('500000');
    expect(await connection.demand(['LINDEX', 'k', '-1'])).toBe('"499999"');
  });

  test('the commands of a client that does not read wait until it does', async () => {
    const { port, ask } = await startWithoutFile();
    await ask(`SETRANGE big ${MEGABYTE} x`);
    const socket = dial(port);
    socket.write('GET big\r\nINCR served\r\n'.repeat(200));
    await eventually(async () => expect(await ask('EXISTS served')).toBe('1'));
    expect(Number(await ask('INCRBY served 0'))).toBeLessThan(100);
    socket.resume();
    await eventually(async () => expect(await ask('GET served')).toBe('"200"'));
  });

  test('a subscriber that does not read is dropped', async () => {
    const { port, connection } = await startWithoutFile();
    dial(port)
      .on('error', () => {})
      .write('SUBSCRIBE news\r\n');
    const publish = () => connection.demand(['PUBLISH', 'news', 'x'.repeat(MEGABYTE)]);
    await eventually(async () => expect(await publish()).toBe('1'));
    let delivered = 1;
    while (delivered < 100 && (await publish()) === '1') delivered++;
    expect(delivered).toBeGreaterThan(30);
    expect(delivered).toBeLessThan(100);
  });
});

test.each(['end', 'destroy', 'resetAndDestroy'] as const)(
  'a blocked consumer takes nothing after %s',
  async (leave) => {
    const { port, server, connection } = await startListening();
    const socket = dial(port);
    socket.write('BLPOP jobs 0\r\nBLPOP jobs 0\r\n');
    await eventually(() => expect([...server.clients.values()].some((client) => client.blocked)).toBe(true));
    socket[leave]();
    await eventually(() => expect(server.clients.size).toBe(1));
    await connection.demand(['RPUSH', 'jobs', 'one']);
    expect(await connection.demand(['LRANGE', 'jobs', '0', '-1'])).toBe('["one"]');
  },
);

test('inline commands mix with frames', async () => {
  const { port } = await startListening();
  const replies = await exchange(port, `SET k "a \\x41"\n\r\n${encode(['GET', 'k'])}ECHO 'it\\'s'\r\n`);
  expect(replies).toBe("+OK\r\n$3\r\na A\r\n$4\r\nit's\r\n");
});

test.each([
  ['*2147483648\r\n', 'invalid multibulk length'],
  ['*1\r\n$536870913\r\n', 'invalid bulk length'],
  ['*1\r\n$-1\r\n', 'invalid bulk length'],
  ['*1\r\n+PING\r\n', "expected '$', got '+'"],
  ['GET "k\r\n', 'unbalanced quotes in request'],
])('%j closes that connection alone', async (frame, detail) => {
  const { port, connection } = await startListening();
  const socket = dial(port);
  socket.write(`PING\r\n${frame}SET k 1\r\n`);
  expect(await text(socket)).toBe(`+PONG\r\n-ERR Protocol error: ${detail}\r\n`);
  expect(show(await connection.call(['GET', 'k']))).toBe('nil');
});

test("a web page's request runs no command", async () => {
  const { port, connection } = await startListening();
  for (const method of ['POST', 'PUT']) await exchange(port, `${method} / HTTP/1.1\r\nHost: x\r\n\r\nSET k 1\r\n`);
  expect(await connection.demand(['DBSIZE'])).toBe('0');
});

describe('protected mode', () => {
  /** The first answer to a PING over a make-believe socket. */
  function pingFrom(remoteAddress: string, settings: Record<string, string> = {}): Promise<string> {
    const server = new Server(REDIS_8_0);
    for (const [name, value] of Object.entries(settings)) server.settings.start(name, value);
    return new Promise((resolve) => {
      const socket = new Duplex({ read() {}, write: (chunk) => resolve(`${chunk}`) });
      accept(server, Object.assign(socket, { remoteAddress, destroySoon() {} }) as Socket);
      socket.push('PING\r\n');
    });
  }

  test.each(['127.0.0.1', '127.0.0.2', '::1', '::ffff:127.0.0.1'])('lets in %s', async (address) => {
    expect(await pingFrom(address)).toBe('+PONG\r\n');
  });

  test('refuses another host, unless there is a password or it is off', async () => {
    expect(await pingFrom('192.0.2.127')).toMatch(/^-DENIED Redis is running in protected mode .*\r\n$/);
    expect(await pingFrom('2001:db8::1')).toMatch(/^-DENIED /);
    expect(await pingFrom('192.0.2.1', { requirepass: 'secret' })).toMatch(/^-NOAUTH /);
    expect(await pingFrom('192.0.2.1', { 'protected-mode': 'no' })).toBe('+PONG\r\n');
  });
});
