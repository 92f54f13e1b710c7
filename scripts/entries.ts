// The public entries' final shape: CommonJS files, with ESM wrappers and types beside them.
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildSync, transformSync } from 'esbuild';
import type { Options } from 'tsup';

type OutputPlugin = NonNullable<Options['plugins']>[number];

/** The entry of each client, and the names that every version of that client exports. */
const CLIENTS = { ioredis: ['Redis', 'Cluster'], redis: ['createClient'] };

const DATA_OPTION = `
declare module 'ioredis' {
  interface CommonRedisOptions {
    /** Keys that redis-double writes as the client is constructed, in the shapes that \`seed\` takes. */
    data?: Record<string, unknown>;
  }
}`;

/** esbuild splits only ES modules, so each chunk is converted afterwards. */
export const toCommonJs: OutputPlugin = {
  name: 'to-commonjs',
  renderChunk: (code) => ({ code: transformSync(code, { format: 'cjs', target: 'node20' }).code }),
};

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

const declareNames = (names: string[]): string => `0 && (${names.map((name) => `exports.${name} = `).join('')}0);\n`;

/**
 * Node finds a CommonJS module's names by reading its text, so lines that never run declare them. A client's names are
 * those of the installed version; the slash keeps a runner's alias from leading back here. The fixed names let an
 * import get as far as the message that says what to install.
 */
function exportDeclarations(entry: string): string | undefined {
  if (entry === 'index') return declareNames(namesExportedBy('src/index.ts'));
  if (!(entry in CLIENTS)) return undefined;
  return `${declareNames(CLIENTS[entry as keyof typeof CLIENTS])}0 && (module.exports = require('${entry}/'));\n`;
}

/** An entry's default export becomes the whole module. */
export const exportDefaults: OutputPlugin = {
  name: 'export-defaults',
  renderChunk(code, { path }) {
    const declarations = exportDeclarations(basename(path, '.js'));
    if (declarations === undefined) return undefined;
    return { code: `${code}module.exports = module.exports.default;\n${declarations}` };
  },
};

export function writeWrappers(outDir: string): void {
  const write = (file: string, text: string): void => writeFileSync(join(outDir, file), `${text}\n`);
  const wrap = (entry: string, text: string): void => {
    write(`${entry}.mjs`, text);
    write(`${entry}.d.mts`, text);
  };
  writeFileSync(join(outDir, 'bin.js'), `#!/usr/bin/env node\nrequire('./parts/cli-main.js');\n`, { mode: 0o755 });
  wrap('index', `export * from './index.js';`);
  wrap('register', `import './register.js';`);
  write('register.d.ts', 'export {};');
  for (const client of Object.keys(CLIENTS)) {
    const additions = client === 'ioredis' ? DATA_OPTION : '';
    const reexport = (id: string): string => `export * from '${id}';\nexport { default } from '${id}';`;
    write(`${client}.mjs`, reexport(`./${client}.js`));
    write(`${client}.d.mts`, reexport(client) + additions);
    write(`${client}.d.ts`, `import client = require('${client}');\nexport = client;${additions}`);
  }
}
