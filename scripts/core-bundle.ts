// Builds src/ as one core, with a file beside it for the command line and for each heavy module.
import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

const CORE = resolve('src/core.ts');
const CLI = resolve('src/cli/main.ts');
const PROFILES = resolve('src/profiles');
const TABLES = ['heavy.ts', 'versions.ts'].map((file) => resolve(PROFILES, file));

/** The entries of a build of src/: `core`, `cli`, and what the tables of heavy modules and versions import. */
export const bundleCore: Plugin = {
  name: 'bundle-core',
  setup(build) {
    const tables = TABLES.map((table) => readFileSync(table, 'utf8')).join('');
    const heavy = [...tables.matchAll(/^import \w+ from '(.*)';/gm)].map(([, id]) => id);
    const exported: Record<string, string> = {
      core: `export * from ${JSON.stringify(CORE)};`,
      cli: `export * from ${JSON.stringify(CLI)};`,
      ...Object.fromEntries(heavy.map((id) => [basename(id), `export { default } from '${id}';`])),
    };
    build.initialOptions.entryPoints = Object.keys(exported).map((name) => ({ in: `entry:${name}`, out: name }));

    build.onResolve({ filter: /^entry:/ }, ({ path }) => ({ path: path.slice('entry:'.length), namespace: 'entry' }));
    // As every entry imports the whole core, esbuild keeps the core in one chunk.
    build.onLoad({ filter: /./, namespace: 'entry' }, ({ path }) => ({
      contents: `import ${JSON.stringify(CORE)}; ${exported[path]}`,
      resolveDir: PROFILES,
    }));

    // The table gets a stand-in for each module, which reads the real one when its default export is first used.
    build.onResolve({ filter: /^\./ }, ({ path, importer, namespace }) => {
      if (namespace === 'heavy') return { path, external: true };
      return TABLES.includes(importer) && heavy.includes(path)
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
