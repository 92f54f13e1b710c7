import type { Client } from '../../../kernel/client';
import { negatable, nonNegative } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { syntaxError } from '../../../kernel/commands/errors';
import { sampleIndexes } from '../../../kernel/commands/sampling';
import { set, type Bytes, type Reply } from '../../../protocol/reply';
import { MemberSet } from '../set';

function parseCount(args: Bytes[], parse: (arg: Bytes) => number): number | undefined {
  if (args.length > 3) throw syntaxError();
  return args.length === 3 ? parse(args[2]) : undefined;
}

function sample({ server }: Client, members: MemberSet | undefined, count: number): Bytes[] {
  if (!members) return [];
  return (
    sampleIndexes(server.random, count, members.size)?.map((slot) => members.members.keyAt(slot)) ??
    members.list(server.random.order)
  );
}

function randomMember(client: Client, args: Bytes[]): Reply {
  const count = parseCount(args, negatable);
  const picks = sample(client, client.db.read(args[1], MemberSet), count ?? -1);
  return count === undefined ? (picks[0] ?? null) : picks;
}

function pop(client: Client, args: Bytes[]): Reply {
  const count = parseCount(args, nonNegative);
  const members = client.db.find(args[1], MemberSet);
  const picks = sample(client, members, count ?? -1);
  // To take them all, Redis reads the set once more, which counts as a hit.
  if (members && count !== undefined && count >= members.size) client.db.inspect(args[1]);
  for (const member of picks) members?.delete(member);
  if (picks.length > 0) client.db.changed(args[1], 'set', 'spop', picks.length);
  return count === undefined ? (picks[0] ?? null) : set(picks);
}

const traits = { arity: -2, acl: ['set'], tips: ['nondeterministic_output'] } as const;

export const randomCommands: CommandDefinition[] = [
  { name: 'srandmember', ...traits, flags: ['readonly'], keys: [key(1, ['RO', 'access'])], run: randomMember },
  { name: 'spop', ...traits, flags: ['write', 'fast'], keys: [key(1, ['RW', 'access', 'delete'])], run: pop },
];
