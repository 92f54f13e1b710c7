import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createServer, type HistoryEntry, type ServerOptions } from '../../src';
import { ioredis, LIBRARIES } from '../support/clients';

/** One line for each entry, with nothing that changes between runs. */
const brief = (entries: HistoryEntry[]) =>
  entries.map(({ args, reply, error, unanswered, faults = [] }) =>
    [args.join(' ').toUpperCase(), unanswered ?? error ?? JSON.stringify(reply), ...faults].join(' | '),
  );

const turn = () => new Promise(setImmediate);

describe.each(LIBRARIES)('through %s', (_, connect) => {
  async function start() {
    const server = createServer();
    const redis = await connect(server);
    server.reset();
    return { server, redis };
  }

  test('an entry has the command, its source and its reply or error', async () => {
    const { server, redis } = await start();
    server.clock.freeze(1000);
    await redis.call('SELECT', '2');
    await redis.call('SET', 'clé', 'é');
    await redis.call('INCR', 'clé').catch(() => {});
    await redis.call('NOPE', 'x').catch(() => {});
    const client = await redis.call('CLIENT', 'ID');
    const common = { client, db: 2, fromScript: false, time: 1000, node: `${server.host}:${server.port}` };
    expect(server.history().slice(1)).toStrictEqual([
      { ...common, command: 'SET', args: ['SET', 'clé', 'é'], reply: 'OK' },
      { ...common, command: 'INCR', args: ['INCR', 'clé'], error: 'ERR value is not an integer or out of range' },
      { ...common, command: 'NOPE', args: ['NOPE', 'x'], error: expect.stringContaining('unknown command') },
      { ...common, command: 'CLIENT ID', args: ['CLIENT', 'ID'], reply: client },
    ]);
  });

  test('a transaction is as the client saw it, and a script is followed by its commands', async () => {
    const { server, redis } = await start();
    await redis.multi(['SET', 'k', 'v'], ['INCR', 'k']).catch(() => {});
    await redis.call('EVAL', "return redis.call('GET', 'k')", '0');
    expect(brief(server.history())).toEqual([
      'MULTI | "OK"',
      'SET K V | "QUEUED"',
      'INCR K | "QUEUED"',
      'EXEC | ["OK",{"error":"ERR value is not an integer or out of range"}]',
      `EVAL RETURN REDIS.CALL('GET', 'K') 0 | "v"`,
      'GET K | "v"',
    ]);
    const [script, inner] = server.history().slice(-2);
    expect([script.fromScript, inner.fromScript, inner.client]).toEqual([false, true, script.client]);
  });

  test('a blocked command has one entry, which gets its reply later', async () => {
    const { server, redis } = await start();
    const served = redis.call('BLPOP', 'a', '0');
    await expect.poll(() => brief(server.history()), { interval: 1 }).toEqual(['BLPOP A 0 | waiting']);
    server.call('RPUSH', 'a', 'x');
    await served;
    const timedOut = redis.call('BLPOP', 'b', '60');
    await turn();
    server.clock.advance(60_000);
    await timedOut;
    redis.call('BLPOP', 'c', '0').catch(() => {});
    await turn();
    server.stop();
    expect(brief(server.history())).toEqual([
      'BLPOP A 0 | ["a","x"]',
      'RPUSH A X | 1',
      'BLPOP B 60 | null',
      'BLPOP C 0 | disconnected',
    ]);
  });

  test('faults and stubs are named', async () => {
    const { server, redis } = await start();
    server.delay({ command: 'GET', ms: 1, times: 1 });
    server.fail({ command: 'GET', error: 'OOM full', times: 1 });
    server.stub({ command: 'GET' }, 'stubbed');
    server.loseReply({ command: 'INCR', times: 1 });
    await redis.call('GET', 'k').catch(() => {});
    await redis.call('GET', 'k');
    await redis.call('INCR', 'n').catch(() => {});
    expect(brief(server.history()).slice(0, 3)).toEqual([
      'GET K | OOM full | delay | fail',
      'GET K | "stubbed" | stub',
      'INCR N | 1 | loseReply',
    ]);
  });
});

