// Tracing libraries such as OpenTelemetry's patch a client's files as they pass through Node's `require`, which the
// private copy's files never do.
import Module from 'node:module';
import { inJest } from '../detection';
import { nodeRequire } from './host';

const { cache } = nodeRequire(__filename);

/** Node's own begins by checking its argument, and Bun's is native. */
const UNHOOKED = /validateString\(|^function require\(\) \{\s*\[native code/;

let known: { require: unknown; isHooked: boolean } | undefined;

function isRequireHooked(): boolean {
  // In Vitest's vm pools it is a getter, which works only on a module, and no hook can replace it.
  const require: unknown = Object.getOwnPropertyDescriptor(Module.prototype, 'require')?.value;
  if (!require) return false;
  if (known?.require !== require) known = { require, isHooked: !UNHOOKED.test(String(require)) };
  return known.isHooked;
}

/**
 * Passes a file that has just been evaluated through the hooks on `require`, and gives what they make of its exports.
 * It stays in Node's cache only if it is the one copy of the file that the process is to have.
 */
export function showToRequireHooks(file: string, exports: unknown, isOnlyCopy: boolean): unknown {
  // Jest's modules never meet these hooks.
  if (inJest || !isRequireHooked()) return exports;
  const previous = cache[file];
  // Node is loading it at this moment, so the hooks have their turn.
  if (previous && isOnlyCopy) return exports;
  cache[file] = Object.assign(new Module(file), { filename: file, loaded: true, exports });
  try {
    return nodeRequire(file)(file);
  } finally {
    if (previous) cache[file] = previous;
    else if (!isOnlyCopy) delete cache[file];
  }
}
