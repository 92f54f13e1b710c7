import { keyword } from '../../kernel/commands/arguments';
import { error } from '../../kernel/commands/errors';
import { run } from '../../lua/calls';
import { LimitExceeded } from '../../lua/limits';
import { toBytes } from '../../lua/numbers';
import { Table } from '../../lua/table';
import { Closure, isFunction, NOTHING, type Native, type Value } from '../../lua/values';
import { splitWords } from '../../protocol/inline';
import type { Bytes } from '../../protocol/reply';
import { API_FIELDS, API_NAMES } from './behaviours';
import { isScriptFlag, SCRIPT_FLAGS, type ScriptFlag } from './flags';
import { apiError, commonApi } from './redis-api';
import { compile, errorText, STRICT, type Program, type Sandbox } from './sandbox';

/** Redis gives a library half a second to load, which is about this many steps. */
const MAX_LOAD_STEPS = 40_000_000;
const VALID_NAME = /^\w+$/;
const INVALID_NAME =
  'Library names can only contain letters, numbers, or underscores(_) and must be at least one character long';

export interface LuaFunction extends Program {
  readonly flags: readonly ScriptFlag[];
  readonly callback: Value;
  readonly description?: Bytes;
  readonly library: Library;
}

export interface Library {
  readonly name: Bytes;
  readonly code: Bytes;
  readonly functions: Map<Bytes, LuaFunction>;
}

interface Registration {
  name?: Bytes;
  callback?: Value;
  description?: Bytes;
  flags: ScriptFlag[];
}

/** The name in a library's shebang. */
export function libraryName(code: Bytes): Bytes {
  if (!code.startsWith('#!')) throw error('Missing library metadata');
  const end = code.indexOf('\n');
  const words = end < 0 ? undefined : splitWords(code.slice(0, end));
  if (!words) throw error('Invalid library metadata');
  let name: Bytes | undefined;
  for (const word of words.slice(1)) {
    if (!keyword(word).startsWith('name=')) throw error(`Invalid metadata value given: ${word}`);
    if (name !== undefined) throw error('Invalid metadata value, name argument was given multiple times');
    name = word.slice('name='.length);
  }
  if (name === undefined) throw error('Library name was not given');
  if (!VALID_NAME.test(name)) throw error(INVALID_NAME);
  if (keyword(words[0]) !== '#!lua') throw error(`Engine '${words[0].slice(2)}' not found`);
  return name;
}

function stringFor(which: string, value: Value): Bytes {
  const text = toBytes(value);
  if (text === undefined) throw apiError(`${which} to redis.register_function must be a string`);
  return text;
}

function functionFor(which: string, value: Value): Value {
  if (!isFunction(value)) throw apiError(`${which} to redis.register_function must be a function`);
  return value;
}

function readFlags(list: Value, takesKeyLocking: boolean): ScriptFlag[] {
  if (!(list instanceof Table)) {
    throw apiError('flags argument to redis.register_function must be a table representing function flags');
  }
  const given = new Set<ScriptFlag>();
  for (let i = 1; list.get(i) !== undefined; i++) {
    const flag = keyword(toBytes(list.get(i)) ?? '');
    if (!isScriptFlag(flag, takesKeyLocking)) throw apiError('unknown flag given');
    given.add(flag);
  }
  return SCRIPT_FLAGS.filter((flag) => given.has(flag));
}

function readRegistration(args: Value[], takesKeyLocking: boolean): Registration {
  if (args.length === 2) {
    return { name: stringFor('first argument', args[0]), callback: functionFor('second argument', args[1]), flags: [] };
  }
  if (args.length !== 1) throw apiError('wrong number of arguments to redis.register_function');
  if (!(args[0] instanceof Table)) {
    throw apiError(
      'calling redis.register_function with a single argument is only applicable to Lua table (representing named arguments).',
    );
  }
  const named: Registration = { flags: [] };
  args[0].forEach((value, key) => {
    const given = toBytes(key);
    if (given === undefined) throw apiError('named argument key given to redis.register_function is not a string');
    const option = keyword(given);
    if (option === 'function_name') named.name = stringFor('function_name argument given', value);
    else if (option === 'description') named.description = stringFor('description argument given', value);
    else if (option === 'callback') named.callback = functionFor('callback argument given', value);
    else if (option === 'flags') named.flags = readFlags(value, takesKeyLocking);
    else throw apiError('unknown argument given to redis.register_function');
  });
  return named;
}

function strict(fields: Record<string, Value>): Table {
  const table = Table.of(fields);
  table.metatable = STRICT;
  return table.freeze();
}

/** Runs a library's code, which sees only a small `redis`. Its functions will see the sandbox's globals. */
export function loadLibrary(code: Bytes, sandbox: Sandbox, takesKeyLocking: boolean): Library {
  const { profile } = sandbox;
  const library: Library = { name: libraryName(code), code, functions: new Map() };
  let isLoading = true;
  const register: Native = (args) => {
    if (!isLoading) throw apiError('redis.register_function can only be called on FUNCTION LOAD command');
    const { name, callback, description, flags } = readRegistration(args, takesKeyLocking);
    if (name === undefined) throw apiError('redis.register_function must get a function name argument');
    if (callback === undefined) throw apiError('redis.register_function must get a callback argument');
    if (!VALID_NAME.test(name)) throw apiError(INVALID_NAME);
    if (library.functions.has(name)) throw apiError('Function already exists in the library');
    library.functions.set(name, { name, callback, description, flags, library });
    return NOTHING;
  };
  const api = strict(API_FIELDS.in(sandbox)({ register_function: register, ...commonApi(profile) }, profile));
  const globals = strict(Object.fromEntries(API_NAMES.in(sandbox).map((name) => [name, api])));
  const main = new Closure(compile(code, '@user_function', 'Error compiling function'), [], globals);
  const refuse = (why: Bytes): never => {
    throw error(`Error registering functions: ${why}`);
  };
  try {
    sandbox.enter(() => run(main, [], (thrown) => refuse(errorText(thrown))), MAX_LOAD_STEPS);
  } catch (thrown) {
    if (thrown instanceof LimitExceeded) refuse('ERR FUNCTION LOAD timeout');
    throw thrown;
  }
  isLoading = false;
  if (library.functions.size === 0) throw error('No functions registered');
  globals.shareFieldsOf(sandbox.globals);
  return library;
}
