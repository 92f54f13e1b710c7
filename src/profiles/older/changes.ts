// Changes that several of the older versions make, and Valkey, which branched from one.
import type { Client } from '../../kernel/client';
import type { CommandDefinition, CommandFlag, Handler } from '../../kernel/commands/command';
import type { KeyFlag } from '../../kernel/commands/key-specs';
import type { InfoFields } from '../../kernel/module';
import type { Bytes, Reply, TaggedReply } from '../../protocol/reply';
import { around, type CommandChange } from '../derive';

export type Change = (definition: CommandDefinition) => CommandDefinition;

export const reflagged =
  (dropped: CommandFlag[], added: CommandFlag[] = []): Change =>
  (definition) => ({ ...definition, flags: [...definition.flags.filter((flag) => !dropped.includes(flag)), ...added] });

export const withKeyFlag =
  (inherited: KeyFlag, ...own: KeyFlag[]): Change =>
  (definition) => ({
    ...definition,
    keys: definition.keys?.map((spec) => ({
      ...spec,
      flags: spec.flags.flatMap((flag) => (flag === inherited ? own : flag)),
    })),
  });

export const withArguments = (change: (args: Bytes[]) => Bytes[]): Change =>
  around((client, args, inherited) => inherited(client, change(args)));

export const withReply = (change: (reply: Reply) => Reply): Change =>
  around((client, args, inherited) => change(inherited(client, args)));

/** A copy of a reply, with each part that is an object changed. It does not recurse, as a script's reply may be very deep. */
export function mapReply(reply: Reply, change: (part: Reply) => Reply): Reply {
  if (typeof reply !== 'object' || reply === null) return reply;
  const whole: Reply[] = [reply];
  const waiting = [whole];
  for (let items; (items = waiting.pop());) {
    for (let i = 0; i < items.length; i++) {
      if (typeof items[i] !== 'object' || items[i] === null) continue;
      const part = (items[i] = change(items[i]));
      if (Array.isArray(part)) waiting.push((items[i] = part.slice()));
      else if (typeof part === 'object' && part && 'items' in part && part.items.length > 0) {
        const copy = (items[i] = { ...part, items: part.items.slice() });
        waiting.push(copy.items);
      }
    }
  }
  return whole[0];
}

export const isKind = (part: Reply, kind: TaggedReply['kind']): boolean => (part as { kind?: string }).kind === kind;

/** Spells the doubles of a reply in another way. */
export const spellDoubles = (reply: Reply, format: (value: number) => Bytes): Reply =>
  mapReply(reply, (part) => {
    const { value, text } = part as { value: number; text?: Bytes };
    return isKind(part, 'double') && text === undefined ? { kind: 'double', value, text: format(value) } : part;
  });

/** Takes some names, with their values, out of every map of the reply. */
export const withoutFields = (...names: Reply[]): Change =>
  withReply((reply) =>
    mapReply(reply, (part) => {
      if (!isKind(part, 'map')) return part;
      const { items } = part as { items: Reply[] };
      return { kind: 'map', items: items.filter((_, i) => !names.includes(items[i - (i % 2)])) };
    }),
  );

/** Several changes to one command, the first innermost. */
export const all =
  (...changes: NonNullable<CommandChange>[]): Change =>
  (definition) =>
    changes.reduce<CommandDefinition>(
      (each, change) => (typeof change === 'function' ? change(each) : { ...each, ...change }),
      definition,
    );

/** Runs a command whose look-ups are neither hits nor misses. */
export function uncounted(client: Client, args: Bytes[], run: Handler): Reply {
  const { db } = client;
  db.countsReads = false;
  try {
    return run(client, args);
  } finally {
    db.countsReads = true;
  }
}

/** For INFO's keyspace section, where the fields of a hash cannot expire. */
export const withoutSubexpiry = (fields: InfoFields): InfoFields =>
  Object.fromEntries(Object.entries(fields).map(([db, counts]) => [db, `${counts}`.replace(/,subexpiry=.*/, '')]));
