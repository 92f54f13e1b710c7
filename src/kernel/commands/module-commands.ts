import { map, status, type Bytes, type Reply } from '../../protocol/reply';
import type { Database } from '../database';
import type { CommandDefinition, CommandFlag, Handler } from './command';
import { wrongArity } from './errors';
import { key, type KeySpec } from './key-specs';

/** A command as RedisBloom, RedisTimeSeries and vector sets declare theirs. */
export interface ModuleCommand {
  readonly name: string;
  /** Whether it takes this many arguments, its name included. It checks as it runs, so MULTI queues any number. */
  readonly takes: (count: number) => boolean;
  readonly flags: readonly CommandFlag[];
  /** Whether it is in the ACL category `fast`, which does not follow from the flag of that name. */
  readonly isFast?: boolean;
  readonly keys?: readonly KeySpec[];
  readonly run: Handler;
}

export const between = (least: number, most: number) => (count: number) => count >= least && count <= most;
export const exactly = (count: number): ModuleCommand['takes'] => between(count, count);
export const atLeast = (count: number): ModuleCommand['takes'] => between(count, Infinity);

/** Unless a command says otherwise, its first argument is a key that needs every permission, even for a read. */
export function moduleCommand({
  name,
  takes,
  flags,
  keys = [key(1, ['RW', 'access', 'update'])],
  run,
}: ModuleCommand): CommandDefinition {
  return {
    name,
    arity: -1,
    flags: [...flags, 'module'],
    keys,
    run(client, args) {
      if (!takes(args.length)) throw wrongArity(name);
      return run(client, args);
    },
  };
}

/** The commands of a module that has an ACL category of its own. */
export const moduleCommands = (category: string, commands: ModuleCommand[]): CommandDefinition[] =>
  commands.map((command) => ({
    ...moduleCommand(command),
    acl: [command.flags.includes('write') ? 'write' : 'read', ...(command.isFast ? ['fast'] : []), category],
  }));

/** The reply of a module's INFO command: a map whose names are simple strings. */
export const facts = (values: Record<string, Reply>): Reply =>
  map(Object.entries(values).flatMap(([label, value]) => [status(label), value]));

/** A key that a module opens for writing counts as changed, even if the command then fails or changes nothing. */
export function editing<Result>(db: Database, key: Bytes, edit: () => Result): Result {
  try {
    return edit();
  } finally {
    db.changed(key);
  }
}

/** The same, for a command that does nothing before it opens its first key. */
export const editor =
  (run: Handler): Handler =>
  (client, args) =>
    editing(client.db, args[1], () => run(client, args));

/** Modules search all the arguments for an option, so a key or a value of that name counts too. -1 if it is absent. */
export function indexOfWord(args: Bytes[], word: string, from = 0): number {
  for (let i = from; i < args.length; i++) if (isWord(args[i], word)) return i;
  return -1;
}

/** `word` is in lower case. */
export const isWord = (arg: Bytes, word: string): boolean => arg.length === word.length && arg.toLowerCase() === word;
