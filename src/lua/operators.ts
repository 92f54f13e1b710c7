import { power } from '../data/float';
import { call, metamethod, typeFailure } from './calls';
import type { Site } from './frame';
import { chargeString } from './limits';
import { failure, machine, type LuaError } from './machine';
import { toBytes, toNumber } from './numbers';
import { refuseStore, Table } from './table';
import { first, isFunction, isTrue, typeOf, type Value } from './values';

// The general case of each operator: coercions, metamethods and errors. Compiled code handles the usual case itself.

const { floor } = Math;

const MAX_METATABLE_CHAIN = 100;
/** V8 puts off copying a joined string. Past this length we make it copy, so that the memory check sees it. */
const MAX_LAZY_STRING = 2 ** 20;

export const ARITHMETIC = {
  '+': { event: '__add', apply: (a: number, b: number) => a + b },
  '-': { event: '__sub', apply: (a: number, b: number) => a - b },
  '*': { event: '__mul', apply: (a: number, b: number) => a * b },
  '/': { event: '__div', apply: (a: number, b: number) => a / b },
  '%': { event: '__mod', apply: (a: number, b: number) => a - floor(a / b) * b },
  '^': { event: '__pow', apply: power },
  negate: { event: '__unm', apply: (a: number) => -a },
};

export type ArithmeticOperator = keyof typeof ARITHMETIC;

/** A metamethod has no name of its own, so the site's names must not show in its errors. */
function callMetamethod(handler: Value, args: Value[], site: Site): Value {
  machine.frame.site = { line: site.line, names: [] };
  return first(call(handler, args));
}

function operandFailure(action: string, value: Value, site: Site, name: string | undefined): LuaError {
  machine.frame.site = site;
  return typeFailure(action, value, name);
}

function failureAt(site: Site, message: string): LuaError {
  machine.frame.site = site;
  return failure(message);
}

function eitherMetamethod(a: Value, b: Value, event: string): Value {
  const handler = metamethod(a, event);
  return handler === undefined ? metamethod(b, event) : handler;
}

export function arithmetic(operator: ArithmeticOperator, a: Value, b: Value, site: Site): Value {
  const { event, apply } = ARITHMETIC[operator];
  const x = toNumber(a);
  const y = toNumber(b);
  if (x !== undefined && y !== undefined) return apply(x, y);
  const handler = eitherMetamethod(a, b, event);
  if (handler !== undefined) return callMetamethod(handler, [a, b], site);
  throw operandFailure('perform arithmetic on', x === undefined ? a : b, site, site.names[x === undefined ? 0 : 1]);
}

export function join(a: string, b: string): string {
  const length = a.length + b.length;
  if (length < 256) return a + b;
  chargeString(length);
  return length > MAX_LAZY_STRING ? [a, b].join('') : a + b;
}

/** `position` is that of `a` among the site's operands. */
export function concatenate(a: Value, b: Value, site: Site, position: number): Value {
  const x = toBytes(a);
  const y = toBytes(b);
  if (x !== undefined && y !== undefined) return join(x, y);
  const handler = eitherMetamethod(a, b, '__concat');
  if (handler !== undefined) return callMetamethod(handler, [a, b], site);
  throw operandFailure('concatenate', x === undefined ? a : b, site, site.names[position + (x === undefined ? 0 : 1)]);
}

export function lengthOf(value: Value, site: Site): number {
  if (typeof value === 'string' || value instanceof Table) return value.length;
  throw operandFailure('get length of', value, site, site.names[0]);
}

/** Undefined unless both values have the same metamethod for the event. */
function compareByMetamethod(a: Value, b: Value, event: string, site: Site): boolean | undefined {
  const handler = metamethod(a, event);
  if (handler === undefined || handler !== metamethod(b, event)) return undefined;
  return isTrue(callMetamethod(handler, [a, b], site));
}

export function equals(a: Value, b: Value, site: Site): boolean {
  if (typeof a === 'string' && a.length > 256) chargeString(a.length);
  return a === b || (a instanceof Table && b instanceof Table && compareByMetamethod(a, b, '__eq', site) === true);
}

export function isLess(a: Value, b: Value, orEqual: boolean, site: Site): boolean {
  const type = typeOf(a);
  if (type !== typeOf(b)) {
    // Lua tells the two names apart by their third letter alone.
    if (type[2] !== typeOf(b)[2]) throw failureAt(site, `attempt to compare ${type} with ${typeOf(b)}`);
  } else if (typeof a === 'number' || typeof a === 'string') {
    if (typeof a === 'string') chargeString(a.length);
    return orEqual ? a <= (b as typeof a) : a < (b as typeof a);
  } else {
    const direct = compareByMetamethod(a, b, orEqual ? '__le' : '__lt', site);
    if (direct !== undefined) return direct;
    const opposite = orEqual ? compareByMetamethod(b, a, '__lt', site) : undefined;
    if (opposite !== undefined) return !opposite;
  }
  throw failureAt(site, `attempt to compare two ${type} values`);
}

export function index(start: Value, key: Value, site: Site): Value {
  let object = start;
  for (let hops = 0; hops < MAX_METATABLE_CHAIN; hops++) {
    const value = object instanceof Table ? object.get(key) : undefined;
    if (value !== undefined) return value;
    const handler = metamethod(object, '__index');
    if (isFunction(handler)) return callMetamethod(handler, [object, key], site);
    if (handler === undefined) {
      if (object instanceof Table) return undefined;
      throw operandFailure('index', object, site, hops === 0 ? site.names[0] : undefined);
    }
    object = handler;
  }
  throw failureAt(site, 'loop in gettable');
}

export function store(start: Value, key: Value, value: Value, site: Site): void {
  let object = start;
  for (let hops = 0; hops < MAX_METATABLE_CHAIN; hops++) {
    const handler = metamethod(object, '__newindex');
    if (object instanceof Table) {
      const refusal = refuseStore(object, key);
      if (refusal) throw failureAt(site, refusal);
      if (handler === undefined || object.get(key) !== undefined) return object.set(key, value);
      // Lua makes room for the key before it looks for a handler, which shows in the order of `pairs`.
      object.set(key, undefined);
    }
    if (handler === undefined) throw operandFailure('index', object, site, hops === 0 ? site.names[0] : undefined);
    if (isFunction(handler)) return void callMetamethod(handler, [object, key, value], site);
    object = handler;
  }
  throw failureAt(site, 'loop in settable');
}
