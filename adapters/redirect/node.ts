import Module from 'node:module';
import { loadClientFile } from '../client';
import { clientAt } from '../packages';

/** Every CommonJS file passes `_compile`, whether it is required or imported, and whatever transpiler is hooked in. */
export function redirectInNode(): void {
  const prototype = Module.prototype as Module & { _compile(source: string, file: string, ...rest: unknown[]): void };
  const compile = prototype._compile;
  prototype._compile = function (source, file, ...rest) {
    if (!clientAt(file)) return compile.call(this, source, file, ...rest);
    this.exports = loadClientFile(file);
  };
}
