// Installs the package as a user would, outside the checkout, and runs test/package/app under the real runners.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ROOT, run, succeed } from '../support/run';
import { startCanary } from './app/canary';

const SLOW = 300_000;
const NPM_INSTALL = ['install', '--prefer-offline', '--no-audit', '--no-fund'];
const TSC_OPTIONS = [
  ...['--noEmit', '--strict', '--skipLibCheck', '--module', 'node16', '--types', 'node'],
  ...['--typeRoots', join(ROOT, 'node_modules/@types')],
];

const scratch = mkdtempSync(join(tmpdir(), 'redis-double-'));
const source = join(scratch, 'source');
const manifest = (folder: string) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
const versionOf = (alias: string): string => manifest(join(ROOT, 'node_modules', alias)).version;
const tool = (name: string) => join(ROOT, 'node_modules/.bin', name);
const tarball = join(scratch, `redis-double-${manifest(ROOT).version}.tgz`);
const outputOf = async (command: string, args: string[], cwd = ROOT) =>
  (await succeed(command, args, { cwd, timeout: SLOW })).output;
const node = (args: string[], cwd: string) => outputOf(process.execPath, args, cwd);

function createApp(name: string, dependencies: Record<string, string>, template = 'app'): string {
  const app = join(scratch, name);
  cpSync(join(import.meta.dirname, template), app, { recursive: true });
  writeFileSync(join(app, 'package.json'), JSON.stringify({ name: 'app', private: true, dependencies }));
  return app;
}

beforeAll(async () => {
  // Packing builds afresh, so it works on a copy: other tests are using dist.
  const files = await outputOf('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0').filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(source, file));
  }
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  await outputOf('npm', ['pack', '--pack-destination', scratch], source);
  await outputOf('npm', ['pack', '--pack-destination', scratch], join(import.meta.dirname, 'library'));
}, SLOW);

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe.each([
  { manager: 'npm', ioredis: 'ioredis5', redis: 'redis3' },
  { manager: 'npm', ioredis: 'ioredis5', redis: 'redis4' },
  { manager: 'pnpm', ioredis: 'ioredis', redis: 'redis5' },
  { manager: 'npm', ioredis: 'ioredis', redis: 'redis' },
])('$manager with $ioredis and $redis', { timeout: SLOW, concurrent: true }, ({ manager, ioredis, redis }) => {
  let app: string;

  beforeAll(async () => {
    app = createApp(redis, {
      'redis-double': `file:${tarball}`,
      library: `file:${join(scratch, 'library-1.0.0.tgz')}`,
      ioredis: versionOf(ioredis),
      redis: versionOf(redis),
    });
    if (manager === 'npm') await outputOf('npm', NPM_INSTALL, app);
    else await node([tool('pnpm'), 'install', '--prefer-offline', '--no-frozen-lockfile', '--hoist=false'], app);
  }, SLOW);

  describe.sequential('the application', () => {
    test('passes under Jest, and leaves no handle open', async () => {
      const output = await node([tool('jest'), '--detectOpenHandles', '--no-cache'], app);
      expect(output).toContain('Test Suites: 8 passed, 8 total');
      expect(output).not.toMatch(/open handle|did not exit|Warning/);
    });

    test('passes under Vitest', async () => {
      expect(await node([tool('vitest'), 'run'], app)).toMatch(/Test Files +3 passed/);
    });

    test('passes under node:test, which ends by itself', async () => {
      const args = ['--import', 'redis-double/register', '--test', '--test-reporter=tap', 'node/register.test.mjs'];
      expect(await node(args, app)).toContain('# pass 11');
    });

    test('sees each export of both clients, from ESM and CommonJS', async () => {
      expect(await node(['node/shapes.mjs'], app)).toContain('same shapes');
    });

    if (redis !== 'redis') return;

    test('passes under Jest as ES modules', async () => {
      const output = await node(['--experimental-vm-modules', tool('jest'), '--runInBand', '--no-cache'], app);
      expect(output).toContain('Test Suites: 2 passed, 2 total');
    });

    test.each([
      ['jest', '--runInBand'],
      ['vitest', 'run'],
    ])('passes the tests of examples/%s', async (runner, flag) => {
      const example = join(app, 'examples', runner);
      cpSync(join(source, 'examples', runner), example, { recursive: true });
      expect(await node([tool(runner), flag], example)).toMatch(/Tests:? +3 passed/);
    });

    test('compiles against the clients’ own types', async () => {
      const files = ['types/usage.cts', 'types/usage.mts'];
      for (const file of files) cpSync(join(app, 'types/usage.ts'), join(app, file));
      expect(await node([tool('tsc'), ...TSC_OPTIONS, ...files, 'types/default-import.cts'], app)).toBe('');
    });
  });
});

