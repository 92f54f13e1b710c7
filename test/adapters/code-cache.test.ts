import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';

const REPOSITORY = join(import.meta.dirname, '../..');
const project = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'code-cache-')));
const installed = (file: string) => join(project, 'node_modules', file);
const cache = installed('.cache/redis-double');
const cacheFiles = () => fs.readdirSync(cache).map((name) => join(cache, name));

function install(name: string, manifest: string) {
  fs.cpSync(dirname(manifest), installed(name), { recursive: true });
  const { paths } = createRequire(manifest).resolve;
  for (const dependency of Object.keys(JSON.parse(fs.readFileSync(manifest, 'utf8')).dependencies ?? {})) {
    const found = paths(dependency)!.map((folder) => join(folder, dependency, 'package.json'));
    install(dependency, found.find(fs.existsSync)!);
  }
}

const APPLICATION = `
const vm = require('node:vm');
const compiled = [];
const cached = [];
vm.Script = class extends vm.Script {
  constructor(text, options) {
    super(text, options);
    if (text) (this.cachedDataRejected === false ? cached : compiled).push(options.filename);
  }
};
const Redis = require('redis-double/ioredis');
(async () => {
  const redis = new Redis();
  await redis.set('key', 'value');
  const value = await redis.get('key');
  const { stack } = await redis.incr('key').catch((error) => error);
  redis.disconnect();
  const closed = await redis.get('key').catch((error) => error.message);
  const extra = await globalThis.extra?.();
  console.log(JSON.stringify({ seen: { value, stack, closed, extra }, compiled, cached }));
})();`;

async function run(args: string[] = [], env = {}) {
  const options = {
    cwd: project,
    env: { ...process.env, NODE_DISABLE_COMPILE_CACHE: '', NODE_V8_COVERAGE: '', ...env },
  };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [...args, 'app.cjs'], options);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

async function withPatch(file: string, patch: (text: string) => string, use: () => Promise<void>) {
  const text = fs.readFileSync(installed(file), 'utf8');
  const { atime, mtime } = fs.statSync(installed(file));
  fs.writeFileSync(installed(file), patch(text));
  fs.utimesSync(installed(file), atime, mtime);
  await use().finally(() => fs.writeFileSync(installed(file), text));
}

let first: any;

beforeAll(async () => {
  for (const name of ['dist', 'package.json'])
    fs.cpSync(join(REPOSITORY, name), installed(`redis-double/${name}`), { recursive: true });
  install('ioredis', join(REPOSITORY, 'node_modules/ioredis5/package.json'));
  fs.writeFileSync(join(project, 'app.cjs'), APPLICATION);
  first = await run();
  fs.cpSync(cache, join(project, 'filled'), { recursive: true });
});

beforeEach(() => {
  fs.rmSync(installed('.cache'), { recursive: true, force: true });
  fs.cpSync(join(project, 'filled'), cache, { recursive: true });
});

afterAll(() => fs.rmSync(project, { recursive: true }));

test('a second process compiles nothing, and sees the same replies and stack traces', async () => {
  expect(first.cached).toEqual([]);
  expect(first.seen.value).toBe('value');
  expect(first.seen.stack).toContain(`${installed('redis-parser/lib/parser.js')}:`);
  expect(await run()).toEqual({ seen: first.seen, compiled: [], cached: first.compiled });
});

test('a patch is noticed, even one that keeps the size and the date', async () => {
  const file = 'ioredis/built/utils/index.js';
  await withPatch(
    file,
    (text) => text.replace('Connection is closed.', 'Connection is CLOSED.'),
    async () => {
      const { seen, compiled } = await run();
      expect([seen.closed, compiled]).toEqual(['Connection is CLOSED.', [installed(file)]]);
      expect((await run()).compiled).toEqual([]);
    },
  );
});

test('other flags of V8 get files of their own', async () => {
  const count = cacheFiles().length;
  expect((await run(['--no-opt'])).cached).toEqual([]);
  expect(cacheFiles()).toHaveLength(2 * count);
});

