import { defineConfig, type Options } from 'tsup';
import { writeEntries } from './scripts/entries';
import { bundleCore, importCore } from './scripts/core-bundle';
import { toCommonJs } from './scripts/to-commonjs';
import { withoutTopLevelLoops } from './scripts/top-level-loops';

const common: Options = { target: 'node20', removeNodeProtocol: false, outExtension: () => ({ js: '.js' }) };

const chunked: Options = {
  ...common,
  format: 'esm',
  splitting: true,
  plugins: [{ name: 'to-commonjs', renderChunk: (code) => ({ code: toCommonJs(withoutTopLevelLoops(code)) }) }],
};

const code: Options[] = [
  { ...chunked, entry: ['src/core.ts'], outDir: 'dist/core', clean: true, esbuildPlugins: [bundleCore] },
  {
    ...chunked,
    entry: ['adapters/{index,ioredis,redis,upstash,upstash-cloudflare,register}.ts'],
    outDir: 'dist/adapters',
    clean: true,
    esbuildPlugins: [importCore],
  },
  {
    ...common,
    entry: ['adapters/loader/{boot,bundled}.ts'],
    format: 'cjs',
    onSuccess: async () => writeEntries('dist'),
  },
];

const types: Options = { entry: ['src/index.ts'], format: 'cjs', dts: { only: true } };

// `tsup --no-dts` builds in a second or two.
export default defineConfig(({ dts }) => (dts === false ? code : [...code, types]));
