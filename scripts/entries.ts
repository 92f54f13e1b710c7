// Writes the public entries: a line of CommonJS each, with an ESM wrapper and types beside it.
import { mkdirSync, writeFileSync } from 'node:fs';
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

/** With the names that every version of the client exports, and what we add to its types. */
const CLIENTS = [
  { client: 'ioredis', names: ['Redis', 'Cluster'], types: [MOCK_OPTIONS] },
  { client: 'redis', names: ['createClient'], types: [] },
];

const SUBPATHS = ['ioredis', 'redis', 'register'];

const load = (entry: string): string => `require('./boot.js').loadEntry('${entry}');`;
const reexport = (id: string): string => `export * from '${id}';\nexport { default } from '${id}';`;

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
  write('index.js', `module.exports = ${load('index')}`, declareNames(namesExportedBy('src/index.ts')));
  write('register.js', load('register'));
  write('register.d.ts', 'export {};');
  for (const extension of ['mjs', 'd.mts']) {
    write(`index.${extension}`, `export * from './index.js';`);
    write(`register.${extension}`, `import './register.js';`);
  }

  for (const { client, names, types } of CLIENTS) {
    // The fixed names let an import get as far as the message that says what to install. The rest are those of the
    // installed version, where the slash keeps a runner's alias from leading back here.
    const installedNames = `0 && (module.exports = require('${client}/'));`;
    write(`${client}.js`, `module.exports = ${load(client)}`, declareNames(names), installedNames);
    write(`${client}.mjs`, reexport(`./${client}.js`));
    write(`${client}.d.ts`, `import client = require('${client}');`, 'export = client;', ...types);
    write(`${client}.d.mts`, reexport(client), ...types);
  }

  // Jest 27 knows nothing of "exports", and looks for a folder of the subpath's name.
  for (const name of SUBPATHS) {
    write(`../${name}/package.json`, JSON.stringify({ main: `../${basename(outDir)}/${name}.js` }));
  }
  // Under `automock: true`, Jest takes these in place of mocks whose functions do nothing.
  for (const name of ['boot', 'index', ...SUBPATHS]) {
    write(`__mocks__/${name}.js`, `module.exports = require('@jest/globals').jest.requireActual('../${name}.js');`);
  }
}
