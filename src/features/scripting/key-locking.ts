import type { Client, ScriptRun } from '../../kernel/client';
import type { Command } from '../../kernel/commands/command';
import type { Bytes } from '../../protocol/reply';
import { KEY_LOCKING } from './flags';

const WHOLE_DATABASE = ['flushall', 'flushdb', 'swapdb'];

const lockedKeys = new WeakMap<ScriptRun, Set<Bytes>>();

function lockedBy(script: ScriptRun): Set<Bytes> {
  const { args } = script.caller;
  let keys = lockedKeys.get(script);
  if (!keys) lockedKeys.set(script, (keys = new Set(args.slice(3, 3 + Number(args[2])))));
  return keys;
}

/** Why Upstash would not let a script run this command. In a transaction, a script has the whole database locked. */
export function keyLockingRefusal({ script }: Client, command: Command, args: Bytes[]): string | undefined {
  if (!script?.flags?.includes(KEY_LOCKING) || script.caller.isInBatch) return undefined;
  const where = `not allowed in Lua scripts when '${KEY_LOCKING}' flag is set.`;
  if (WHOLE_DATABASE.includes(command.name)) return `Database-wide writes are ${where}`;
  const locked = lockedBy(script);
  const stray = command.locateKeys(args)?.find(({ index }) => !locked.has(args[index]));
  return stray && `Dynamic keys are ${where} Key was: ${args[stray.index]}`;
}
