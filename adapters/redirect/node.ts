import Module from 'node:module';
import type { Socket } from 'node:net';
import { loadClientFile } from '../client';
import { builtin } from '../loader/host';
import { clientAt } from '../packages';
import { refuseRedisTraffic } from './guard';

/** Every CommonJS file passes `_compile`, whether it is required or imported, and whatever transpiler is hooked in. */
function redirectClientFiles(): void {
  const prototype = Module.prototype as Module & { _compile(source: string, file: string, ...rest: unknown[]): void };
  const compile = prototype._compile;
  prototype._compile = function (source, file, ...rest) {
    if (!clientAt(file)) return compile.call(this, source, file, ...rest);
    this.exports = loadClientFile(file);
  };
}

function guardSockets(): void {
  const { prototype } = (builtin('node:net') as typeof import('node:net')).Socket;
  const { connect } = prototype;
  prototype.connect = function (this: Socket, ...args: unknown[]) {
    return refuseRedisTraffic(Reflect.apply(connect, this, args) as Socket, args);
  };
}

export function redirectInNode(): void {
  redirectClientFiles();
  guardSockets();
}
