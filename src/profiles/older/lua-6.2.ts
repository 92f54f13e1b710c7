// Redis 6.2's scripts: errors are texts, not tables, and are worded differently.
import { BEFORE_SCRIPT, LUA_API, SCRIPT_FAILURE } from '../../features/scripting/behaviours';
import { compile } from '../../features/scripting/sandbox';
import type { Departure } from '../../kernel/behaviour';
import { LuaError, machine } from '../../lua/machine';
import { Table } from '../../lua/table';
import { typeOf, type Native, type Value } from '../../lua/values';
import { ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { around, type CommandChange } from '../derive';
import { isKind, mapReply } from './changes';

/** By Redis 7's words for them, the errors that come from `redis` itself and not from a command. */
const OWN_ERRORS: Record<string, string | undefined> = {
  'ERR Unknown Redis command called from script': 'Unknown Redis command called from Lua script',
  'ERR Wrong number of args calling Redis command from script':
    'Wrong number of args calling Redis command From Lua script',
  'ERR This Redis command is not allowed from script': 'This Redis command is not allowed from scripts',
  'ERR Lua redis lib command arguments must be strings or integers':
    'Lua redis() command arguments must be strings or integers',
  'ERR Please specify at least one argument for this redis lib call':
    'Please specify at least one argument for redis.call()',
  'ERR wrong number or type of arguments': 'wrong number or type of arguments',
};

const REWORDED: Record<string, string | undefined> = {
  'Invalid log level.': 'Invalid debug level.',
  'redis.set_repl() requires one argument.': 'redis.set_repl() requires two arguments.',
};

function withPlace(text: Bytes): Bytes {
  const { closure, site } = machine.frame;
  return `${closure?.prototype.chunkName ?? '=[C]'}: ${site.line}: ${text}`;
}

function commandError(text: Bytes): Bytes {
  if (Object.hasOwn(OWN_ERRORS, text)) return withPlace(OWN_ERRORS[text] as string);
  if (/^ERR (The user executing the script|Lua script attempted) /.test(text))
    return withPlace(text.slice('ERR '.length));
  return /^(OOM|NOREPLICAS|READONLY|MISCONF) /.test(text) ? withPlace(`-${text}`) : text;
}

const textOf = (value: unknown): Bytes | undefined => {
  const text = value instanceof Table ? value.get('err') : undefined;
  return typeof text === 'string' ? text : undefined;
};

const raisingText =
  (native: Native, reword: (text: Bytes) => Bytes): Native =>
  (args) => {
    try {
      return native(args);
    } catch (thrown) {
      const text = thrown instanceof LuaError ? textOf(thrown.value) : undefined;
      throw text === undefined ? thrown : new LuaError(reword(text));
    }
  };

const returningText =
  (native: Native): Native =>
  (args) => {
    const result = native(args);
    const text = textOf(result);
    return text === undefined ? result : Table.of({ err: commandError(text) });
  };

function changeApi(redis: Record<string, Value>): void {
  const natives = redis as Record<string, Native>;
  for (const name of ['acl_check_cmd', 'REDIS_VERSION', 'REDIS_VERSION_NUM']) delete redis[name];
  for (const name of ['log', 'set_repl', 'setresp', 'sha1hex']) {
    redis[name] = raisingText(natives[name], (text) => REWORDED[text.slice(4)] ?? text.slice('ERR '.length));
  }
  redis.call = raisingText(natives.call, commandError);
  redis.pcall = returningText(natives.pcall);
  const refuse = (redis.status_reply = returningText(natives.status_reply));
  redis.error_reply = (args) =>
    args.length === 1 && typeof args[0] === 'string' ? Table.of({ err: args[0] }) : refuse([]);
}

function describeFailure(text: Bytes, place: Bytes, thrown: Value): Bytes {
  if (typeof thrown !== 'string' && typeof thrown !== 'number') {
    return `@err_handler_def:8: err_handler_def:8: attempt to concatenate local 'err' (a ${typeOf(thrown)} value)`;
  }
  const message = text.slice('ERR '.length);
  // The check of globals is itself written in Lua.
  return `${/^user_script:\d+: Script attempted to access nonexistent/.test(message) ? '@enable_strict_lua:15' : place}: ${message}`;
}

export const LUA_6_2: Departure[] = [
  LUA_API.becomes((inherited) => (redis, globals, server) => {
    inherited(redis, globals, server);
    changeApi(redis);
  }),
  BEFORE_SCRIPT.is((globals) => ((globals.get('math') as Table).get('randomseed') as Native)([0])),
  SCRIPT_FAILURE.is(
    (text, name, place, thrown) =>
      `ERR Error running script (call to f_${name}): ${describeFailure(text, place, thrown)}`,
  ),
];

const COMPILE_ERROR = 'Error compiling script (new function)';

/** A script is compiled as the body of a function, which shows in the errors and rules out a shebang. */
export const compilingAsFunction = (index: number): CommandChange =>
  around((client, args, inherited) => {
    const check = (): unknown => compile(`function f() ${args[index]}\nend`, '@user_script', COMPILE_ERROR);
    if (args[index].startsWith('#!')) check();
    try {
      return inherited(client, args);
    } catch (thrown) {
      if (thrown instanceof ReplyError && thrown.message.startsWith(`ERR ${COMPILE_ERROR}`)) check();
      throw thrown;
    }
  });

/** A table that stands for a big number or a verbatim string is only an empty array. */
export const withoutNewerTypes = (reply: Reply): Reply =>
  mapReply(reply, (part) => (isKind(part, 'bignum') || isKind(part, 'verbatim') ? [] : part));
