import { cpSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { describe, expect, test } from 'vitest';
import { app, failureOf, installed, NODE, outputOf, scratchFolder, WORKS } from './support';

const alias = {
  ioredis: 'redis-double/ioredis',
  redis: 'redis-double/redis',
  '@upstash/redis': 'redis-double/upstash',
};

interface Settings {
  alias?: typeof alias;
  external?: string[];
  isForBrowser?: boolean;
}

/** Writes the file, and gives its warnings. */
type Bundler = (entry: string, file: string, settings: Settings) => Promise<unknown[]>;

const isModule = (file: string) => file.endsWith('.mjs');

const withEsbuild =
  (minify: boolean): Bundler =>
  async (entry, outfile, { isForBrowser, ...settings }) => {
    const target = { platform: isForBrowser ? 'browser' : 'node', format: isModule(outfile) ? 'esm' : 'cjs' } as const;
    const options = { absWorkingDir: app, entryPoints: [entry], outfile, bundle: true, minify };
    return (await esbuild.build({ ...options, ...target, ...settings })).warnings;
  };

const withWebpack: Bundler = async (entry, file, { alias, external = [], isForBrowser }) => {
  const stats = await promisify(createRequire(installed('_'))('webpack'))({
    mode: 'production',
    target: isForBrowser ? 'web' : 'node',
    context: app,
    entry,
    resolve: { alias },
    externals: external,
    externalsType: isModule(file) ? 'module' : 'commonjs',
    experiments: { outputModule: isModule(file) },
    output: { path: dirname(file), filename: basename(file), module: isModule(file) },
    optimization: { minimize: false },
  });
  return [...stats.compilation.errors, ...stats.compilation.warnings];
};

const withVite =
  (noExternal: true | undefined): Bundler =>
  async (entry, file, { alias, external, isForBrowser }) => {
    const warnings: string[] = [];
    const entryFileNames = basename(file);
    await vite.build({
      root: app,
      configFile: false,
      logLevel: 'warn',
      customLogger: { ...vite.createLogger('silent'), warn: (text) => void warnings.push(text) },
      resolve: { alias },
      ssr: { noExternal, external },
      build: {
        ssr: !isForBrowser,
        outDir: dirname(file),
        rollupOptions: { input: entry, output: { entryFileNames, format: isModule(file) ? 'es' : 'cjs' } },
      },
    });
    return warnings;
  };

let count = 0;

async function bundle(bundler: Bundler, extension: string, entry: string, settings: Settings = {}): Promise<string> {
  const file = join(app, 'out', `${count++}`, `bundle.${extension}`);
  expect(await bundler(join(app, entry), file, settings)).toEqual([]);
  return file;
}

const elsewhere = scratchFolder();

describe.each([
  ['esbuild', 'cjs', withEsbuild(false)],
  ['esbuild', 'mjs', withEsbuild(false)],
  ['esbuild, minified', 'cjs', withEsbuild(true)],
  ['esbuild, minified', 'mjs', withEsbuild(true)],
  ['webpack', 'cjs', withWebpack],
  ['webpack', 'mjs', withWebpack],
  ['Vite', 'mjs', withVite(undefined)],
  ['Vite, with nothing external', 'mjs', withVite(true)],
])('%s, to .%s', (_, extension, bundler) => {
  const outputFrom = async (entry: string, settings?: Settings) =>
    outputOf(NODE, [await bundle(bundler, extension, entry, settings)], { cwd: elsewhere });

  test('the entries need no setting, in any working directory', async () => {
    expect(await outputFrom('swapped.mjs')).toBe(WORKS);
  });

  test('the entries stand in for the clients by an alias', async () => {
    expect(await outputFrom('plain.mjs', { alias })).toBe(WORKS);
  });

  test('register redirects external clients', async () => {
    // An ES module's imports run ahead of all that is bundled.
    const external = ['ioredis', 'redis', ...(extension === 'mjs' ? ['redis-double', 'redis-double/register'] : [])];
    expect(await outputFrom('registered.mjs', { external })).toBe(WORKS);
  });
});

describe("Vite's dev server", () => {
  const program = (entry: string, ssr: object = {}) => {
    const server = { middlewareMode: true, ws: false, watch: null };
    const config = { configFile: false, logLevel: 'silent', optimizeDeps: { noDiscovery: true }, server, ssr };
    return `const { createServer } = await import(${JSON.stringify(createRequire(import.meta.url).resolve('vite'))});
      const server = await createServer(${JSON.stringify({ ...config, resolve: { alias } })});
      process.once('beforeExit', () => server.close());
      await server.ssrLoadModule('/${entry}');`;
  };
  const args = (...given: Parameters<typeof program>) => ['--input-type=module', '-e', program(...given)];
  const options = { env: { NODE_ENV: 'development' } };

  test.each(['swapped.mjs', 'plain.mjs'])('runs %s', async (entry) => {
    expect(await outputOf(NODE, args(entry), options)).toBe(WORKS);
  });

  test('names the setting that it needs when nothing is external', async () => {
    const failure = await failureOf(NODE, args('plain.mjs', { noExternal: true }), options);
    expect(failure).toContain("add 'redis-double' to ssr.external");
    const ssr = { noExternal: true, external: ['redis-double'] };
    expect(await outputOf(NODE, args('plain.mjs', ssr), options)).toBe(WORKS);
  });
});

test('a bundle that has left its project says what it needs, and runs once it has that', async () => {
  const file = join(elsewhere, 'bundle.mjs');
  cpSync(await bundle(withEsbuild(true), 'mjs', 'swapped.mjs'), file);
  const failure = await failureOf(NODE, [file], { cwd: elsewhere });
  expect(failure).toMatch(/^Error: redis-double\/ioredis is in a bundle.*redis-double-elsewhere.*set NODE_PATH/m);
  expect(await outputOf(NODE, [file], { cwd: elsewhere, env: { NODE_PATH: installed('') } })).toBe(WORKS);
  expect(await outputOf(NODE, [file], { cwd: app })).toBe(WORKS);
});

test('on a Node that is too old for it, a bundle names the setting', async () => {
  const file = await bundle(withEsbuild(false), 'cjs', 'swapped.mjs');
  const program = `delete process.getBuiltinModule; require(${JSON.stringify(file)})`;
  expect(await failureOf(NODE, ['-e', program])).toMatch(/^Error: .*needs Node 20\.16.*"redis-double" as external/m);
});

test('bundles share their servers with each other, and with the installed package', async () => {
  const alone = await bundle(withEsbuild(true), 'cjs', 'count.cjs', { alias });
  const other = await bundle(withWebpack, 'cjs', 'count.cjs', { alias });
  const program = `const server = require('redis-double').getServer(process.env.REDIS_URL);
    process.on('exit', () => console.log(server.call('GET', 'children')))`;
  expect(await outputOf(NODE, ['-r', alone, '-r', other, '-e', program])).toBe('2\n');
});

test.each(['ioredis', 'redis'])('register stops a bundled %s before it dials, and names the setting', async (name) => {
  const external = ['ioredis', 'redis'].filter((other) => other !== name);
  const file = await bundle(withEsbuild(true), 'cjs', 'registered.mjs', { external });
  expect(await failureOf(NODE, [file])).toMatch(/^Error: .*Mark a bundled client as external.*or alias it/m);
});

test.each([
  ['esbuild', withEsbuild(true)],
  ['webpack', withWebpack],
  ['Vite', withVite(true)],
])('a bundle of %s for a browser says that it cannot run there', async (_, bundler) => {
  const code = readFileSync(await bundle(bundler, 'cjs', 'count.cjs', { alias, isForBrowser: true }), 'utf8');
  expect(() => runInNewContext(code, { exports: {}, module: {} })).toThrow(
    'redis-double/ioredis was bundled for a browser or an edge runtime',
  );
});
