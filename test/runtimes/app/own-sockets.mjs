// A client that is written on Bun's or Deno's own sockets. The listener stands for a real Redis.
import 'redis-double/register';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { passthrough } from 'redis-double';

const real = createServer().listen(0, '127.0.0.1');
await once(real, 'listening');
const place = { hostname: '127.0.0.1', port: real.address().port };

const bytes = (message) => new TextEncoder().encode(message);
const inBun = (use) => (message) => Bun.connect({ ...place, socket: { data() {} } }).then((it) => use(it, message));
const inDeno = (use) => (message) => Deno.connect(place).then((it) => use(it, bytes(message)));

function onOpen(message) {
  const { promise, resolve } = Promise.withResolvers();
  const open = (socket) => resolve((async () => socket.end(bytes(message).buffer))());
  Bun.connect({ ...place, socket: { data() {}, open } });
  return promise;
}

const senders = globalThis.Bun
  ? [inBun((socket, message) => (socket.write(message), socket.end())), onOpen]
  : [
      inDeno(async (connection, chunk) => (await connection.write(chunk), connection.close())),
      inDeno((connection, chunk) => ReadableStream.from([chunk]).pipeTo(connection.writable)),
    ];

async function outcomeOf(send, message) {
  const received = once(real, 'connection').then(([socket]) => text(socket).catch(() => ''));
  const error = await send(message).then(
    () => undefined,
    ({ message }) => message,
  );
  return { received: await received, isStopped: /stopped a Redis command/.test(error) };
}

let thrown = 0;
const count = (error) => (/stopped a Redis command/.test(error.message) ? thrown++ : assert.ifError(error));
process.on('uncaughtException', count);

const FLUSH = '*1\r\n$8\r\nFLUSHALL\r\n';
for (const send of senders) {
  assert.deepEqual(await outcomeOf(send, FLUSH), { received: '', isStopped: true });
  assert.deepEqual(await outcomeOf(send, 'EHLO test\r\n'), { received: 'EHLO test\r\n', isStopped: false });
  const undo = passthrough(place.port);
  assert.deepEqual(await outcomeOf(send, FLUSH), { received: FLUSH, isStopped: false });
  undo();
}
assert.equal(thrown, senders.length);
real.close();
console.log('it works');
