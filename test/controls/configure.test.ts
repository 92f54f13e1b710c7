import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { configure, createServer, getServer, resetAll, type Options, type RedisDouble } from '../../src';
import { Deployment } from '../../src/network/deployment';
import { defaults } from '../../src/network/options';
import { LIBRARIES } from '../support/clients';
import { succeed } from '../support/run';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  Object.assign(defaults, { clock: undefined, randomSeed: undefined, presets: undefined });
});

const setting = (server: Pick<RedisDouble, 'call'>, name: string) =>
  (server.call('CONFIG', 'GET', name) as string[])[1];

test('configure reaches the servers that exist and those to come, but not their own options', () => {
  const earlier = getServer('earlier:1');
  const own = createServer({ randomSeed: 2, config: { 'LUA-time-limit': 1 } });
  earlier.call('SET', 'k', 'v');
  configure({ randomSeed: 1, config: { databases: 256, 'busy-reply-threshold': 2 } });
  configure({ config: { maxmemory: '1gb', 'lazyfree-lazy-expire': true } });
  expect(earlier.call('GET', 'k')).toBe('v');
  const later = createServer();
  for (const isReset of [false, true]) {
    if (isReset) resetAll();
    expect([earlier, own, later].map((server) => [server.randomSeed, setting(server, 'lua-time-limit')])).toEqual([
      [1, '2'],
      [2, '1'],
      [1, '2'],
    ]);
    for (const server of [earlier, own, later]) {
      expect(server.call('SELECT', 255)).toBe('OK');
      expect([setting(server, 'maxmemory'), setting(server, 'lazyfree-lazy-expire')]).toEqual(['1073741824', 'yes']);
      server.call('CONFIG', 'SET', 'maxmemory', 0);
    }
  }
  resetAll();
});

test("config reaches a cluster's nodes and a sentinel's master, and outlasts their reset", () => {
  configure({ config: { 'maxmemory-policy': 'allkeys-lru' } });
  const cluster = createServer({ cluster: true, config: { hz: 20 } });
  const master = createServer({ sentinel: 'main', config: { hz: 20 } });
  cluster.cluster.failover();
  resetAll();
  for (const node of [...cluster.cluster.masters, master.sentinel.master, ...master.sentinel.replicas])
    expect([setting(node, 'hz'), setting(node, 'maxmemory-policy')]).toEqual(['20', 'allkeys-lru']);
});

test.each([
  [{ clock: 'fake' }, /clock must be 'follow' or 'real'/],
  [{ randomSeed: 1.5 }, /randomSeed must be a whole number/],
  [{ clok: 'real' }, /no option "clok"/],
  [{ config: new Map() }, /config must be an object/],
  [{ config: null }, /config must be an object/],
  [{ config: { hz: 30, databse: 1 } }, /"databse": there is no such setting/],
  [{ config: JSON.parse('{"__proto__": 1}') }, /"__proto__": there is no such setting/],
  [{ config: { hz: 30, maxmemory: 'lots' } }, /"maxmemory": argument must be a memory value/],
  [{ config: { save: [] } }, /"save": it must be a string/],
  [{ config: { databases: 1e9 } }, /at most 65536/],
  [{ config: { port: 1 } }, /its address/],
  [{ config: { 'cluster-enabled': true } }, /not supported/],
  [{ config: { hz: 30, databases: 2 } }, /database 3 is in use/],
])('%j is refused, and changes nothing', (bad, message) => {
  using server = createServer();
  server.seed({ k: 'v' }, { db: 3 });
  const options = { randomSeed: -7, ...bad } as Options;
  expect(() => configure(options)).toThrow(message);
  expect(() => getServer(server.url, options)).toThrow(message);
  for (const each of [server, createServer()]) {
    expect(each.randomSeed).not.toBe(-7);
    expect(setting(each, 'hz')).toBe('10');
  }
  expect(server.dump({ db: 3 })).toEqual({ k: 'v' });
});

describe.each(LIBRARIES)("with clock: 'real', through %s", (_, connect) => {
  test('fake timers move nothing, while real time and clock.advance do', async () => {
    const server = createServer();
    onTestFinished(() => server[Symbol.dispose]());
    const redis = await connect(server);
    configure({ clock: 'real' });
    vi.useFakeTimers();
    await redis.call('SET', 'lock', 'v', 'EX', '600');
    vi.advanceTimersByTime(3_600_000);
    expect(await redis.call('BLPOP', 'none', '0.01')).toBeNull();
    expect(await redis.call('GET', 'lock')).toBe('v');
    server.clock.advance(600_000);
    expect(await redis.call('GET', 'lock')).toBeNull();
  });
});

test.each([
  ['sinon', `require('sinon').useFakeTimers()`],
  ['node:test', `require('node:test').mock.timers.enable()`],
])("clock: 'real' finds the real time when %s's fake timers came first", async (_, fake) => {
  const program = `const start = Date.now(), alive = setTimeout(() => {}, 20_000);
    ${fake};
    require('redis-double').configure({ clock: 'real' });
    const redis = new (require('redis-double/ioredis'))();
    redis.blpop('none', 0.01).then(() => redis.time()).then(([seconds]) => {
      console.log(seconds >= Math.floor(start / 1000));
      alive.unref();
    });`;
  expect((await succeed(process.execPath, ['--no-warnings', '-e', program])).output).toBe('true\n');
});

describe('resetAll', () => {
  test('passes over the servers that nothing has touched since', () => {
    const servers = Array.from({ length: 50 }, () => createServer());
    createServer({ cluster: true });
    createServer({ sentinel: 'main' });
    resetAll();
    const reset = vi.spyOn(Deployment.prototype, 'reset');
    servers[7].call('SET', 'k', 'v');
    resetAll();
    expect(reset).toHaveBeenCalledTimes(1);
    expect(servers[7].dump()).toEqual({});
  });

  test.each<[string, (server: RedisDouble) => unknown]>([
    ['seed', (server) => server.seed({ k: 'v' })],
    ['freeze', (server) => server.clock.freeze(0)],
    ['fail', (server) => server.fail()],
    ['stop', (server) => server.stop()],
  ])('undoes %s on a server that it had passed over', async (_, change) => {
    const server = createServer();
    resetAll();
    change(server);
    resetAll();
    const redis = await LIBRARIES[0][1](server);
    expect(await redis.call('DBSIZE')).toBe(0);
    expect(server.clock.now()).toBeGreaterThan(0);
  });
});
