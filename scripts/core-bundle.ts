// Builds src/ as one core, with a file beside it for the command line and for each heavy module.
import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

const CORE = resolve('src/core.ts');
const CLI = resolve('src/cli/main.ts');
const TABLES = ['src/profiles/heavy.ts', 'src/profiles/versions.ts', 'src/transports/heavy.ts'].map((file) =>
  resolve(file),
);

const importsOf = (table: string): string[] =>
  [...readFileSync(table, 'utf8').matchAll(/^import \w+ from '(.*)';/gm)].map(([, id]) => resolve(dirname(table), id));

/** The entries of a build of src/: `core`, `cli`, and what the tables of heavy parts import. */
export const bundleCore: Plugin = {
  name: 'bundle-core',
  setup(build) {
    const heavy = TABLES.flatMap(importsOf);
    const exported: Record<string, string> = {
      core: `export * from ${JSON.stringify(CORE)};`,
      cli: `export * from ${JSON.stringify(CLI)};`,
      ...Object.fromEntries(heavy.map((file) => [basename(file), `export { default } from ${JSON.stringify(file)};`])),
    };
    build.initialOptions.entryPoints = Object.keys(exported).map((name) => ({ in: `entry:${name}`, out: name }));

    build.onResolve({ filter: /^entry:/ }, ({ path }) => ({ path: path.slice('entry:'.length), namespace: 'entry' }));
    // As every entry imports the whole core, esbuild keeps the core in one chunk.
    build.onLoad({ filter: /./, namespace: 'entry' }, ({ path }) => ({
      contents: `import ${JSON.stringify(CORE)}; ${exported[path]}`,
      resolveDir: dirname(CORE),
    }));

    // The table gets a stand-in for each module, which reads the real one when its default export is first used.
    build.onResolve({ filter: /^\./ }, ({ path, importer, namespace }) => {
      if (namespace === 'heavy') return { path, external: true };
      return TABLES.includes(importer) && heavy.includes(resolve(dirname(importer), path))
        ? { path: basename(path), namespace: 'heavy' }
        : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'heavy' }, ({ path }) => ({
      contents: `module.exports = { __esModule: true, get default() { return require('./${path}.js').default; } };`,
    }));
  },
};

/** Points the adapters at the built core. */
export const importCore: Plugin = {
  name: 'import-core',
  setup(build) {
    build.onResolve({ filter: /\/src\/core$/ }, () => ({ path: '../core/core.js', external: true }));
  },
};
