// A client that is written on Bun's or Deno's own sockets. The listener stands for a real Redis.
// Given a folder with a certificate, it uses TLS.
import 'redis-double/register';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { createServer as createTlsServer } from 'node:tls';
import { passthrough } from 'redis-double';

const [folder] = process.argv.slice(2);
const [key, cert] = folder ? ['key', 'cert'].map((name) => readFileSync(`${folder}/${name}.pem`, 'utf8')) : [];

const real = (folder ? createTlsServer({ key, cert }) : createServer()).listen(0, '127.0.0.1');
await once(real, 'listening');
const place = { hostname: '127.0.0.1', port: real.address().port };

const bytes = (message) => new TextEncoder().encode(message);

function bunSenders() {
  const tls = folder && { ca: cert };
  const connect = (socket) => Bun.connect({ ...place, tls, socket });
  const upgrade = async (socket) =>
    (await Bun.connect({ ...place, socket: { data() {} } })).upgradeTLS({ tls, socket });
  const fromHandler = (open, name) => (message) =>
    new Promise((resolve) => {
      open({ data() {}, [name]: (socket) => resolve((async () => socket.end(bytes(message).buffer))()) });
    });
  const afterwards = (open) => async (message) => {
    const { promise: ready, resolve } = Promise.withResolvers();
    const [socket] = await Promise.all([open({ data() {}, [folder ? 'handshake' : 'open']: resolve }), ready]);
    socket.write(message);
    socket.end();
  };
  if (!folder) return [afterwards(connect), fromHandler(connect, 'open')];
  return [
    afterwards(connect),
    afterwards(async (socket) => (await upgrade(socket))[1]),
    ...[connect, upgrade].flatMap((open) => [fromHandler(open, 'open'), fromHandler(open, 'handshake')]),
  ];
}

function denoSenders() {
  const tls = { ...place, caCerts: [cert] };
  const openers = folder
    ? [() => Deno.connectTls(tls), async () => Deno.startTls(await Deno.connect(place), tls)]
    : [() => Deno.connect(place)];
  const writers = [
    async (connection, chunk) => (await connection.write(chunk), connection.close()),
    (connection, chunk) => ReadableStream.from([chunk]).pipeTo(connection.writable),
  ];
  return openers.flatMap((open) => writers.map((write) => async (message) => write(await open(), bytes(message))));
}

const senders = globalThis.Bun ? bunSenders() : denoSenders();

/** All that the next connection carries. One that is cut during the TLS handshake carries nothing. */
const nextText = () =>
  new Promise((resolve) => {
    real.removeAllListeners('tlsClientError').removeAllListeners('secureConnection');
    real.once('tlsClientError', () => resolve(''));
    real.once(folder ? 'secureConnection' : 'connection', (socket) => resolve(text(socket).catch(() => '')));
  });

async function outcomeOf(send, message) {
  const received = nextText();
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
