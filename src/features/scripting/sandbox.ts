import type { Client } from '../../kernel/client';
import { cString } from '../../kernel/commands/arguments';
import { error } from '../../kernel/commands/errors';
import type { Profile } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { run } from '../../lua/calls';
import { compileChunk } from '../../lua/compiler/statements';
import { withStringHash } from '../../lua/hashing';
import { Identities, withIdentities } from '../../lua/identities';
import { standardGlobals } from '../../lua/library';
import { describe, pcall } from '../../lua/library/base';
import { cjsonLibrary } from '../../lua/library/cjson';
import { LimitExceeded, withinLimits } from '../../lua/limits';
import { failure, LuaError, machine } from '../../lua/machine';
import { toBytes } from '../../lua/numbers';
import { Table } from '../../lua/table';
import { first, type Native, type Prototype, type Value } from '../../lua/values';
import { oneLine } from '../../protocol/bytes';
import { ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { isInCluster } from '../replication/topology';
import {
  API_FIELDS,
  API_NAMES,
  BEFORE_SCRIPT,
  CJSON_MARKS_ARRAYS,
  LUA_API,
  SCRIPT_FAILURE,
  STRING_HASH,
} from './behaviours';
import { fromLua } from './conversion';
import { withoutShebang, type ScriptFlags } from './flags';
import { Gateway } from './redis-api';

/** The metatable that makes reading an unknown global an error. */
export const STRICT = Table.of({
  __index: ([, key]) => {
    const name = toBytes(key);
    if (name === undefined) throw failure('Second argument to luaProtectedTableError must be a string or number');
    throw failure(`Script attempted to access nonexistent global variable '${cString(name)}'`);
  },
}).freeze();

/** Redis's `pcall` gives the text of an error table, as scripts older than such tables expect. */
const pcallWithText: Native = (args) => {
  const results = pcall(args) as Value[];
  if (results[0] || !(results[1] instanceof Table)) return results;
  const text = results[1].get('err');
  return toBytes(text) === undefined ? [...results, text] : [false, text];
};

export function errorText(thrown: Value): Bytes {
  if (!(thrown instanceof Table)) return oneLine(cString(`ERR ${describe(thrown)}`));
  return oneLine(cString(toBytes(thrown.get('err')) ?? 'ERR unknown error'));
}

/** `complaint` starts the error reply for source that does not compile. */
export function compile(source: Bytes, chunkName: string, complaint: string): Prototype {
  try {
    return compileChunk(withoutShebang(source), chunkName);
  } catch (thrown) {
    throw thrown instanceof LuaError ? error(`${complaint}: ${oneLine(describe(thrown.value))}`) : thrown;
  }
}

/** A script or a function. */
export interface Program {
  /** Its SHA-1 or its name. */
  readonly name: Bytes;
  readonly flags: ScriptFlags;
}

/** The keys and the other arguments of EVAL or FCALL, once the number of keys has been read. */
export function splitArguments(args: Bytes[], keyCount: number): [keys: Table, rest: Table] {
  if (keyCount > args.length - 3) throw error("Number of keys can't be greater than number of args");
  if (keyCount < 0) throw error("Number of keys can't be negative");
  return [Table.appended(args.slice(3, 3 + keyCount)), Table.appended(args.slice(3 + keyCount))];
}

/** One Lua state: read-only globals, and a way to the server. Scripts share one, and functions another. */
export class Sandbox {
  readonly globals = standardGlobals();
  readonly profile: Profile;
  private readonly gateway: Gateway;
  private readonly identities = new Identities();

  constructor(server: Server, extraApi: Record<string, Value> = {}) {
    this.gateway = new Gateway(server);
    this.profile = server.profile;
    this.globals.set('pcall', pcallWithText);
    if (CJSON_MARKS_ARRAYS.in(server)) this.globals.set('cjson', cjsonLibrary(true));
    const redis = { ...this.gateway.api(), ...extraApi };
    LUA_API.in(server)(redis, this.globals, server);
    const api = Table.of(API_FIELDS.in(server)(redis, server.profile));
    for (const name of API_NAMES.in(server)) this.globals.set(name, api);
    this.globals.metatable = STRICT;
    this.globals.freeze();
  }

  run(caller: Client, { name, flags }: Program, callee: Value, args: Value[]): Reply {
    const { client } = this.gateway;
    this.prepare(caller, flags);
    BEFORE_SCRIPT.in(this)?.(this.globals);
    const report = (thrown: Value): never => {
      const { closure, site } = machine.frame;
      const place = `${closure?.prototype.chunkName ?? '=[C]'}:${site.line}`;
      throw new ReplyError(SCRIPT_FAILURE.in(this)(errorText(thrown), name, oneLine(place), thrown));
    };
    try {
      const result = (): Reply => fromLua(first(run(callee, args, report)), client.protocol);
      return this.enter(result);
    } catch (thrown) {
      throw thrown instanceof LimitExceeded ? error(`redis-double stopped script ${name}: ${thrown.message}`) : thrown;
    } finally {
      client.script = undefined;
    }
  }

  /** Runs Lua in this state, with a fresh allowance of steps. */
  enter<T>(action: () => T, steps?: number): T {
    return withIdentities(this.identities, () =>
      withStringHash(STRING_HASH.in(this), () => withinLimits(action, steps)),
    );
  }

  private prepare(caller: Client, flags: ScriptFlags): void {
    const { gateway } = this;
    const { client } = gateway;
    const isReadonlyCommand = caller.command?.isReadonly === true;
    if (flags?.includes('no-cluster') && isInCluster(caller.server)) {
      throw error("Can not run script on cluster, 'no-cluster' flag is set.");
    }
    // Upstash lets a read-only command run any script, until that tries to write.
    gateway.isReadonly = flags
      ? flags.includes('no-writes') || (isReadonlyCommand && caller.isRestRequest)
      : isReadonlyCommand;
    if (isReadonlyCommand && !gateway.isReadonly)
      throw error('Can not execute a script with write flag using *_ro command.');
    client.script = { caller, flags };
    client.db = caller.db;
    client.protocol = 2;
  }
}
