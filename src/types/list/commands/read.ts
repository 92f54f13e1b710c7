import type { Client } from '../../../kernel/client';
import { indexRange, integer, negatable, nonNegative } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { declareOptions, value } from '../../../kernel/commands/options';
import type { Bytes, Reply } from '../../../protocol/reply';
import { List } from '../list';

function range({ db }: Client, args: Bytes[]): Reply {
  const first = integer(args[2]);
  const last = integer(args[3]);
  const list = db.read(args[1], List);
  return list ? list.slice(...indexRange(first, last, list.size)) : [];
}

function parseRank(arg: Bytes): number {
  const rank = negatable(arg);
  if (rank !== 0) return rank;
  throw error(
    "RANK can't be zero: use 1 to start from the first match, 2 from the second ... or use negative to start from the end of the list",
  );
}

const POSITION_OPTIONS = declareOptions({
  rank: value(parseRank),
  count: value((arg) => nonNegative(arg, "COUNT can't be negative")),
  maxlen: value((arg) => nonNegative(arg, "MAXLEN can't be negative")),
});

function position(client: Client, args: Bytes[]): Reply {
  const { rank = 1, count, maxlen: maxLength = 0 } = POSITION_OPTIONS.parse(client, args, 3);
  const list = client.db.read(args[1], List);
  const size = list?.size ?? 0;
  const wanted = (count ?? 1) || Infinity;
  const found: number[] = [];
  let toSkip = Math.abs(rank) - 1;
  for (let step = 0; step < Math.min(size, maxLength || size) && found.length < wanted; step++) {
    const index = rank > 0 ? step : size - 1 - step;
    if (list?.at(index) === args[2] && toSkip-- <= 0) found.push(index);
  }
  return count === undefined ? (found[0] ?? null) : found;
}

const reading = { flags: ['readonly'], acl: ['list'], keys: [key(1, ['RO', 'access'])] } as const;

export const readCommands: CommandDefinition[] = [
  {
    name: 'llen',
    arity: 2,
    flags: ['readonly', 'fast'],
    acl: ['list'],
    keys: [key(1, ['RO'])],
    run: ({ db }, args) => db.read(args[1], List)?.size ?? 0,
  },
  { name: 'lindex', arity: 3, ...reading, run: ({ db }, args) => db.read(args[1], List)?.at(integer(args[2])) ?? null },
  { name: 'lrange', arity: 4, ...reading, run: range },
  { name: 'lpos', arity: -3, ...reading, run: position },
];
