// The REST protocol, as Upstash documents it. Each case runs in memory and over HTTP.
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { answerFetch } from '../../adapters/runtime/fetch';
import { createServer, type RedisDouble } from '../../src/index';
import { MAX_REQUEST_BYTES } from '../../src/transports/upstash/messages';
import { ioredis } from '../support/clients';
import { eventually } from '../support/stand-alone';

const TOKEN = 'se+cret==';
const UNAUTHORIZED = [401, { error: 'WRONGPASS invalid or missing auth token' }];
const KEY_LOCKING = '#!lua flags=allow-key-locking\n';

describe.each(['in memory', 'over HTTP'])('%s', (way) => {
  let server: RedisDouble;
  let base: string;

  beforeEach(async () => {
    server = createServer();
    ({ url: base } = await server.listen({ protocol: 'upstash', token: TOKEN }));
  });
  afterEach(() => server[Symbol.asyncDispose]());

  function raw(target: string, options: RequestInit = {}): Promise<Response> {
    const init = { ...options, headers: { authorization: `Bearer ${TOKEN}`, ...options.headers } };
    const input = base + target;
    if (way === 'over HTTP') return fetch(input, init);
    const proceed = () => expect.unreachable();
    return answerFetch({ input, init, base, target, isDirect: false, proceed }) as Promise<Response>;
  }

  async function ask(target: string, options?: RequestInit) {
    const response = await raw(target, options);
    return [response.status, await response.json()];
  }

  const post = (target: string, body: unknown, headers = {}) =>
    ask(target, { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body), headers });
  const ok = (result: unknown) => [200, { result }];
  const failed = (error: RegExp, status = 400) => [status, { error: expect.stringMatching(error) }];

  test('a command is a path, a path with a body and a query, or a JSON array', async () => {
    server.clock.freeze();
    expect(await ask('/SET/a%2Fb/caf%C3%A9+%25/EX/100')).toEqual(ok('OK'));
    expect(await post('/set/b?EX=200&NX', '{"x": 1}')).toEqual(ok('OK'));
    expect(await ask('/set/c', { method: 'PUT', body: 'put' })).toEqual(ok('OK'));
    expect(await post('', ['rpush', 'list', 'ü', 1.5, true])).toEqual(ok(3));
    expect(await post('/', ['mget', 'a/b', 'b', 'c', 'none'])).toEqual(ok(['café+%', '{"x": 1}', 'put', null]));
    expect(await post('/lrange/list/0/-1', '')).toEqual(ok(['ü', '1.5', 'true']));
    expect([server.call('TTL', 'a/b'), server.call('TTL', 'b')]).toEqual([100, 200]);
    const head = await raw('/get/c', { method: 'HEAD' });
    expect([head.status, await head.text()]).toEqual([200, '']);
  });

  test('numbers keep their digits, both ways', async () => {
    await post('', '\uFEFF[ "mset", "n", 9007199254740993, "f", 1.50, "s", "a\\"1\\\\", "t", "\\u0031" ]\r\n');
    expect(server.dump()).toEqual({ n: '9007199254740993', f: '1.50', s: 'a"1\\', t: '1' });
    expect(await (await raw('/incrby/n/2')).text()).toBe('{"result":9007199254740995}');
  });

  test('replies have the shapes of RESP2', async () => {
    server.call('XADD', 'x', '1-1', 'f', 'v');
    const commands = [
      'zadd z 1.5 m',
      'zrange z 0 -1 withscores',
      'hset h f v',
      'hgetall h',
      'xread streams x 0',
      'lpop no 1',
    ];
    const [, replies] = await post(
      '/pipeline',
      commands.map((command) => command.split(' ')),
    );
    const entries = [['x', [['1-1', ['f', 'v']]]]];
    expect(replies).toEqual([1, ['m', '1.5'], 1, ['f', 'v'], entries, null].map((result) => ({ result })));
  });

  test('bytes that are not UTF-8 are replaced, unless base64 or RESP2 is asked for', async () => {
    await ask('/set/%FF', { method: 'POST', body: Buffer.from([0xfe, 0x41]) });
    const base64 = { 'Upstash-Encoding': 'base64' };
    const resp2 = { 'Upstash-Response-Format': 'resp2' };
    expect(await ask('/get/%ff')).toEqual(ok('\uFFFDA'));
    expect(await ask('/get/%ff', { headers: base64 })).toEqual(ok('/kE='));
    const batch = [['set', 'k', 'OK'], ['mget', 'k', 'no'], ['ping'], ['incr', 'k']];
    const notInteger = 'ERR value is not an integer or out of range';
    expect(await post('/pipeline', batch, base64)).toEqual([
      200,
      [{ result: 'OK' }, { result: ['T0s=', null] }, { result: 'UE9ORw==' }, { error: notInteger }],
    ]);

    const binary = await raw('/get/%ff', { headers: resp2 });
    expect(binary.headers.get('content-type')).toBe('application/octet-stream');
    expect(Buffer.from(await binary.arrayBuffer()).toString('latin1')).toBe('$2\r\n\xfeA\r\n');
    const piped = await raw('/pipeline', { method: 'POST', body: JSON.stringify(batch), headers: resp2 });
    expect(await piped.text()).toBe(`+OK\r\n*2\r\n$2\r\nOK\r\n$-1\r\n+PONG\r\n-${notInteger}\r\n`);
    expect(await post('/multi-exec', [['ping']], resp2)).toEqual([200, [{ result: 'PONG' }]]);
    expect(await ask('/ping', { headers: { ...base64, ...resp2 } })).toEqual(failed(/base64/));
    expect(await ask('/ping', { headers: { 'Upstash-Response-Format': 'resp3' } })).toEqual(failed(/json or resp2/));
  });

  test('a pipeline and a transaction go on past a command that fails', async () => {
    const batch = [
      ['set', 'k', 'x'],
      ['incr', 'k'],
      ['append', 'k', 'y'],
    ];
    const replies = [{ result: 'OK' }, { error: expect.stringMatching(/not an integer/) }, { result: 2 }];
    expect(await post('/pipeline', batch)).toEqual([200, replies]);
    expect(await post('/multi-exec', batch)).toEqual([200, replies]);
    expect(await post('/pipeline', [['set', 'k', null], ['get', 'k'], ['multi'], []])).toEqual([
      200,
      [
        { error: 'ERR null args are not supported' },
        { result: 'xy' },
        { error: 'ERR Command is not allowed in REST: "MULTI"' },
        { error: 'ERR empty command' },
      ],
    ]);
  });

  test.each([
    [['nope'], /^ERR unknown command/],
    [['get'], /^ERR wrong number of arguments/],
    [['exec'], /not allowed in REST/],
    [['set', 'k', {}], /^ERR unsupported arg type/],
  ])('a transaction with %j is discarded whole', async (command, error) => {
    expect(await post('/multi-exec', [['set', 'a', 1], command, ['set', 'b', 1]])).toEqual(failed(error));
    expect(server.dump()).toEqual({});
  });

  test('a bad request gets 400 or 405', async () => {
    expect(await ask('/get')).toEqual([400, { error: "ERR wrong number of arguments for 'get' command" }]);
    for (const body of ['', '{"a":1}', '["get"', `${'['.repeat(100_000)}1.0${']'.repeat(100_000)}`])
      expect(await post('', body)).toEqual(failed(/^ERR failed to parse command/));
    expect(await post('/pipeline', ['get', 'k'])).toEqual(failed(/^ERR failed to parse pipeline command/));
    expect(await post('/multi-exec', [])).toEqual(failed(/^ERR empty transaction/));
    expect(await ask('/ping', { method: 'DELETE' })).toEqual(failed(/method/, 405));
    expect(await post('', ['SEARCH.CREATE', 'i'])).toEqual(failed(/^ERR redis-double does not support SEARCH.CREATE/));
  });

  test('nothing blocks, and nothing changes the connection', async () => {
    for (const command of [
      'blpop l 0',
      'watch k',
      'select 1',
      'hello 3',
      'client reply off',
      'subscribe c',
      'xread block 0 streams x $',
    ])
      expect(await post('', command.split(' '))).toEqual(failed(/^ERR Command is not allowed in REST/));
    expect(await ask('/blmove/a/b/left/left/0')).toEqual(ok(null));
    expect(await ask('/xread/streams/block/0')).toEqual(ok(null));
    expect(server.call('CLIENT', 'LIST')).toBe('');
  });

  test('the token is demanded, in a header or in the query', async () => {
    for (const authorization of ['', 'Bearer', 'Bearer se', `Bearer ${TOKEN}x`, TOKEN])
      expect(await ask('/set/k/v', { headers: { authorization } })).toEqual(UNAUTHORIZED);
    expect(await ask('/monitor?_token=', { headers: { authorization: '' } })).toEqual(UNAUTHORIZED);
    expect(server.dump()).toEqual({});
    server.call('CONFIG', 'SET', 'requirepass', 'password');
    expect(await ask('/ping', { headers: { authorization: 'Bearer password' } })).toEqual(UNAUTHORIZED);
    for (const token of [TOKEN, encodeURIComponent(TOKEN)])
      expect(await ask(`/echo/hi?_token=${token}`, { headers: { authorization: '' } })).toEqual(ok('hi'));
  });

  test('a request of more than 10 MB is refused', async () => {
    expect(await post('/set/k', 'x'.repeat(MAX_REQUEST_BYTES + 1))).toEqual(failed(/^ERR max request size exceeded/));
    expect(server.dump()).toEqual({});
    expect(await post('/append/k', 'x'.repeat(MAX_REQUEST_BYTES))).toEqual(ok(MAX_REQUEST_BYTES));
  });

  test('the sync token changes with a write', async () => {
    const tokenAfter = async (target: string) => (await raw(target)).headers.get('upstash-sync-token');
    const first = await tokenAfter('/set/k/1');
    expect([await tokenAfter('/get/k'), await tokenAfter('/set/k/2')].map((token) => token === first)).toEqual([
      true,
      false,
    ]);
  });

  async function open(target: string) {
    const response = await raw(target, { method: 'POST' });
    expect(response.headers.get('content-type')).toBe('text/event-stream');
    const reader = response.body!.getReader();
    return {
      reader,
      async next(count: number) {
        let text = '';
        while (text.split('\n\n').length <= count) text += Buffer.from((await reader.read()).value!);
        return text;
      },
    };
  }

  test('subscriptions are streams of events, which end with their reader', async () => {
    const [channels, patterns] = [await open('/subscribe/chat/news'), await open('/psubscribe/c*')];
    expect(await channels.next(2)).toBe('data: subscribe,chat,1\n\ndata: subscribe,news,2\n\n');
    expect(await patterns.next(1)).toBe('data: psubscribe,c*,1\n\n');
    expect(await ask('/publish/chat/h%C3%A9,llo')).toEqual(ok(2));
    expect(await channels.next(1)).toBe('data: message,chat,hé,llo\n\n');
    expect(await patterns.next(1)).toBe('data: pmessage,c*,chat,hé,llo\n\n');
    server.call('PUBLISH', 'news', 'a\n\ndata: message,news,forged\r\n b');
    expect(await channels.next(1)).toBe('data: message,news,a\ndata:\ndata:data: message,news,forged\ndata:  b\n\n');
    await channels.reader.cancel();
    await eventually(() => expect(server.call('PUBLISH', 'news', 'gone')).toBe(0));
    server.dropConnections();
    await expect(patterns.reader.read()).rejects.toThrow('terminated');
    expect(await ask('/subscribe')).toEqual(failed(/wrong number of arguments/));
  });

  test('MONITOR is a stream too', async () => {
    const monitor = await open('/monitor');
    expect(await monitor.next(1)).toBe('data: "OK"\n\n');
    await ask('/SET/k/v');
    expect(await monitor.next(1)).toMatch(/^data: \d+\.\d{6} \[0 \S+\] "SET" "k" "v"\n\n$/);
  });

  test('a stubbed SUBSCRIBE gets a plain response', async () => {
    server.stub({ command: 'SUBSCRIBE' }, 'not today');
    expect(await ask('/subscribe/chat')).toEqual(ok('not today'));
  });

  test('a stopped server refuses, and a lost reply fails the request', async () => {
    server.stop();
    await eventually(() =>
      expect(raw('/ping')).rejects.toMatchObject({ message: 'fetch failed', cause: { code: 'ECONNREFUSED' } }),
    );
    server.start();
    await eventually(async () => expect(await ask('/ping')).toEqual(ok('PONG')));
    server.loseReply({ command: 'INCR' });
    await expect(raw('/incr/n')).rejects.toMatchObject({ message: 'fetch failed', cause: { code: 'UND_ERR_SOCKET' } });
    expect(server.dump()).toEqual({ n: '1' });
  });

  test('allow-key-locking keeps a script or a function to its keys, and RESP refuses the flag', async () => {
    const script = `${KEY_LOCKING}return redis.call('incr', ARGV[1])`;
    expect(await post('', ['eval', script, 1, 'k', 'k'])).toEqual(ok(1));
    const dynamic =
      /^ERR Dynamic keys are not allowed in Lua scripts when 'allow-key-locking' flag is set. Key was: other/;
    expect(await post('', ['eval', script, 1, 'k', 'other'])).toEqual(failed(dynamic));
    expect(await post('', ['eval', `${KEY_LOCKING}return redis.call('flushdb')`, 0])).toEqual(failed(/Database-wide/));
    expect(await post('/multi-exec', [['eval', script, 0, 'k']])).toEqual([200, [{ result: 2 }]]);

    expect(await post('', ['eval_ro', `${KEY_LOCKING}return redis.call('get', KEYS[1])`, 1, 'k'])).toEqual(ok('2'));
    expect(await post('', ['eval_ro', script, 1, 'k', 'k'])).toEqual(failed(/Write commands are not allowed/));

    const library = `#!lua name=lib\nredis.register_function{function_name='f', flags={'allow-key-locking'},
      callback=function(keys, args) return redis.call('incr', args[1]) end}`;
    expect(await post('', ['function', 'load', library])).toEqual(ok('lib'));
    const snapshot = server.snapshot();
    server.reset();
    server.restore(snapshot);
    expect(await post('', ['fcall', 'f', 1, 'k', 'k'])).toEqual(ok(3));
    expect(await post('', ['fcall', 'f', 1, 'k', 'other'])).toEqual(failed(dynamic));

    const redis = new ioredis.Redis(server.url);
    const refusal = 'ERR Unexpected flag in script shebang: allow-key-locking';
    await expect(redis.eval(script, 1, 'k', 'k')).rejects.toThrow(refusal);
    await expect(redis.script('LOAD', script)).rejects.toThrow(refusal);
    await expect(redis.function('LOAD', 'REPLACE', library)).rejects.toThrow('unknown flag given');
    await expect(redis.call('SCAN', '0', 'WITHTYPE')).rejects.toThrow('ERR syntax error');
    redis.disconnect();
  });
});
