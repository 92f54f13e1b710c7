import { cString } from '../../data/c-string';
import { attempt, callBack, metamethod, metatableOf } from '../calls';
import { compileChunk } from '../compiler/statements';
import { identityOf } from '../identities';
import { charge, chargeString, MAX_NATIVE_VALUES, MAX_NESTING } from '../limits';
import { failure, LuaError, machine, where } from '../machine';
import { toBytes, toNumber } from '../numbers';
import { rawSet, READONLY, Table } from '../table';
import {
  all,
  Closure,
  first,
  isFunction,
  isTrue,
  NOTHING,
  typeOf,
  type Native,
  type Results,
  type Value,
} from '../values';
import { anyAt, badArgument, functionAt, intAt, optionAt, stringAt, tableAt } from './arguments';
import { nextEntry, nextItem } from './iteration';
import { TextBuilder } from './text-builder';

/** What a fresh Lua in Redis holds, in kilobytes. JavaScript collects our garbage, so there is nothing to measure. */
const NOMINAL_MEMORY = 32;
const STEPS_PER_SOURCE_BYTE = 20;

/** `tostring`, without metamethods. */
export function describe(value: Value): string {
  if (value === undefined) return 'nil';
  if (value === null) return 'userdata: (nil)';
  if (typeof value === 'boolean') return `${value}`;
  return toBytes(value) ?? `${typeOf(value)}: 0x${(0x550000000000 + identityOf(value as object) * 64).toString(16)}`;
}

/** Reads an integer as C's strtoul does. */
function parseInBase(text: string, base: number): number | undefined {
  charge(text.length);
  const match = /^[ \t-\r]*([+-]?)([\da-z]+)[ \t-\r]*$/i.exec(cString(text));
  if (!match) return undefined;
  let value = 0n;
  for (const char of base === 16 ? match[2].replace(/^0x(?=.)/i, '') : match[2]) {
    const digit = parseInt(char, base);
    if (Number.isNaN(digit)) return undefined;
    if (value < 2n ** 64n) value = value * BigInt(base) + BigInt(digit);
  }
  return value >= 2n ** 64n ? 2 ** 64 : Number(BigInt.asUintN(64, match[1] === '-' ? -value : value));
}

const succeeded = (results: Results): Value[] => ([true] as Value[]).concat(results);

export const pcall: Native = (args) => {
  const callee = anyAt(args, 0);
  return attempt(
    () => succeeded(callBack(callee, args.slice(1))),
    (error) => [false, error],
  );
};

/** An error in the handler goes to the handler again, up to a limit. */
function handle(handler: Value, error: Value, triesLeft = MAX_NESTING): Value {
  if (!isFunction(handler) || triesLeft === 0) return 'error in error handling';
  const { frame } = machine;
  return attempt(
    () => {
      // The handler may be running because the stack is full.
      if (frame.depth > MAX_NESTING) machine.frame = Object.assign(Object.create(frame), { depth: MAX_NESTING });
      return first(callBack(handler, [error]));
    },
    (again) => handle(handler, again, triesLeft - 1),
  );
}

