// Installs the built package beside other runners and older versions of them, and runs test/package/runners there.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hasRealRedis, startRealRedis } from '../support/real-redis';
import { ROOT, run, succeed } from '../support/run';

const SLOW = 300_000;
const JEST_27 = 'node_modules/jest/bin/jest.js';
const JEST_30 = join(ROOT, 'node_modules/jest/bin/jest.js');

const scratch = mkdtempSync(join(tmpdir(), 'redis-double-'));
const [current, old] = [join(scratch, 'current'), join(scratch, 'old')];
const manifest = (folder: string) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
const versionOf = (alias: string): string => manifest(join(ROOT, 'node_modules', alias)).version;
const node = (args: string[], cwd = current) => run(process.execPath, args, { cwd });

const TRACING = {
  '@opentelemetry/api': '1.9.1',
  '@opentelemetry/instrumentation': '0.223.3',
  '@opentelemetry/instrumentation-ioredis': '0.71.0',
  '@opentelemetry/instrumentation-redis': '0.71.0',
  '@opentelemetry/sdk-trace-node': '2.12.2',
};

/** Packs the present build. Without its scripts, npm does not build again while other tests are using dist. */
async function pack(): Promise<string> {
  const source = join(scratch, 'source');
  const { files, version } = manifest(ROOT);
  for (const file of files) cpSync(join(ROOT, file), join(source, file), { recursive: true });
  writeFileSync(join(source, 'package.json'), JSON.stringify({ ...manifest(ROOT), scripts: {} }));
  await succeed('npm', ['pack'], { cwd: source });
  return `file:${join(source, `redis-double-${version}.tgz`)}`;
}

async function install(app: string, dependencies: Record<string, string>): Promise<void> {
  cpSync(join(import.meta.dirname, 'runners'), app, { recursive: true });
  for (const file of ['canary.js', 'stores.js']) cpSync(join(import.meta.dirname, 'app', file), join(app, file));
  writeFileSync(
    join(app, 'package.json'),
    JSON.stringify({ private: true, dependencies, ava: { require: ['redis-double/register'] } }),
  );
  await succeed('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund'], { cwd: app, timeout: SLOW });
}

beforeAll(async () => {
  const common = { 'redis-double': await pack(), ...TRACING };
  const runners = { ava: '6.4.1', mocha: '11.8.0', mocha10: 'npm:mocha@10.2.0' };
  await Promise.all([
    install(current, { ...common, ...runners, ioredis: versionOf('ioredis5'), redis: versionOf('redis5') }),
    install(old, { ...common, jest: '27.5.1', ioredis: versionOf('ioredis4'), redis: versionOf('redis4') }),
  ]);
}, SLOW);

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe.concurrent.each(['mocha', 'mocha10'])('%s', (name) => {
  const mocha = (...args: string[]) => node([`node_modules/${name}/bin/mocha.js`, ...args]);

  test.each(['teardown', 'late-teardown'])('counts its failures after a BLPOP in %s.cjs', async (fixture) => {
    const { code, output } = await mocha('--require', `mocha/${fixture}.cjs`, 'mocha/failing.cjs');
    expect(output).toContain('teardown got null');
    expect(code).toBe(2);
  });

  test('waits for tests that have no timeout, and ends with clients left open', async () => {
    const { code, output } = await mocha('mocha/untimed.cjs', 'mocha/left-open.cjs', 'mocha/failing.cjs');
    expect(output).toMatch(/5 passing.*\n +2 failing/);
    expect(code).toBe(2);
  });

  test('does so when a program runs it, with another interface', async () => {
    const program = `new (require('${name}'))({ ui: 'tdd', timeout: 0 })
      .addFile('mocha/left-open.cjs')
      .globalTeardown(require('./mocha/teardown.cjs').mochaGlobalTeardown)
      .run((failures) => console.log('failures:', failures))`;
    const { code, output } = await node(['-e', program]);
    expect(output).toMatch(/1 passing[^]*teardown got null\nfailures: 0/);
    expect(code).toBe(0);
  });
});