test('it keeps the latest 200 commands, until a reset', () => {
  const server = createServer();
  for (let i = 0; i < 1234; i++) server.call('INCR', 'n');
  expect(server.history().map(({ reply }) => reply)).toEqual(Array.from({ length: 200 }, (_, i) => 1035 + i));
  server.reset();
  expect(server.history()).toEqual([]);
});

test('long values and long lists are cut short, and record() has them whole', () => {
  const server = createServer();
  const log = server.record();
  const items = Array.from({ length: 1000 }, (_, i) => `${i}`);
  server.call('SET', 'k', 'x'.repeat(5000), 'EX', 60);
  server.call('GET', 'k');
  server.call('RPUSH', 'l', ...items);
  server.call('LRANGE', 'l', 0, -1);
  const [set, get, push, range] = server.history();
  const cut = `${'x'.repeat(1024)}... (3976 more bytes)`;
  expect([set.args, get.reply]).toEqual([['SET', 'k', cut, 'EX', '60'], cut]);
  expect(push.args).toEqual(['RPUSH', 'l', ...items.slice(0, 29), '... (971 more items)']);
  expect(range.reply).toEqual([...items.slice(0, 31), '... (969 more items)']);
  expect([log[0].args[2].length, log[2].args.length]).toEqual([5000, 1002]);
});

test('an entry changes neither with the data nor with what its readers do', async () => {
  const server = createServer();
  const redis = new ioredis.Redis(server.url);
  onTestFinished(() => redis.disconnect());
  await redis.setbit('bits', 1, 1);
  await redis.rpush('list', 'a');
  const replies = [await redis.getBuffer('bits'), await redis.lrange('list', 0, -1)] as const;
  const before = structuredClone(server.history());
  replies[0]!.fill(0);
  replies[1].push('mine');
  for (const entry of server.history()) entry.args.length = 0;
  await redis.setbit('bits', 2, 1);
  await redis.rpush('list', 'b');
  expect(server.history().slice(0, before.length)).toEqual(before);
});

test('a cluster has one history, in order, that names the nodes', async () => {
  const server = createServer({ cluster: true });
  const keys = ['a', 'b', 'c', 'a'];
  for (const key of keys) server.call('GET', key);
  const nodes = keys.map((key) => server.cluster.masterOf(key)).map(({ host, port }) => `${host}:${port}`);
  expect(server.history().map(({ args, node }) => [args[1], node])).toEqual(keys.map((key, i) => [key, nodes[i]]));
});

