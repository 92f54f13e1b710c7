import Module from 'node:module';
import { inJest } from '../detection';

const NodeModule = inJest ? (Object.getPrototypeOf(Module) as typeof Module) : Module;

/** A `require` for the given file that goes through the test runner, mocks included. */
export const runnerRequire = (from: string): NodeJS.Require => Module.createRequire(from);

/** Node's own `require` for the given file, which no Jest mock reaches. */
export const nodeRequire = (from: string): NodeJS.Require => NodeModule.createRequire(from);

export const builtin = nodeRequire(__filename);
export const fs = builtin('node:fs') as typeof import('node:fs');
export const path = builtin('node:path') as typeof import('node:path');
export const vm = builtin('node:vm') as typeof import('node:vm');

export const folderOf = (file: string): string => file.slice(0, file.lastIndexOf(path.sep));

const caches = vm.runInThisContext(`process[Symbol.for('redis-double caches')] ??= new Map()`) as Map<string, unknown>;

/**
 * A map that outlives a Jest file, as it is made in Node's own realm. Store only strings and objects of that realm in
 * it: anything else would keep a finished file's memory alive.
 */
export function processCache<T>(name: string): Map<string, T> {
  let cache = caches.get(name);
  if (!cache) caches.set(name, (cache = new (caches.constructor as MapConstructor)()));
  return cache as Map<string, T>;
}

/** mock-fs hides the disk from all of a process, yet a file that is loaded on first use must still be found. */
export function withRealDisk<T>(read: () => T): T {
  if (fs.existsSync(__filename)) return read();
  const binding = (builtin('node:process') as { binding(name: string): { _mockedBinding?: unknown } }).binding('fs');
  const mocked = binding._mockedBinding;
  binding._mockedBinding = undefined;
  try {
    return read();
  } finally {
    binding._mockedBinding = mocked;
  }
}