const STATELESS: Record<string, Native> = {
  assert(args) {
    if (!isTrue(anyAt(args, 0))) throw failure(cString(stringAt(args, 1, 'assertion failed!')));
    return args;
  },
  error(args) {
    const level = intAt(args, 1, 1);
    const text = level > 0 ? toBytes(args[0]) : undefined;
    throw new LuaError(text === undefined ? args[0] : where(level) + text);
  },
  gcinfo: () => NOMINAL_MEMORY,
  getmetatable(args) {
    const mask = metamethod(anyAt(args, 0), '__metatable');
    return mask === undefined ? metatableOf(args[0]) : mask;
  },
  ipairs: (args) => [nextItem, tableAt(args, 0), 0],
  next: nextEntry,
  pairs: (args) => [nextEntry, tableAt(args, 0), undefined],
  pcall,
  rawequal(args) {
    if (typeof args[0] === 'string') chargeString(args[0].length);
    return anyAt(args, 0) === anyAt(args, 1);
  },
  rawget: (args) => tableAt(args, 0).get(anyAt(args, 1)),
  rawset(args) {
    rawSet(tableAt(args, 0), anyAt(args, 1), anyAt(args, 2));
    return args[0];
  },
  select(args) {
    if (typeof args[0] === 'string' && args[0][0] === '#') return args.length - 1;
    const given = intAt(args, 0);
    const start = given < 0 ? args.length + given : given;
    if (start < 1) throw badArgument(0, 'index out of range');
    return args.slice(start);
  },
  setmetatable(args) {
    const table = tableAt(args, 0);
    const metatable = args[1];
    if (args.length < 2 || (metatable !== undefined && !(metatable instanceof Table))) {
      throw badArgument(1, 'nil or table expected');
    }
    if (metamethod(table, '__metatable') !== undefined) throw failure('cannot change a protected metatable');
    if (table.isReadonly) throw new LuaError(READONLY);
    table.metatable = metatable;
    return table;
  },
  tonumber(args) {
    const base = args.length > 1 ? intAt(args, 1, 10) : 10;
    if (base === 10) return toNumber(anyAt(args, 0));
    const text = stringAt(args, 0);
    if (base < 2 || base > 36) throw badArgument(1, 'base out of range');
    return parseInBase(text, base);
  },
  tostring(args) {
    const value = anyAt(args, 0);
    const handler = value instanceof Table ? metamethod(value, '__tostring') : undefined;
    return handler === undefined ? describe(value) : first(callBack(handler, [value]));
  },
  type: (args) => typeOf(anyAt(args, 0)),
  unpack(args) {
    const table = tableAt(args, 0);
    const start = intAt(args, 1, 1);
    const end = intAt(args, 2, table.length);
    if (start > end) return NOTHING;
    if (end - start + 1 + args.length > MAX_NATIVE_VALUES) throw failure('too many results to unpack');
    charge((end - start) >> 1);
    const values: Value[] = [];
    for (let i = start; i <= end; i++) values.push(table.get(i));
    return values;
  },
  xpcall(args) {
    const handler = anyAt(args, 1);
    return attempt(
      () => succeeded(callBack(args[0], [])),
      (error) => [false, handle(handler, error)],
    );
  },
};

function readPieces(reader: Value): string {
  const source = new TextBuilder();
  for (;;) {
    const [piece] = all(callBack(reader, []));
    if (piece === undefined || piece === '') return source.finish();
    const text = toBytes(piece);
    if (text === undefined) throw failure('reader function must return a string');
    source.add(text);
  }
}

/** The base library. Chunks that it loads see `globals`. */
export function baseLibrary(globals: Table): Record<string, Value> {
  const load = (read: () => string, chunkName: string): Results =>
    attempt<Results>(
      () => {
        const source = read();
        charge(source.length * STEPS_PER_SOURCE_BYTE);
        return new Closure(compileChunk(source, cString(chunkName)), [], globals);
      },
      (error) => [undefined, error],
    );
  const tuning: Record<string, number> = { setpause: 200, setstepmul: 200 };
  const functions: Record<string, Native> = {
    collectgarbage(args) {
      const option = optionAt(
        args,
        0,
        ['stop', 'restart', 'collect', 'count', 'step', ...Object.keys(tuning)],
        'collect',
      );
      const setting = intAt(args, 1, 0);
      if (option === 'step') return true;
      if (!(option in tuning)) return option === 'count' ? NOMINAL_MEMORY : 0;
      const previous = tuning[option];
      tuning[option] = setting;
      return previous;
    },
    load(args) {
      const chunkName = stringAt(args, 1, '=(load)');
      const reader = functionAt(args, 0);
      return load(() => readPieces(reader), chunkName);
    },
    loadstring(args) {
      const source = stringAt(args, 0);
      return load(() => source, stringAt(args, 1, source));
    },
  };
  return { ...STATELESS, ...functions, _G: globals, _VERSION: 'Lua 5.1' };
}
