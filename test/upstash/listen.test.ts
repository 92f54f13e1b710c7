import { Redis } from '@upstash/redis';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { createServer, getServer } from '../../src/index';
import { runBin, scratchFolder, startBin } from '../support/stand-alone';

test('the real client reaches a server on loopback, until that is closed', async () => {
  await using server = createServer();
  const inMemory = server.url;
  const { host, port, url } = await server.listen({ protocol: 'upstash', token: 'secret' });
  expect([host, url, server.url]).toEqual(['127.0.0.1', `http://127.0.0.1:${port}`, inMemory]);
  const redis = new Redis({ url, token: 'secret', retry: false });
  await redis.set('k', { a: 1 });
  expect(getServer(url).dump()).toEqual({ k: '{"a":1}' });
  const subscriber = redis.subscribe('c');
  await new Promise((resolve) => subscriber.on('subscribe', resolve));
  const message = new Promise((resolve) => subscriber.on('message', resolve));
  server.call('PUBLISH', 'c', 'hi');
  expect(await message).toEqual({ channel: 'c', message: 'hi' });
  await subscriber.unsubscribe();
  await server.close();
  await expect(redis.get('k')).rejects.toThrow('fetch failed');
});

test('a body that never ends is answered as soon as it is known to be unwelcome', async () => {
  await using server = createServer();
  const { url } = await server.listen({ protocol: 'upstash', token: 'secret' });
  const statusFor = (token: string, size: number, headers = {}) =>
    new Promise((resolve) => {
      const sending = request(`${url}/set/k?_token=${token}`, { method: 'POST', headers }, ({ statusCode }) => {
        resolve(statusCode);
        sending.destroy();
      });
      sending.on('error', () => {}).write(Buffer.alloc(size));
    });
  expect([await statusFor('wrong', 1), await statusFor('secret', 11 << 20)]).toEqual([401, 400]);
  expect(await statusFor('secret', 1, { 'content-length': 11 << 20 })).toBe(400);
  expect(server.dump()).toEqual({});
});

test('a token that only begins with the right one is wrong', async () => {
  await using server = createServer();
  const { url } = await server.listen({ protocol: 'upstash', token: 'secret' });
  await expect(new Redis({ url, token: 'secret too' }).ping()).rejects.toThrow('WRONGPASS');
});

test.each([
  [{ protocol: 'upstash' }, /needs a token/],
  [{ protocol: 'upstash', token: '' }, /needs a token/],
  [{ protocol: 'upstash', token: 'two words' }, /needs a token/],
  [{ protocol: 'http', token: 't' }, /protocol must be/],
  [{ token: 't' }, /a token is for/],
  [{ protocol: 'upstash', token: 't', host: '' }, /host must be/],
  [{ host: null }, /host must be/],
])('listen(%j) is refused', async (options, message) => {
  await expect(createServer().listen(options as never)).rejects.toThrow(message);
});

test('a cluster is refused', async () => {
  await expect(createServer({ cluster: true }).listen({ protocol: 'upstash', token: 't' })).rejects.toThrow(
    /single server/,
  );
});

test('--upstash-port serves the data of the RESP port', async () => {
  const { output, ask } = await startBin(
    scratchFolder(),
    '--upstash-port',
    '0',
    '--upstash-token',
    'secret',
    '--save',
    '',
  );
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(output.stdout)!;
  await new Redis({ url, token: 'secret' }).set('k', 'v');
  await expect(new Redis({ url, token: 'wrong' }).del('k')).rejects.toThrow('WRONGPASS');
  expect(await ask('GET k')).toBe('"v"');
  expect(output.stdout).not.toContain('secret');
});

test.each([
  ['--upstash-port 0', '--upstash-port: it needs --upstash-token'],
  ['--upstash-token t', '--upstash-token: it needs --upstash-port'],
  ['--upstash-port 70000 --upstash-token t', '--upstash-port: it takes a port, from 0 to 65535'],
  ['--upstash-port 0 --upstash-token=', '--upstash-token: it takes one word, of printable ASCII characters'],
])('%s is refused', async (flags, message) => {
  const { ended, output } = runBin(scratchFolder(), '--port', '0', ...flags.split(' '));
  expect([await ended, output.stderr]).toEqual([1, `redis-double: ${message}\n`]);
});
