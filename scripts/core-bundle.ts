// Builds src/ as two main files, the engine and the rest of the core, with a file beside them for the command line and
// for each heavy part. The engine is the layers that hold no server, which Jest's test files can therefore share.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { build as bundle, type Metafile, type Plugin } from 'esbuild';

const CORE = resolve('src/core.ts');
const CLI = resolve('src/cli/main.ts');
const TABLES = ['src/profiles/heavy.ts', 'src/profiles/versions.ts', 'src/transports/heavy.ts'].map((file) =>
  resolve(file),
);

const importsOf = (table: string): string[] =>
  [...readFileSync(table, 'utf8').matchAll(/^import \w+ from '(.*)';/gm)].map(([, id]) => resolve(dirname(table), id));

const isHeavyImport = ({ path, importer }: { path: string; importer: string }, heavy: string[]): boolean =>
  TABLES.includes(importer) && heavy.includes(resolve(dirname(importer), path));

const ENGINE_LAYERS = ['profiles', 'features', 'types', 'kernel', 'lua', 'rdb', 'data', 'protocol'];
const isInEngine = (file: string): boolean =>
  ENGINE_LAYERS.some((layer) => resolve(file).startsWith(resolve('src', layer) + sep));

/** The engine's files that every test loads. */
async function engineSources(heavy: string[]): Promise<string[]> {
  const withoutHeavy: Plugin = {
    name: 'without-heavy',
    setup: (build) =>
      build.onResolve({ filter: /^\./ }, (id) => (isHeavyImport(id, heavy) ? { external: true } : undefined)),
  };
  const options = { bundle: true, write: false, metafile: true, platform: 'node' } as const;
  const { metafile } = await bundle({ ...options, entryPoints: [CORE], plugins: [withoutHeavy] });
  return Object.keys(metafile.inputs)
    .filter(isInEngine)
    .map((file) => resolve(file));
}

/** The built files that have no source from above the engine, in themselves or in what they import. */
function engineFiles({ outputs }: Metafile): string[] {
  const isAbove = (source: string): boolean => source.startsWith('src/') && !isInEngine(source);
  const isPure = (file: string): boolean =>
    !Object.keys(outputs[file].inputs).some(isAbove) &&
    outputs[file].imports.every(({ path, external }) => external || isPure(path));
  return Object.keys(outputs)
    .filter(isPure)
    .map((file) => basename(file));
}

/** The entries of a build of src/: `core`, `cli`, and what the tables of heavy parts import. */
export const bundleCore: Plugin = {
  name: 'bundle-core',
  async setup(build) {
    const heavy = TABLES.flatMap(importsOf);
    const engine = await engineSources(heavy);
    const inEngine = heavy.filter(isInEngine).map((file) => basename(file));
    const exported: Record<string, string> = {
      core: `export * from ${JSON.stringify(CORE)};`,
      cli: `export * from ${JSON.stringify(CLI)};`,
      ...Object.fromEntries(heavy.map((file) => [basename(file), `export { default } from ${JSON.stringify(file)};`])),
    };
    build.initialOptions.entryPoints = Object.keys(exported).map((name) => ({ in: `entry:${name}`, out: name }));

    build.onResolve({ filter: /^entry:/ }, ({ path }) => ({ path: path.slice('entry:'.length), namespace: 'entry' }));
    // As each entry imports the whole engine or the whole core, esbuild keeps each of those in one chunk.
    build.onLoad({ filter: /./, namespace: 'entry' }, ({ path }) => ({
      contents: `${(inEngine.includes(path) ? engine : [CORE]).map((file) => `import ${JSON.stringify(file)};`).join('')} ${exported[path]}`,
      resolveDir: dirname(CORE),
    }));

    // The table gets a stand-in for each module, which reads the real one when its default export is first used.
    build.onResolve({ filter: /^\./ }, ({ path, importer, namespace }) => {
      if (namespace === 'heavy') return { path, external: true };
      return isHeavyImport({ path, importer }, heavy) ? { path: basename(path), namespace: 'heavy' } : undefined;
    });
    build.onLoad({ filter: /./, namespace: 'heavy' }, ({ path }) => ({
      contents: `module.exports = { __esModule: true, get default() { return require('./${path}.js').default; } };`,
    }));

    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      const folder = build.initialOptions.outdir as string;
      mkdirSync(folder, { recursive: true });
      if (metafile) writeFileSync(join(folder, 'engine.json'), JSON.stringify(engineFiles(metafile)));
    });
  },
};

/** Points the adapters at the built core. */
export const importCore: Plugin = {
  name: 'import-core',
  setup(build) {
    build.onResolve({ filter: /\/src\/core$/ }, () => ({ path: '../core/core.js', external: true }));
  },
};
