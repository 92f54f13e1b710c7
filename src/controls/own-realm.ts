// `toStrictEqual` and `instanceof` tell another realm's arrays, objects and errors from the test's own.
import { realms } from '../data/realms';

realms.application = globalThis;

const KINDS = ['Array', 'Object', 'Set', 'Map', 'TypeError', 'RangeError', 'Error'] as const;
const { engine } = realms;
const isShared = engine.Object !== Object;
const ownPrototypes = new Map<unknown, object>(
  KINDS.map((kind) => [engine[kind].prototype, globalThis[kind].prototype]),
);

function visit(value: unknown): void {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return;
  const prototype = ownPrototypes.get(Object.getPrototypeOf(value));
  if (prototype) Reflect.setPrototypeOf(value, prototype);
  for (const part of value instanceof Set || value instanceof Map ? value : Object.values(value)) visit(part);
}

/** Makes new, plain data the test's own, in place. */
export function adopt<T>(value: T): T {
  if (isShared) visit(value);
  return value;
}

/** Runs an action, and adopts what it returns or throws. */
export function adopting<T>(action: () => T): T {
  try {
    return adopt(action());
  } catch (error) {
    if (isShared && error instanceof engine.Error) {
      Reflect.setPrototypeOf(error, ownPrototypes.get(Object.getPrototypeOf(error)) ?? Error.prototype);
    }
    throw error;
  }
}