test.concurrent.each(['--worker-threads', '--no-worker-threads'])(
  'AVA with %s waits for its tests, and ends with clients left open',
  async (flag) => {
    const { code, output } = await node([
      'node_modules/ava/entrypoints/cli.mjs',
      flag,
      '--timeout=40s',
      'ava/open.mjs',
      'ava/failing.mjs',
    ]);
    expect(output).toMatch(/1 test failed/);
    expect(output.match(/✔ open/g)).toHaveLength(5);
    expect(output).not.toMatch(/Failed to exit|Timed out|hook/);
    expect(code).toBe(1);
  },
);

test.concurrent('node:test waits for its last hook', async () => {
  const { code, output } = await node(['--test-reporter=tap', 'node/hooks.mjs']);
  expect(output).toContain('the last hook has ended');
  expect(output).toMatch(/# pass 5\n# fail 1\n# cancelled 1\n# skipped 1/);
  expect(code).toBe(1);
});

test.concurrent('node:test ends when a hook has thrown', async () => {
  const { code, output } = await node(['--test', '--test-reporter=tap', 'node/failing-hook.cjs']);
  expect(output).toContain('as it should');
  expect(code).toBe(1);
});

describe.concurrent('Jest', () => {
  test.each([
    ['27, with ioredis 4', JEST_27, old],
    ['30', JEST_30, current],
  ])('%s mocks, automocks and unmocks the clients', async (_, jest, app) => {
    const { code, output } = await node([jest, '--runInBand', '--no-cache'], app);
    expect(output).toContain('Test Suites: 6 passed, 6 total');
    expect(code).toBe(0);
  });

  const config = (options: object) => ['--runInBand', '--config', JSON.stringify({ transform: {}, ...options })];

  test('waits for a set-up file when its reporter has no timer', async () => {
    const options = { setupFiles: ['./jest/slow-setup.cjs'], reporters: ['summary'] };
    const { code, output } = await node([JEST_30, ...config(options), 'failing']);
    expect(output).toMatch(/Tests: +1 failed/);
    expect(code).toBe(1);
  });

  test('27 waits for a top-level await when its reporter has no timer', async () => {
    const options = { testMatch: ['**/slow-start.mjs'], moduleFileExtensions: ['js', 'mjs'], reporters: [] };
    const { code, output } = await node(['--experimental-vm-modules', JEST_27, ...config(options)], old);
    expect(output).toContain('the test has run');
    expect(code).toBe(1);
  });

  test('ends when a set-up file has thrown', async () => {
    const { code, output } = await node([JEST_30, ...config({ setupFiles: ['./jest/broken-setup.cjs'] }), 'failing']);
    expect(output).toMatch(/failed to run\s+as it should/);
    expect(code).toBe(1);
  });

  test('frees the files that left timers pending', async () => {
    const files = 6;
    for (let i = 0; i < files; i++) writeFileSync(join(current, `jest/pending-${i}.test.js`), `require('./pending');`);
    // On a busy machine, V8's queue of functions to optimise would keep their files in memory for a while.
    const flags = ['--expose-gc', '--no-concurrent-recompilation'];
    const { code, output } = await node([...flags, JEST_30, ...config({}), 'pending-']);
    const counts = Array.from(output.matchAll(/files in memory: (\d+)/g), ([, count]) => Number(count));
    expect(counts).toHaveLength(files);
    // Jest itself keeps a few.
    expect(counts.at(-1)).toBeLessThanOrEqual(files / 2);
    expect(output).not.toContain('Warning');
    expect(code).toBe(0);
  });
});

describe.runIf(hasRealRedis).concurrent('OpenTelemetry', () => {
  test.each([
    ['ioredis 5 and redis 5', current],
    ['ioredis 4 and redis 4', old],
  ])('gives the spans of %s that it gives on Redis', async (_, app) => {
    const redis = await startRealRedis();
    const url = `redis://127.0.0.1:${redis.port}`;
    const spans = async (...args: string[]) => JSON.parse((await succeed(process.execPath, args, { cwd: app })).stdout);
    const real = await spans('tracing/spans.cjs', url).finally(redis.stop);
    for (const parent of ['ioredis', 'redis']) {
      expect(real).toContainEqual(expect.objectContaining({ parent, name: expect.stringMatching(/incr/i) }));
    }
    expect(await spans('--require', 'redis-double/register', 'tracing/spans.cjs', url)).toEqual(real);
    expect(await spans('tracing/spans.cjs', url, 'redis-double/')).toEqual(real);
  });
});
