// Bun never calls `_compile`. What is required passes `_extensions`, and what is imported passes only plug-ins.
import Module from 'node:module';
import { loadClientFile } from '../../client';
import { clientAt } from '../../packages';
import { guardGlide, isGlideFile } from '../glide';
import { bun } from './api';

type Loader = (module: Module, file: string) => unknown;

/**
 * The main files that do more than pass on what they require: those of ioredis and of redis 3, also under an alias such
 * as `ioredis5`. A plug-in must answer for every file that it matches, and cannot give CommonJS before Bun 1.5.
 */
const MAIN_FILE = /[\\/]node_modules[\\/]((ioredis|iovalkey)[-v\d.]*[\\/]built|redis[-v\d.]*)[\\/]index\.js$/;

/** Where `__esModule` is set, Bun's `require` gives the default export. */
const asNamespace = (exports: object): object => ({ ...exports, default: exports, __esModule: true });

export function redirectInBun(): void {
  const loaders = (Module as unknown as { _extensions: Record<string, Loader> })._extensions;
  const load = loaders['.js'];
  loaders['.js'] = (module, file) => {
    // Unless it is marked as loaded, a later import of the file fails.
    if (clientAt(file)) return void Object.assign(module, { exports: loadClientFile(file), loaded: true });
    load(module, file);
    if (isGlideFile(file)) guardGlide(module.exports);
  };
  bun().plugin({
    name: 'redis-double',
    setup: (builder) =>
      builder.onLoad({ filter: MAIN_FILE }, ({ path }) => ({
        loader: 'object',
        exports: asNamespace(loadClientFile(path) as object),
      })),
  });
}
