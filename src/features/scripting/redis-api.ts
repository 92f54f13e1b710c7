import { sha1 } from '../../data/digest';
import { Client } from '../../kernel/client';
import { cString } from '../../kernel/commands/arguments';
import type { Command } from '../../kernel/commands/command';
import { error } from '../../kernel/commands/errors';
import { UNKNOWN_COMMAND } from '../../kernel/execution';
import type { Profile } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { charge, chargeString, checkTime } from '../../lua/limits';
import { LuaError } from '../../lua/machine';
import { toBytes, toNumber } from '../../lua/numbers';
import type { Table } from '../../lua/table';
import { NOTHING, type Native, type Value } from '../../lua/values';
import { detached } from '../../protocol/bytes';
import { ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { permissionsOf } from '../acl/users';
import { CALL_REFUSAL } from './behaviours';
import { errorTable, formatArgument, tableWith, toLua } from './conversion';
import { keyLockingRefusal } from './key-locking';

const STEPS_PER_COMMAND = 40;
const LOG_LEVELS = { LOG_DEBUG: 0, LOG_VERBOSE: 1, LOG_NOTICE: 2, LOG_WARNING: 3 };
const REPLICATION_MODES = { REPL_NONE: 0, REPL_AOF: 1, REPL_SLAVE: 2, REPL_REPLICA: 2, REPL_ALL: 3 };

/** How a function of `redis` fails. */
export const apiError = (message: string): LuaError => new LuaError(tableWith('err', `ERR ${message}`));

const wrongArguments = (): Table => tableWith('err', 'ERR wrong number or type of arguments');

/** Turns the values into a command's arguments where they are, or says what is wrong with them. */
function toArguments(values: Value[]): Bytes[] | string {
  if (values.length === 0) return 'Please specify at least one argument for this redis lib call';
  let length = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value === 'string') length += (values[i] = detached(value)).length;
    else if (typeof value === 'number') values[i] = formatArgument(value);
    else return 'Lua redis lib command arguments must be strings or integers';
  }
  charge(STEPS_PER_COMMAND + values.length + Math.floor(length / 64));
  return values as Bytes[];
}

export const versionNumber = (version: string): number =>
  version.split('.').reduce((number, part) => number * 256 + Number(part), 0);

/** The part of `redis` that a library has while it loads, too. */
export const commonApi = ({ version, redisVersion = version }: Profile): Record<string, Value> => ({
  ...LOG_LEVELS,
  REDIS_VERSION: redisVersion,
  REDIS_VERSION_NUM: versionNumber(redisVersion),
  // The message goes nowhere, as there is no server log.
  log: (args) => {
    if (args.length < 2) throw apiError('redis.log() requires two arguments or more.');
    const level = toNumber(args[0]);
    if (level === undefined) throw apiError('First argument must be a number (log level).');
    if (level <= LOG_LEVELS.LOG_DEBUG - 1 || level >= LOG_LEVELS.LOG_WARNING + 1) throw apiError('Invalid log level.');
    return NOTHING;
  },
});

/** What only EVAL has: the calls for the debugger, which is never on, and one that no longer does anything. */
export const EVAL_API: Record<string, Native> = {
  breakpoint: () => false,
  debug: () => NOTHING,
  replicate_commands: () => true,
};

const HELPERS: Record<string, Native> = {
  error_reply(args) {
    if (args.length !== 1 || typeof args[0] !== 'string') return wrongArguments();
    charge(args[0].length >> 2);
    const text = cString(args[0]).replace(/^-/, '');
    const space = text.indexOf(' ');
    const message = text.slice(space + 1).replace(/^[\r\n]+|(?<![\r\n])[\r\n]+$/g, '');
    return tableWith('err', `${space < 0 ? 'ERR' : text.slice(0, space)} ${message}`);
  },
  status_reply: (args) =>
    args.length === 1 && typeof args[0] === 'string' ? tableWith('ok', args[0]) : wrongArguments(),
  sha1hex(args) {
    if (args.length !== 1) throw apiError('wrong number of arguments');
    const text = toBytes(args[0]) ?? '';
    chargeString(text.length);
    charge(100);
    return sha1(text);
  },
  set_repl(args) {
    if (args.length !== 1) throw apiError('redis.set_repl() requires one argument.');
    if (((toNumber(args[0]) ?? 0) & ~REPLICATION_MODES.REPL_ALL) === 0) return NOTHING;
    throw apiError('Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.');
  },
};

/** The way from Lua to a server's commands. */
export class Gateway {
  readonly client: Client;
  isReadonly = false;

  constructor(private readonly server: Server) {
    this.client = new Client(server);
  }

  /** The fields of the `redis` table. */
  api(): Record<string, Value> {
    const { client } = this;
    const bound: Record<string, Native> = {
      call: (args) => {
        const reply = this.send(args);
        if (reply instanceof ReplyError) throw new LuaError(errorTable(reply.message));
        return toLua(reply, client.protocol);
      },
      pcall: (args) => toLua(this.send(args), client.protocol),
      setresp(args) {
        if (args.length !== 1) throw apiError('redis.setresp() requires one argument.');
        const protocol = (toNumber(args[0]) ?? 0) | 0;
        if (protocol !== 2 && protocol !== 3) throw apiError('RESP version must be 2 or 3.');
        client.protocol = protocol;
        return NOTHING;
      },
      acl_check_cmd: (values) => {
        const args = toArguments(values);
        if (typeof args === 'string') throw apiError(args);
        const command = this.server.commands.find(args);
        if (!command) throw apiError('Invalid command passed to redis.acl_check_cmd()');
        if (!command.accepts(args.length)) throw apiError('Wrong number of args for redis.acl_check_cmd()');
        return permissionsOf(client)?.deny(command, args, client) === undefined;
      },
    };
    return { ...bound, ...HELPERS, ...commonApi(this.server.profile), ...REPLICATION_MODES };
  }

  private send(values: Value[]): Reply {
    const { client, server } = this;
    const args = toArguments(values);
    if (typeof args === 'string') return this.refuse(undefined, undefined, args);
    const command = server.commands.find(args);
    if (!command) return this.refuse(command, args, 'Unknown Redis command called from script');
    if (!command.accepts(args.length))
      return this.refuse(command, args, 'Wrong number of args calling Redis command from script');
    if (command.has('noscript')) return this.refuse(command, args, 'This Redis command is not allowed from script');
    // A denial by ACL comes first.
    if (
      this.isReadonly &&
      (command.isWrite || command.has('may_replicate')) &&
      !permissionsOf(client)?.deny(command, args, client)
    ) {
      return this.refuse(command, args, 'Write commands are not allowed from read-only scripts.');
    }
    const unlocked = keyLockingRefusal(client, command, args);
    if (unlocked) return this.refuse(command, args, unlocked);
    const reply = server.call(client, command, args, 'script');
    // Steps cannot tell what a command costs: KEYS may walk a million keys to answer with none.
    if (!command.has('fast')) checkTime();
    return reply;
  }

  private refuse(command: Command | undefined, args: Bytes[] | undefined, message: string): ReplyError {
    const { client, server } = this;
    charge(500);
    const refusal = error(CALL_REFUSAL.in(server)(message, server, command ? undefined : args));
    if (args) server.history.noteRefusal(client, command ?? UNKNOWN_COMMAND, args, refusal);
    return server.stats.countRefusal(command, refusal);
  }
}