const SECRET = 'hunter2';
const WITH_SECRETS = [
  ['AUTH', SECRET],
  ['auth', 'user', SECRET],
  ['HELLO', '3', 'AUTH', 'user', SECRET],
  ['ACL', 'SETUSER', 'user', 'on', `>${SECRET}`],
  ['ACL', 'SETUSER', 'other', `<${SECRET}`],
  ['ACL', 'SETUSER', 'other', SECRET],
  ['ACL', 'GETUSER', 'user'],
  ['ACL', 'LIST'],
  ['ACL', 'GENPASS'],
  ['CONFIG', 'SET', 'masterauth', SECRET],
  ['CONFIG', 'SET', 'maxmemory', '0', 'requirepass', SECRET],
  ['CONFIG', 'GET', 'master*'],
  ['config', 'get', 'requirepass'],
  ['MIGRATE', '127.0.0.1', '1', 'k', '0', '1', 'AUTH', SECRET],
  ['MIGRATE', '127.0.0.1', '1', 'k', '0', '1', 'AUTH2', 'user', SECRET],
  ['SENTINEL', 'SET', 'main', 'auth-pass', SECRET],
  ['SENTINEL', 'CONFIG', 'SET', 'sentinel-pass', SECRET],
  ['HELLO', '3', 'SETNAME', 'auth', 'AUTH', 'user', SECRET],
  ['ACL', 'SETUSER', 'other', `<it's ${SECRET.repeat(200)}`],
  ['ACL', 'DRYRUN', 'user', 'AUTH', SECRET],
  ['COMMAND', 'GETKEYS', 'MIGRATE', '127.0.0.1', '1', 'k', '0', '1', 'AUTH', SECRET],
  [`AUTH ${SECRET}`],
  ['CONFIG SET', 'requirepass', SECRET],
  ['CONFIG', 'SET', 'maxmemory', 'requirepass', SECRET],
  ['MIGRATE', '127.0.0.1', '1', 'k', '0', 'AUTH', SECRET],
  ['SCRIPT', 'LOAD', `return redis.call("auth", "${SECRET}")`],
  ['SCRIPT', 'LOAD', `local send = redis.call; send([[auth]], "${SECRET}")`],
  ['ACL', 'RESTTOKEN', 'user', SECRET],
  [' AUTH', SECRET],
  ['HELLO', '3', 'user', SECRET],
  ['HELLO', SECRET],
  ['ACL', 'SETUSR', 'user', `>${SECRET}`],
  ['CONFIG', 'requirepass', SECRET],
  ['CONFIG', 'SET', 'requirepas', SECRET],
  ['MODULE', 'LOAD', 'search.so', 'OSS_GLOBAL_PASSWORD', SECRET],
  ['EVALSHA', 'f'.repeat(40), '1', 'k', SECRET],
  ['FCALL', 'missing', 'no count', SECRET],
];

describe.each(['redis-8.0', 'redis-6.2', 'valkey-9.0'])('%s', (emulate) => {
  test.each(WITH_SECRETS.map((args) => [args]))('hides the password of %j, in a transaction too', (args) => {
    const server = createServer({ emulate, config: { requirepass: SECRET, masterauth: SECRET } });
    server.call('ACL', 'SETUSER', 'user', `>${SECRET}`);
    for (const each of [args, ['MULTI'], args, ['EXEC']]) {
      try {
        server.call(...each);
      } catch {
        // Its error is in the history.
      }
    }
    expect(server.history()).toHaveLength(5);
    expect(JSON.stringify(server.history())).not.toMatch(new RegExp(`${SECRET}|[\\da-f]{64}`));
  });
});

/** A server, and all that its history and its log have shown. */
function watched(options?: ServerOptions) {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => void (write.mockRestore(), vi.unstubAllEnvs()));
  vi.stubEnv('REDIS_DOUBLE_LOG', '1');
  const server = createServer(options);
  return { server, shown: () => JSON.stringify(server.history()) + write.mock.calls.join('') };
}

