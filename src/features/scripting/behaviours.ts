// Only types come from Lua here, so a profile can use these without loading it.
import { Behaviour } from '../../kernel/behaviour';
import type { Table } from '../../lua/table';
import type { Value } from '../../lua/values';
import type { Bytes } from '../../protocol/reply';

/** Changes the fields of `redis` and the globals of a new Lua state, before they become read-only. */
export const LUA_API = new Behaviour<(redis: Record<string, Value>, globals: Table) => void>(() => undefined);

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
