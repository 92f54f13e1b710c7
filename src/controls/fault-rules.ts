// Which commands a fault or a stub applies to, and how often it has.
import { isRegExp } from 'node:util/types';
import { globFilter } from '../data/glob';
import { misuse } from '../data/usage';
import type { Command } from '../kernel/commands/command';
import type { CommandTable } from '../kernel/commands/table';
import type { Call } from '../kernel/dispatch';
import type { Note } from '../kernel/history';
import type { Server } from '../kernel/server';
import type { FaultName } from '../network/history-shapes';
import { fromText, toText } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';

/** Which commands a fault or a stub applies to. */
export interface FaultTarget {
  /** A name such as `SET` or `CLIENT LIST`, or several. By default, all but MULTI and those that clients send on connecting. */
  command?: string | readonly string[];
  /** A glob as for KEYS, or a regular expression, that one of the command's keys must match. */
  key?: string | RegExp;
  /** How many commands it applies to. By default there is no limit. */
  times?: number;
}

type Sent = Pick<Call, 'command' | 'args'>;

export const TARGET_OPTIONS = ['command', 'key', 'times'];
const HANDSHAKE = ['auth', 'client', 'cluster', 'hello', 'info', 'quit', 'readonly', 'select'];
/** No outage refuses MULTI alone, which would let the commands behind it run outside their transaction. */
const SPARED = new Set([...HANDSHAKE, 'multi']);

const takesKeys = ({ definition, subcommands }: Command): boolean =>
  Boolean(definition.keys?.length || definition.findKeys) || [...(subcommands?.values() ?? [])].some(takesKeys);

/** A command, and its name such as `client|list`. In a version with no subcommands in its table, it is `client`. */
function lookUp(table: CommandTable, given: string): { command: Command; name: string } {
  const name = given.toLowerCase().replace(' ', '|');
  const words = name.split('|');
  const command = table.named(name) ?? table.named(words[0]);
  if (command?.fullName(words).toLowerCase() === name) return { command, name: command.fullName(words) };
  throw misuse(`there is no command ${JSON.stringify(given)}`);
}

function commandFilter(table: CommandTable, { command: given, key }: FaultTarget): (sent: Sent) => boolean {
  if (given === undefined) return ({ command }) => !SPARED.has((command.parent ?? command).name);
  const list = [given].flat();
  if (list.length === 0 || list.some((name) => typeof name !== 'string'))
    throw misuse("command must be a name such as 'SET', or an array of one or more");
  const named = list.map((name) => lookUp(table, name));
  if (key !== undefined && !named.some(({ command }) => takesKeys(command)))
    throw misuse(`key can never match, since ${JSON.stringify(given)} takes no keys; leave key out`);
  const names = named.map(({ name }) => name);
  return ({ command, args }) =>
    names.includes((command.parent ?? command).name) || names.includes(command.fullName(args));
}

function keyFilter(pattern: string | RegExp): (key: Bytes) => boolean {
  if (typeof pattern === 'string') return globFilter(fromText(pattern));
  if (!isRegExp(pattern)) throw misuse('key must be a glob or a regular expression');
  return (key) => toText(key).search(pattern) >= 0;
}

export interface Rule {
  hits: number;
  undo(): void;
}

/** Faults of one kind, the oldest first. An effect that gives undefined lets the command pass. */
export class Rules<Outcome> {
  private readonly rules = new Set<(sent: Sent) => Outcome | undefined>();

  constructor(
    private readonly server: Server,
    private readonly name: FaultName,
  ) {}

  add({ command, key, times = Infinity }: FaultTarget, effect: (args: Bytes[]) => Outcome | undefined): Rule {
    if (times !== Infinity && !(Number.isInteger(times) && times >= 0))
      throw misuse('times must be a whole number, 0 or more');
    const isNamed = commandFilter(this.server.commands, { command, key });
    const isKey = key === undefined ? undefined : keyFilter(key);
    const matches = ({ command, args }: Sent): boolean =>
      isNamed({ command, args }) &&
      command.accepts(args.length) &&
      (!isKey || (command.locateKeys(args) ?? []).some(({ index }) => isKey(args[index])));
    const rule: Rule = { hits: 0, undo: () => void this.rules.delete(apply) };
    const apply = (sent: Sent): Outcome | undefined => {
      const outcome = matches(sent) ? effect(sent.args) : undefined;
      if (outcome !== undefined && ++rule.hits === times) rule.undo();
      return outcome;
    };
    if (times > 0) this.rules.add(apply);
    return rule;
  }

  /** The outcome of the first rule that applies, which the history notes on the client's latest command. */
  apply(call: Call, sent: Sent = call): Outcome | undefined {
    for (const rule of this.rules) {
      const outcome = rule(sent);
      if (outcome === undefined) continue;
      const note = call.client.note as Note;
      if (!note.faults?.includes(this.name)) (note.faults ??= []).push(this.name);
      return outcome;
    }
    return undefined;
  }
}