test.each([
  `redis.call('AUTH', ARGV[1])`,
  `redis.pcall('CONFIG', 'SET', 'requirepass', '${SECRET}')`,
  `redis.pcall('ACL', 'SETUSER', 'user', '>' .. ARGV[1])`,
  `redis.pcall('MIGRATE', '127.0.0.1', '1', 'k', '0', '1', 'AUTH', ARGV[1])`,
  `local name = 'AUTH'; redis.pcall(name, ARGV[1])`,
  `if #KEYS > 0 then redis.call('AUTH', ARGV[1]) end`,
  `${'-- A long comment.\n'.repeat(99)} if #KEYS > 0 then redis.call('AUTH', ARGV[1]) end`,
  `redis.pcall('AUTH', ARGV[1]); return { ARGV[1], { ok = ARGV[1] } }`,
  `redis.pcall('AUTH', ARGV[1]); return redis.error_reply(ARGV[1] .. ' is wrong')`,
])('script %# does not give away its password, whether it runs, is queued or is refused', async (script) => {
  const { server, shown } = watched({ emulate: 'valkey-8.1', config: { 'slowlog-log-slower-than': 0 } });
  const redis = new ioredis.Redis(server.url);
  onTestFinished(() => redis.disconnect());
  const sha = server.call('SCRIPT', 'LOAD', script) as string;
  server.call('FUNCTION', 'LOAD', `#!lua name=lib\nredis.register_function('f', function(KEYS, ARGV) ${script} end)`);
  const calls = [
    ['EVAL', script, '0', SECRET],
    ['EVALSHA', sha, '0', SECRET],
    ['FCALL', 'f', '0', SECRET],
  ];
  const send = (...commands: string[][]) =>
    Promise.allSettled(commands.map(([name, ...args]) => redis.call(name, args)));
  await send(...calls, ['MULTI'], ...calls, ['EXEC'], ['MULTI'], ...calls, ['DISCARD']);
  server.delay({ ms: 1, times: 3 });
  server.fail({ times: 3 });
  await send(...calls, ['SCRIPT', 'SHOW', sha], ['FUNCTION', 'LIST', 'WITHCODE'], ['FUNCTION', 'DUMP']);
  await send(['SLOWLOG', 'GET'], ['COMMANDLOG', 'GET', '-1', 'slow']);
  expect(server.history().filter(({ command }) => /^(EVAL|FCALL)/.test(command))).toHaveLength(12);
  expect(shown()).toContain(`EVALSHA ${sha} "(redacted)" "(redacted)" -> "QUEUED"`);
  expect(shown()).not.toContain(SECRET);
});

test('a script that is given its command, or spells it in parts, does not give its password away', () => {
  const { server, shown } = watched();
  server.call('EVAL', `redis.pcall('au' .. 'th', ARGV[1]); return ARGV[1]`, 0, SECRET);
  server.call('MULTI');
  server.call('EVAL', 'redis.pcall(unpack(ARGV))', 0, 'AUTH', SECRET);
  server.call('EXEC');
  expect(shown()).not.toContain(SECRET);
  server.call('MULTI');
  server.call('EVAL', `redis.pcall('au' .. 'th', ARGV[1]); return ARGV[1]`, 0, SECRET);
  server.call('EXEC');
  expect(JSON.stringify(server.history())).not.toContain(SECRET);
});

test('other scripts stay readable, and so do the keys of one that the server lacks', () => {
  const { server, shown } = watched();
  const sha = server.call('SCRIPT', 'LOAD', 'return ARGV[1]') as string;
  for (const args of [['MULTI'], ['EVALSHA', sha, 1, 'auth:1', 'plain'], ['EXEC']]) server.call(...args);
  server.call('EVAL', `redis.pcall('AUTH', ARGV[1])`, 0, SECRET);
  expect(() => server.call('FCALL', 'missing', 1, 'k', 'v')).toThrow();
  expect(shown()).toContain(`EVALSHA ${sha} 1 auth:1 plain -> "QUEUED"`);
  expect(shown()).toContain('FCALL missing 1 k "(redacted)" -> (error) "ERR Function not found"');
  expect(server.history().slice(2, 4)).toMatchObject([{ args: { 4: 'plain' } }, { reply: ['plain'] }]);
});

test("a password that was sent as the user's name is hidden in ACL LOG too", () => {
  const { server, shown } = watched();
  expect(() => server.call('AUTH', SECRET, 'default')).toThrow(/WRONGPASS/);
  expect(server.call('ACL', 'LOG')![0]).toContain(SECRET);
  expect(shown()).not.toContain(SECRET);
});

test('HELLO stays readable up to its credentials', () => {
  const server = createServer();
  for (const rest of [[], [2], [2, 'SETNAME', 'app'], [2, 'AUTH', 'default', SECRET]]) server.call('HELLO', ...rest);
  expect(server.history().map(({ args }) => args.join(' '))).toEqual([
    'HELLO',
    'HELLO 2',
    'HELLO 2 SETNAME app',
    'HELLO 2 AUTH (redacted) (redacted)',
  ]);
});

