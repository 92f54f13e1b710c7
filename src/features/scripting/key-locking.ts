import type { Client } from '../../kernel/client';
import type { Command } from '../../kernel/commands/command';
import type { Bytes } from '../../protocol/reply';
import { KEY_LOCKING } from './flags';

const WHOLE_DATABASE = ['flushall', 'flushdb', 'swapdb'];

/** Why Upstash would not let a script run this command. In a transaction, a script has the whole database locked. */
export function keyLockingRefusal({ script }: Client, command: Command, args: Bytes[]): string | undefined {
  if (!script?.flags?.includes(KEY_LOCKING) || script.caller.isInBatch) return undefined;
  const where = `not allowed in Lua scripts when '${KEY_LOCKING}' flag is set.`;
  if (WHOLE_DATABASE.includes(command.name)) return `Database-wide writes are ${where}`;
  const [, , count, ...words] = script.caller.args;
  const locked = words.slice(0, Number(count));
  const stray = command.locateKeys(args)?.find(({ index }) => !locked.includes(args[index]));
  return stray && `Dynamic keys are ${where} Key was: ${args[stray.index]}`;
}
