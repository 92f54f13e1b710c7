import { defineConfig, type Options } from 'tsup';
import { exportDefaults, toCommonJs, writeWrappers } from './scripts/entries';
import { importParts, splitIntoParts } from './scripts/parts';

const chunked: Options = {
  format: 'esm',
  target: 'node20',
  splitting: true,
  removeNodeProtocol: false,
  outExtension: () => ({ js: '.js' }),
};

const parts: Options = {
  ...chunked,
  entry: ['src/index.ts'],
  outDir: 'dist/parts',
  esbuildPlugins: [splitIntoParts],
  plugins: [toCommonJs],
};

const entries: Options = {
  ...chunked,
  entry: ['adapters/{index,ioredis,redis,register}.ts'],
  esbuildPlugins: [importParts],
  plugins: [toCommonJs, exportDefaults],
  onSuccess: async () => writeWrappers('dist'),
};

const types: Options = { entry: ['src/index.ts'], format: 'cjs', dts: { only: true } };

// `tsup --no-dts` builds in a second.
export default defineConfig(({ dts }) => (dts === false ? [parts, entries] : [parts, entries, types]));