test('SLOWLOG hides the password of a client that is named like an option', () => {
  const server = createServer({ config: { 'slowlog-log-slower-than': 0 } });
  server.call('HELLO', 2, 'SETNAME', 'auth', 'AUTH', 'default', SECRET);
  expect(server.call('SLOWLOG', 'GET', 1)![0][3].join(' ')).toBe('HELLO 2 SETNAME auth AUTH (redacted) (redacted)');
});

test('hides the arguments of a script that is too long to keep', () => {
  const server = createServer();
  server.call('EVAL', `${' '.repeat(70_000)} if #KEYS > 1 then redis.call('AUTH', ARGV[1]) end`, 1, 'k', SECRET);
  expect(server.history()[0].args.slice(-3)).toEqual(['1', 'k', '(redacted)']);
});

test('what is no password stays readable', () => {
  const server = createServer({ config: { requirepass: SECRET } });
  server.call('SET', 'requirepass', 'auth');
  server.call('CONFIG', 'GET', 'maxmemory');
  server.call('EVAL', "return redis.call('GET', 'auth')", 0, 'auth');
  server.call('ECHO', "call('auth', 1)");
  expect(() => server.call('CONFIG', 'SET', 'requirepass')).toThrow();
  expect(brief(server.history())).toEqual([
    'SET REQUIREPASS AUTH | "OK"',
    'CONFIG GET MAXMEMORY | ["maxmemory","0"]',
    "EVAL RETURN REDIS.CALL('GET', 'AUTH') 0 AUTH | null",
    'GET AUTH | null',
    `ECHO CALL('AUTH', 1) | "call('auth', 1)"`,
    "CONFIG SET REQUIREPASS | ERR wrong number of arguments for 'config|set' command",
  ]);
});

test.each<[ServerOptions, string, RegExp | undefined]>([
  [{ emulate: 'redis-7.2' }, 'HEXPIRE', /emulates redis-7.2.* redis-7.4 has it/],
  [{ emulate: 'valkey-8.1' }, 'HEXPIRE', /valkey-9.0 has it/],
  [{ modules: [] }, 'JSON.GET', /modules option/],
  [{}, 'NOPE', undefined],
  [{}, 'CLIENT NOPE', undefined],
  [{}, 'CLIENT CAPA', /valkey-8.0 has it/],
])('with %j, the hint for %s is %s', (options, command, hint) => {
  const server = createServer(options);
  expect(() => server.call(...command.split(' '), 'k')).toThrow(/unknown (sub)?command/);
  expect(server.history()[0].hint).toEqual(hint && expect.stringMatching(hint));
});

test('a command that a script may not send is there, with its hint', () => {
  const server = createServer({ emulate: 'redis-7.2' });
  server.call('EVAL', "redis.pcall('GET'); redis.pcall('HEXPIRE', 'k')", 0);
  expect(server.history().slice(1)).toMatchObject([
    { command: 'GET', fromScript: true, error: expect.stringContaining('Wrong number of args') },
    { command: 'HEXPIRE', fromScript: true, hint: expect.stringContaining('redis-7.4 has it') },
  ]);
});

test('REDIS_DOUBLE_LOG prints a line for each command, whatever its text', () => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => void (write.mockRestore(), vi.unstubAllEnvs()));
  vi.stubEnv('REDIS_DOUBLE_LOG', '0');
  createServer().call('PING');
  vi.stubEnv('REDIS_DOUBLE_LOG', '1');
  const server = createServer();
  server.call('ECHO', 'é\n\x1b[2J\x9b\u202e"');
  expect(() => server.call('AUTH', 'user', SECRET)).toThrow();
  const head = `redis-double [${server.host}:6379 client 0 db 0]`;
  const text = String.raw`"é\n\u001b[2J\u009b\u202e\""`;
  expect(write.mock.calls.flat()).toEqual([
    `${head} ECHO ${text} -> ${text}\n`,
    `${head} AUTH "(redacted)" "(redacted)" -> (error) "WRONGPASS invalid username-password pair or user is disabled."\n`,
  ]);
});
