// Only types come from Lua here, so a profile can use these without loading it.
import { Behaviour } from '../../kernel/behaviour';
import type { Profile } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { StringHash } from '../../lua/hashing';
import type { Table } from '../../lua/table';
import type { Value } from '../../lua/values';
import type { Bytes } from '../../protocol/reply';

/** Changes the fields of `redis` and the globals of a new Lua state, before they become read-only. */
export const LUA_API = new Behaviour<(redis: Record<string, Value>, globals: Table, server: Server) => void>(
  () => undefined,
);

/** Called ahead of each script. */
export const BEFORE_SCRIPT = new Behaviour<((globals: Table) => void) | undefined>(undefined);

/** Words an error that ends a script. `text` is the error's own, and `place` is a chunk's name and a line. */
export const SCRIPT_FAILURE = new Behaviour<(text: Bytes, name: Bytes, place: Bytes, thrown: Value) => Bytes>(
  (text, name, place) => `${text} script: ${name}, on ${place}.`,
);

/** How many scripts that came by EVAL alone are kept. Those from SCRIPT LOAD all stay. */
export const MAX_EVICTABLE = new Behaviour(500);

/** Whether cjson has `decode_array_with_array_mt`. */
export const CJSON_MARKS_ARRAYS = new Behaviour(false);

/** The globals that hold the server's API, in a script and in a library that is loading. */
export const API_NAMES = new Behaviour<readonly string[]>(['redis']);

/** Changes the fields of that API, in both places. */
export const API_FIELDS = new Behaviour<(api: Record<string, Value>, profile: Profile) => Record<string, Value>>(
  (api) => api,
);

/** Rewords the reason why a script may not make a call. It gets the arguments if they name no command. */
export const CALL_REFUSAL = new Behaviour<(message: string, server: Server, unknown?: Bytes[]) => string>(
  (message) => message,
);

/** Another hash for the strings that are keys of a script's tables, which shows in the order of `pairs`. */
export const STRING_HASH = new Behaviour<StringHash | undefined>(undefined);
