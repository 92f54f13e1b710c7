// Splits src/ into the core and the parts that it loads on first use, for adapters/loader/boot.ts to load.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

const SOURCE = resolve('src');
const CORE = join(SOURCE, 'index.ts');
const CLI = join(SOURCE, 'cli/main.ts');
const LAZY_REQUIRE = /\brequire\(\s*'(\.[^']*)'/g;
const IMPORT_OF_SOURCE = /(?:^import (?!type )[^;]*|\brequire\(\s*)'((?:\.\.\/)+src\/[^']*)'/gm;

/** `src/types/json/commands/index.ts` and `src/commands/json` are both `commands-json`. */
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
    // With no export it would count as CommonJS, and esbuild would wrap all that it imports in initializers.
    build.onLoad({ filter: /src.cli.main\.ts$/ }, () => ({
      contents: `${readFileSync(CLI, 'utf8')}\nexport {};`,
      loader: 'ts',
    }));
    build.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'require-call' ? { path: `./${partName(resolve(resolveDir, path))}.js`, external: true } : undefined,
    );
  },
};

/** Points an adapter's imports of src/ at the built parts. */
export const importParts: Plugin = {
  name: 'import-parts',
  setup(build) {
    build.onResolve({ filter: /^(\.\.\/)+src\// }, ({ path, resolveDir }) => ({
      path: `../parts/${partName(resolve(resolveDir, path))}.js`,
      external: true,
    }));
  },
};
