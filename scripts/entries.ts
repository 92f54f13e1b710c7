// Writes the public entries: a line of CommonJS each, with an ESM wrapper and types beside it.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { buildSync } from 'esbuild';

const MOCK_OPTIONS = `declare module 'ioredis' {
  interface CommonRedisOptions {
    /** Keys that redis-double writes as the client is constructed, in the shapes that \`seed\` takes. */
    data?: Record<string, unknown>;
    /** Flags that redis-double adds to the server's \`notify-keyspace-events\`, such as 'KEA'. */
    notifyKeyspaceEvents?: string;
  }
}`;

interface ClientEntry {
  /** The name of its files, and of the adapter behind them unless that is given. */
  readonly entry: string;
  readonly adapter?: string;
  readonly client: string;
  /** What it exports even if the client is not installed. */
  readonly names: string[];
  /** Another name for the client, by which a runner's alias does not lead back to the entry. */
  readonly installed?: string;
  /** What we add to its types. */
  readonly types?: string[];
  readonly hasDefault?: boolean;
}

const UPSTASH_NAMES = ['Redis', 'errors', 's', 'SearchIndex', 'VectorIndex'];

const CLIENTS: ClientEntry[] = [
  {
    entry: 'ioredis',
    client: 'ioredis',
    names: ['Redis', 'Cluster'],
    installed: 'ioredis/',
    types: [MOCK_OPTIONS],
    hasDefault: true,
  },
  { entry: 'redis', client: 'redis', names: ['createClient'], installed: 'redis/', hasDefault: true },
  { entry: 'upstash', client: '@upstash/redis', names: UPSTASH_NAMES },
  { entry: 'upstash-node', adapter: 'upstash', client: '@upstash/redis/node', names: UPSTASH_NAMES },
  { entry: 'upstash-cloudflare', client: '@upstash/redis/cloudflare', names: ['Redis', 'errors'] },
];

const SUBPATHS = ['ioredis', 'redis', 'register', 'upstash'];

/** Gives boot.js, or in a bundle bundled.js. No bundler follows the `require` of a module that has another name. */
const LOADER = `((own) => (own.filename && own.require ? own.require('./boot.js') : require('./bundled.js')))(module)`;

/**
 * Never runs. Where the package is external, Next.js and Vercel deploy only the files that they can trace: Turbopack
 * follows the first call and nft the second, while no bundler follows either.
 */
const FOR_TRACERS = `module.exports.forTracers = (own) => {
  const load = require;
  if (!process.turbopack && typeof __webpack_require__ === 'undefined') load('./traced.js');
  own.require(__dirname + '/traced.js');
};
`;

/** Vite's dev server runs a package in `ssr.noExternal` as if it were an ES module. */
const IN_COMMONJS = `if (typeof exports === 'undefined') throw new Error("redis-double is CommonJS. In Vite, add 'redis-double' to ssr.external.");`;

const load = (entry: string): string => `${LOADER}.loadEntry('${entry}');`;
const reexport = (id: string, hasDefault?: boolean): string =>
  `export * from '${id}';${hasDefault ? `\nexport { default } from '${id}';` : ''}`;

function namesExportedBy(file: string): string[] {
  const { metafile } = buildSync({
    entryPoints: [file],
    format: 'esm',
    metafile: true,
    write: false,
    logLevel: 'error',
  });
  return Object.values(metafile.outputs)[0].exports;
}

/** Node finds a CommonJS module's names by reading its text, so a line that never runs declares them. */
const declareNames = (names: string[]): string => `0 && (${names.map((name) => `exports.${name} = `).join('')}0);`;

export function writeEntries(outDir: string): void {
  const write = (file: string, ...lines: string[]): void => {
    mkdirSync(dirname(join(outDir, file)), { recursive: true });
    writeFileSync(join(outDir, file), `${lines.join('\n')}\n`, { mode: file === 'bin.js' ? 0o755 : 0o644 });
  };

  write('bin.js', '#!/usr/bin/env node', `require('./core/cli.js').main();`);
  write('index.js', IN_COMMONJS, `module.exports = ${load('index')}`, declareNames(namesExportedBy('src/index.ts')));
  write('register.js', IN_COMMONJS, load('register'));
  write('register.d.ts', 'export {};');
  for (const extension of ['mjs', 'd.mts']) {
    write(`index.${extension}`, `export * from './index.js';`);
    write(`register.${extension}`, `import './register.js';`);
  }

  for (const { entry, adapter = entry, client, names, installed, types = [], hasDefault } of CLIENTS) {
    // The fixed names let an import get as far as the message that says what to install. The rest are those of the
    // installed version. The parameter hides this `require` from bundlers.
    const installedNames = installed ? [`0 && ((require) => (module.exports = require('${installed}')));`] : [];
    write(`${entry}.js`, IN_COMMONJS, `module.exports = ${load(adapter)}`, declareNames(names), ...installedNames);
    write(`${entry}.mjs`, reexport(`./${entry}.js`, hasDefault));
    // Vite's dev server evaluates an aliased file itself, and leaves CommonJS to Node only if a package's name leads to it.
    write(`${entry}.dev.mjs`, reexport(`redis-double/internal/${entry}`, hasDefault));
    write(`${entry}.d.ts`, `import client = require('${client}');`, 'export = client;', ...types);
    write(`${entry}.d.mts`, reexport(client, hasDefault), ...types);
  }

  const adapters = new Set(['index', 'register', ...CLIENTS.map(({ entry, adapter = entry }) => adapter)]);
  appendFileSync(join(outDir, 'bundled.js'), FOR_TRACERS);
  write(
    'traced.js',
    ...['boot', 'register', ...[...adapters].map((name) => `adapters/${name}`)].map(
      (file) => `require('./${file}.js');`,
    ),
    ...CLIENTS.map(({ client }) => `try { require('${client}'); } catch {}`),
  );

  // Jest 27 knows nothing of "exports", and looks for a folder of the subpath's name.
  for (const name of SUBPATHS) {
    write(`../${name}/package.json`, JSON.stringify({ main: `../${basename(outDir)}/${name}.js` }));
  }
  // Under `automock: true`, Jest takes these in place of mocks whose functions do nothing.
  for (const name of ['boot', 'index', 'register', ...CLIENTS.map(({ entry }) => entry)]) {
    write(`__mocks__/${name}.js`, `module.exports = require('@jest/globals').jest.requireActual('../${name}.js');`);
  }
}