describe('Upstash', { timeout: SLOW }, () => {
  let app: string;

  beforeAll(async () => {
    const versions = ['@upstash/redis', '@upstash/ratelimit', '@vercel/kv'].map((name) => [name, versionOf(name)]);
    app = createApp('upstash', { 'redis-double': `file:${tarball}`, ...Object.fromEntries(versions) }, 'upstash');
    cpSync(join(import.meta.dirname, 'app/canary.js'), join(app, 'canary.js'));
    await outputOf('npm', NPM_INSTALL, app);
  }, SLOW);

  test('passes under Jest, with CommonJS and ES modules', async () => {
    const output = await node(['--experimental-vm-modules', tool('jest'), '--detectOpenHandles', '--no-cache'], app);
    expect(output).toContain('Test Suites: 6 passed, 6 total');
    expect(output).not.toMatch(/open handle|did not exit|console\./);
  });

  test('passes under Vitest', async () => {
    expect(await node([tool('vitest'), 'run'], app)).toMatch(/Test Files +3 passed/);
  });

  test('passes under node:test, which ends by itself', async () => {
    const args = ['--import', 'redis-double/register', '--test', '--test-reporter=tap', 'node/register.test.mjs'];
    expect(await node(args, app)).toContain('# pass 4');
  });

  test('compiles against the client’s own types', async () => {
    const files = ['usage.cts', 'usage.mts'];
    for (const file of files) cpSync(join(app, 'usage.ts'), join(app, file));
    expect(await node([tool('tsc'), ...TSC_OPTIONS, ...files], app)).toBe('');
  });
});

describe('the recipes', { timeout: SLOW }, () => {
  let app: string;
  const dependencies = {
    'redis-double': `file:${tarball}`,
    ioredis: versionOf('ioredis'),
    '@nestjs/testing': '12.8.0',
  };

  /** The tests find the canary's address in REDIS_URL. */
  async function outputBesideCanary(...args: string[]): Promise<string> {
    const canary = await startCanary();
    onTestFinished(canary.close);
    const env = { REDIS_URL: `redis://127.0.0.1:${canary.port}` };
    const { output } = await succeed(process.execPath, args, { cwd: app, env, timeout: SLOW });
    expect(canary.received).toEqual([]);
    return output;
  }

  beforeAll(async () => {
    app = createApp('recipes', dependencies, 'recipes');
    await outputOf('npm', NPM_INSTALL, app);
  }, SLOW);

  test('NestJS, and an alias for ioredis-mock, under Vitest', async () => {
    expect(await outputBesideCanary(tool('vitest'), 'run')).toMatch(/Tests +3 passed/);
  });

  test('ioredis-mock is mapped under Jest', async () => {
    expect(await outputBesideCanary(tool('jest'), '--no-cache')).toMatch(/Tests: +1 passed/);
  });

  test('a local package takes the name of ioredis-mock', async () => {
    await outputOf('npm', [...NPM_INSTALL, '--save-dev', './shims/ioredis-mock'], app);
    expect(await outputBesideCanary('--test', '--test-reporter=tap', 'mapped/node.test.mjs')).toContain('# pass 1');
  });
});

test(
  'installs from a git URL, with no client, and says which to install',
  { timeout: SLOW, concurrent: true },
  async () => {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    for (const args of [['init'], ['add', '.'], [...identity, 'commit', '--no-verify', '-m', 'Snapshot']]) {
      await outputOf('git', args, source);
    }
    const app = join(scratch, 'git');
    mkdirSync(app);
    writeFileSync(join(app, 'package.json'), '{}');
    await outputOf('npm', [...NPM_INSTALL, `git+${pathToFileURL(source)}`], app);

    expect(await node(['-p', 'require("redis-double").getServer().call("PING")'], app)).toBe('PONG\n');
    expect(await outputOf(join(app, 'node_modules/.bin/redis-double'), ['--version'], app)).toMatch(/\d+\.\d+/);
    for (const [client, name] of Object.entries({ ioredis: 'Redis', redis: 'createClient' })) {
      const program = `import { ${name} } from 'redis-double/${client}'`;
      const { code, output } = await run(process.execPath, ['--input-type=module', '-e', program], { cwd: app });
      expect(output).toContain(`npm install ${client}`);
      expect(code).toBe(1);
    }
  },
);

test('the tarball holds the licence, the credits and the folders that Jest 27 looks for', async () => {
  const files = [
    'LICENSE',
    'NOTICE',
    ...['ioredis', 'redis', 'register', 'upstash'].map((name) => `${name}/package.json`),
  ];
  const packed = (await outputOf('tar', ['-tzf', tarball])).split('\n');
  expect(packed).toEqual(expect.arrayContaining(files.map((file) => `package/${file}`)));
});

test('publint finds nothing wrong with the tarball', async () => {
  expect(await node([tool('publint'), 'run', '--strict', tarball], scratch)).toMatch(/All good|Suggestions/);
});

test('attw finds nothing wrong with the tarball', async () => {
  expect(await node([tool('attw'), tarball, '--no-definitely-typed'], scratch)).toContain('No problems found');
});
