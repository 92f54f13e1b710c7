import Module from 'node:module';
import { loadClientFile } from '../client';
import { clientAt } from '../packages';
import { guardGlide, isGlideFile } from './glide';

/** Every CommonJS file passes `_compile`, whether it is required or imported, and whatever transpiler is hooked in. */
export function redirectInNode(): void {
  const prototype = Module.prototype as Module & {
    _compile(source: string, file: string, ...rest: unknown[]): unknown;
  };
  const compile = prototype._compile;
  prototype._compile = function (source, file, ...rest) {
    if (clientAt(file)) return void (this.exports = loadClientFile(file));
    const result = compile.call(this, source, file, ...rest);
    if (isGlideFile(file)) guardGlide(this.exports);
    return result;
  };
}