test('damaged files are passed over, and replaced', async () => {
  const damages = [
    (bytes: Buffer) => bytes.fill(0xab, bytes.length - 200, bytes.length - 100),
    (bytes: Buffer) => bytes.subarray(0, bytes.length >> 1),
    (bytes: Buffer) => bytes.subarray(0, 0),
    (bytes: Buffer) => bytes.fill(0),
  ];
  cacheFiles().forEach((file, i) => fs.writeFileSync(file, damages[i % damages.length](fs.readFileSync(file))));
  expect(await run()).toEqual(first);
  expect((await run()).compiled).toEqual([]);
});

test('a cache that cannot be written costs only time', async () => {
  fs.rmSync(installed('.cache'), { recursive: true });
  fs.writeFileSync(installed('.cache'), 'no folder');
  expect(await run()).toEqual(first);
});

test('processes that run at once leave only whole files, which no other user can change', async () => {
  const files = cacheFiles();
  fs.rmSync(cache, { recursive: true });
  for (const { seen } of await Promise.all([run(), run(), run(), run()])) expect(seen).toEqual(first.seen);
  expect(cacheFiles()).toEqual(files);
  if (process.platform !== 'win32') for (const file of files) expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  expect((await run()).compiled).toEqual([]);
});

test.runIf(process.geteuid?.() === 0)('another user’s files are not run, nor their project written to', async () => {
  for (const file of [...cacheFiles(), installed('')]) fs.chownSync(file, 1234, 1234);
  const result = await run().finally(() => fs.chownSync(installed(''), 0, 0));
  expect(result).toEqual(first);
  for (const file of cacheFiles()) expect(fs.statSync(file).uid).toBe(1234);
});

test('a file that uses import() still can', async () => {
  await withPatch(
    'ioredis/built/Redis.js',
    (text) => `${text}\nglobalThis.extra = async () => (await import('node:path')).basename('a/b');`,
    async () => {
      for (let i = 0; i < 2; i++) expect((await run(['--no-warnings'])).seen.extra).toBe('b');
    },
  );
});

test('a breakpoint in the client’s own file is hit', async () => {
  const file = installed('ioredis/built/Redis.js');
  const lines = fs.readFileSync(file, 'utf8').split('\n');
  const lineNumber = lines.findIndex((line) => line.startsWith('    disconnect(')) + 1;
  fs.writeFileSync(
    join(project, 'debug.cjs'),
    `const session = new (require('node:inspector').Session)();
    const stops = [];
    session.connect();
    session.on('Debugger.paused', ({ params }) => stops.push(params.callFrames[0].functionName));
    session.post('Debugger.enable');
    session.post('Debugger.setBreakpointByUrl', { urlRegex: 'ioredis.built.Redis\\\\.js$', lineNumber: ${lineNumber} });
    globalThis.extra = () => stops;`,
  );
  const { seen, cached } = await run(['--require', './debug.cjs']);
  expect(cached).toContain(file);
  expect(seen.extra).toEqual(['disconnect']);
});

test('coverage counts the client’s own files', async () => {
  const folder = join(project, 'coverage');
  expect(await run([], { NODE_V8_COVERAGE: folder })).toEqual(first);
  const { result } = JSON.parse(fs.readFileSync(join(folder, fs.readdirSync(folder)[0]), 'utf8'));
  const { functions } = result.find(({ url }: any) => url.endsWith('ioredis/built/Redis.js'));
  expect(functions.find(({ functionName }: any) => functionName === 'disconnect').ranges[0].count).toBe(1);
});

test('NODE_DISABLE_COMPILE_CACHE turns it off', async () => {
  fs.rmSync(cache, { recursive: true });
  expect(await run([], { NODE_DISABLE_COMPILE_CACHE: '1' })).toEqual(first);
  expect(fs.existsSync(cache)).toBe(false);
});

test('a Vitest worker writes the cache before it is killed', async () => {
  fs.rmSync(cache, { recursive: true });
  fs.writeFileSync(join(project, 'a.test.mjs'), `import 'redis-double/ioredis'; test('loads', () => {});`);
  const vitest = join(REPOSITORY, 'node_modules/vitest/vitest.mjs');
  await promisify(execFile)(process.execPath, [vitest, 'run', '--globals'], { cwd: project });
  expect(fs.readdirSync(cache).join()).toContain('ioredis');
});
