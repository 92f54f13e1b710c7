import { afterEach, describe, expect, test, vi } from 'vitest';
import Redis from '../../adapters/ioredis';
import { configure, createServer, getServer } from '../../src';
import { parseArguments } from '../../src/cli/directives';
import { profileFrom } from '../../src/cli/profile';
import { defaults } from '../../src/network/options';
import { VERSIONS } from '../../src/profiles/versions';

const versionOf = (server) => /redis_version:(.*)/.exec(server.call('INFO', 'server'))![1];
const modulesOf = (server) => server.call('MODULE', 'LIST').map((entry) => entry[1]);

afterEach(() => {
  vi.unstubAllEnvs();
  delete defaults.emulate;
});

test.each(Object.keys(VERSIONS))('%s is the profile of that name', (name) => {
  expect(VERSIONS[name]().name).toBe(name);
  using server = createServer({ emulate: name });
  expect(server.call('HELLO')[3]).toContain(name.split('-')[1]);
});

test('a patch number is reported as given', () => {
  expect(versionOf(createServer({ emulate: 'redis-7.4.1' }))).toBe('7.4.1');
  expect(versionOf(createServer({ emulate: 'redis-8.0.6' }))).toBe('8.0.6');
});

test.each(['redis-5.0', 'redis-7', '7.4', '', 'constructor', 7.4, null])(
  '%j is refused with the known names',
  (emulate: any) => {
    expect(() => createServer({ emulate })).toThrow(/emulate must be one of .*redis-7.4, redis-8.0/);
  },
);

test('REDIS_DOUBLE_EMULATE is the default, and an option overrides it', () => {
  vi.stubEnv('REDIS_DOUBLE_EMULATE', 'redis-7.4');
  expect(versionOf(createServer())).toMatch(/^7\.4/);
  expect(versionOf(createServer({ emulate: 'redis-8.0' }))).toMatch(/^8\.0/);
  vi.stubEnv('REDIS_DOUBLE_EMULATE', 'seven');
  expect(() => createServer()).toThrow(/REDIS_DOUBLE_EMULATE must be one of/);
});

test('modules are those of the version, unless they are named', () => {
  expect(modulesOf(createServer())).toContain('ReJSON');
  expect(modulesOf(createServer({ emulate: 'redis-7.4' }))).toEqual([]);
  using server = createServer({ emulate: 'redis-7.4', modules: ['json'] });
  expect(modulesOf(server)).toEqual(['ReJSON']);
  expect(server.call('JSON.SET', 'k', '$', '1')).toBe('OK');
  expect(() => server.call('BF.ADD', 'b', 'x')).toThrow("ERR unknown command 'BF.ADD', with args beginning with: 'b'");
  expect(() => createServer({ modules: ['rejson' as any] })).toThrow(/may name json, bloom, .* and not "rejson"/);
  expect(() => createServer({ modules: 'json' as any })).toThrow(/must be an array/);
});

test('the command line takes both', () => {
  const read = (...args) => profileFrom(parseArguments(args).flags);
  expect(read('--emulate', 'redis-7.4.2', '--modules', 'bloom,json')).toMatchObject({
    version: '7.4.2',
    bundled: ['json', 'bloom'],
  });
  expect(read('--modules', 'none').bundled).toEqual([]);
  expect(() => read('--emulate', 'redis')).toThrow(/--emulate must be one of/);
});

describe('a server that exists already', () => {
  test('keeps its clients, keys, scripts and settings', async () => {
    using server = createServer({ config: { databases: 20 } });
    const client = new Redis(server.url);
    server.clock.freeze();
    await client.set('k', 'v', 'EX', 100);
    const sha: any = await client.script('LOAD', 'return 1');
    configure({ emulate: 'redis-7.4' });
    expect(await client.info('server')).toContain('redis_version:7.4');
    expect(await client.multi().get('k').ttl('k').evalsha(sha, 0).select(19).exec()).toEqual(
      ['v', 100, 1, 'OK'].map((reply) => [null, reply]),
    );
    client.disconnect();
    server.reset();
    expect(versionOf(server)).toMatch(/^7\.4/);
  });

  test('is left as it was if the version cannot hold its data', () => {
    using server = getServer('holds-json:6379');
    server.call('JSON.SET', 'doc', '$', '1');
    expect(() => configure({ emulate: 'redis-7.4' })).toThrow(/cannot become redis-7.4: .*ReJSON.*"doc"/);
    expect(server.call('JSON.GET', 'doc')).toBe('1');
    expect(versionOf(createServer())).toMatch(/^8\.0/);
  });

  test('keeps a version of its own', () => {
    using server = createServer({ emulate: 'redis-8.0' });
    configure({ emulate: 'redis-7.4' });
    expect(versionOf(server)).toMatch(/^8\.0/);
  });
});

test.each([{ cluster: true }, { sentinel: 'main' }])('every node of %j has the version', async (options) => {
  using server = createServer({ ...options, emulate: 'redis-7.4' });
  const nodes = options.cluster ? server.cluster.masters : [...server.sentinel.sentinels, ...server.sentinel.replicas];
  for (const { host, port } of nodes) {
    const client = new Redis({ host, port });
    expect(await client.info('server')).toContain('redis_version:7.4');
    client.disconnect();
  }
});
