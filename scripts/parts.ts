// Splits src/ into the core and the parts that it loads on first use, for adapters/loader/parts.ts to load.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

const SOURCE = resolve('src');
const CORE = join(SOURCE, 'index.ts');
const CLI = join(SOURCE, 'cli/main.ts');
const LAZY_REQUIRE = /\brequire\(\s*'(\.[^']*)'/g;
const IMPORT_OF_SOURCE = /(?:^import (?!type )[^;]*|\brequire\(\s*)'((?:\.\.\/)+src\/[^']*)'/gm;

/** `src/commands/json/index.ts` and `src/commands/json` are both `commands-json`. */
const partName = (module: string): string =>
  relative(SOURCE, module)
    .replaceAll(/[\\/]/g, '-')
    .replace(/(-index)?(\.ts)?$/, '');

function modulesNamedIn(folder: string, pattern: RegExp): string[] {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  return files.flatMap((file) => {
    const path = resolve(folder, file);
    return [...readFileSync(path, 'utf8').matchAll(pattern)].map(([, id]) => resolve(dirname(path), id));
  });
}

/** Gives the command line and each module that is required lazily, or imported by an adapter, a file of its own. */
export const splitIntoParts: Plugin = {
  name: 'split-into-parts',
  setup(build) {
    const modules = [CLI, ...modulesNamedIn(SOURCE, LAZY_REQUIRE), ...modulesNamedIn('adapters', IMPORT_OF_SOURCE)];
    const parts = new Map(modules.map((module) => [partName(module), module]));
    build.initialOptions.entryPoints = [...parts.keys()].map((name) => ({ in: `part:${name}`, out: name }));

    build.onResolve({ filter: /^part:/ }, ({ path }) => ({ path: path.slice('part:'.length), namespace: 'part' }));
    // As every part imports the whole core, esbuild keeps the core in one chunk.
    build.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({
      contents: `import ${JSON.stringify(CORE)}; export * from ${JSON.stringify(parts.get(path))};`,
      resolveDir: SOURCE,
    }));
    build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'require-call' ? { path: `./${partName(resolve(resolveDir, path))}.js`, external: true } : undefined,
    );
  },
};

/** Turns an adapter's import of src/ into the loading of that part. */
export const importParts: Plugin = {
  name: 'import-parts',
  setup(build) {
    build.onResolve({ filter: /^(\.\.\/)+src\// }, ({ path, resolveDir }) => ({
      path: partName(resolve(resolveDir, path)),
      namespace: 'part',
    }));
    build.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({
      contents: `module.exports = require('./loader/parts').loadPart(${JSON.stringify(path)});`,
      resolveDir: resolve('adapters'),
    }));
  },
};
