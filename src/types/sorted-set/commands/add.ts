import type { Client } from '../../../kernel/client';
import { float } from '../../../kernel/commands/arguments';
import { SIZES_AHEAD } from '../../../kernel/commands/behaviours';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error, syntaxError } from '../../../kernel/commands/errors';
import { declareOptions, flag } from '../../../kernel/commands/options';
import { double, type Bytes, type Reply } from '../../../protocol/reply';
import { CONVERTS_FOR_LONGEST } from '../behaviours';
import { SortedSet } from '../sorted-set';

const OPTIONS = declareOptions({ nx: flag(), xx: flag(), gt: flag(), lt: flag(), ch: flag(), incr: flag() });

export type AddFlags = ReturnType<typeof OPTIONS.parse>;

export interface Addition {
  readonly flags: AddFlags;
  readonly members: Bytes[];
  readonly scores: number[];
}

function parseAddition(client: Client, args: Bytes[], alwaysIncrements: boolean): Addition {
  const { options: flags, next: first } = OPTIONS.parseLeading(client, args, 2);
  if (alwaysIncrements) flags.incr = true;
  const remaining = args.length - first;
  if (remaining === 0 || remaining % 2 === 1) throw syntaxError();
  if (flags.nx && flags.xx) throw error('XX and NX options at the same time are not compatible');
  if ((flags.gt && flags.lt) || (flags.nx && (flags.gt || flags.lt))) {
    throw error('GT, LT, and/or NX options at the same time are not compatible');
  }
  if (flags.incr && remaining > 2) throw error('INCR option supports a single increment-element pair');
  const members: Bytes[] = [];
  const scores: number[] = [];
  for (let i = first; i < args.length; i += 2) {
    scores.push(float(args[i]));
    members.push(args[i + 1]);
  }
  return { flags, members, scores };
}

/** The score that a member is to have, or undefined if the flags leave it alone. */
function nextScore(flags: AddFlags, current: number | undefined, given: number): number | undefined {
  if (current === undefined) return flags.xx ? undefined : given;
  if (flags.nx) return undefined;
  const score = flags.incr ? current + given : given;
  if (score !== score) throw error('resulting score is not a number (NaN)');
  return (flags.gt && score <= current) || (flags.lt && score >= current) ? undefined : score;
}

export function addMembers({ db, server }: Client, name: Bytes, { flags, members, scores }: Addition): Reply {
  const zset = flags.xx ? db.find(name, SortedSet) : db.obtain(name, SortedSet);
  if (!zset) return flags.incr ? null : 0;
  if (SIZES_AHEAD.in(server)) zset.expectSize(members.length, server.config);
  if (
    CONVERTS_FOR_LONGEST.in(server) &&
    members.some(({ length }) => length > server.config['zset-max-listpack-value'])
  )
    zset.encoding = 'skiplist';
  const sizeBefore = zset.size;
  let changes = 0;
  let score: number | undefined;
  for (let i = 0; i < members.length; i++) {
    const current = zset.score(members[i]);
    score = nextScore(flags, current, scores[i]);
    if (score === undefined || score === current) continue;
    zset.set(members[i], score, server.config);
    changes++;
  }
  if (changes > 0) db.changed(name, 'zset', flags.incr ? 'zincr' : 'zadd', changes);
  if (flags.incr) return score === undefined ? null : double(score);
  return flags.ch ? changes : zset.size - sizeBefore;
}

export const addCommands: CommandDefinition[] = [
  {
    name: 'zadd',
    arity: -4,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['sortedset'],
    keys: [key(1, ['RW', 'update'])],
    run: (client, args) => addMembers(client, args[1], parseAddition(client, args, false)),
  },
  {
    name: 'zincrby',
    arity: 4,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['sortedset'],
    keys: [key(1, ['RW', 'access', 'update'])],
    run: (client, args) => addMembers(client, args[1], parseAddition(client, args, true)),
  },
];
