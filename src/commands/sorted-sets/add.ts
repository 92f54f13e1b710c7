import { SortedSet } from '../../data/sorted-set';
import { double, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../state/client';
import { float, keyword } from '../arguments';
import { key, type CommandDefinition } from '../define';
import { error, syntaxError } from '../errors';

export type AddFlags = Record<'nx' | 'xx' | 'gt' | 'lt' | 'ch' | 'incr', boolean>;

export interface Addition {
  readonly flags: AddFlags;
  readonly members: Bytes[];
  readonly scores: number[];
}

const ZADD_FLAGS = ['nx', 'xx', 'gt', 'lt', 'ch', 'incr'] as const;
const FIRST_LETTER = 65;

/** The flags that follow the key, and the index of the first argument after them. */
export function parseAddFlags(args: Bytes[], known: readonly (keyof AddFlags)[]): [flags: AddFlags, next: number] {
  const flags: AddFlags = { nx: false, xx: false, gt: false, lt: false, ch: false, incr: false };
  let index = 2;
  for (; index < args.length && args[index].charCodeAt(0) >= FIRST_LETTER; index++) {
    const word = keyword(args[index]) as keyof AddFlags;
    if (!known.includes(word)) break;
    flags[word] = true;
  }
  return [flags, index];
}

function parseAddition(args: Bytes[], alwaysIncrements: boolean): Addition {
  const [flags, first] = parseAddFlags(args, ZADD_FLAGS);
  flags.incr ||= alwaysIncrements;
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
  zset.expectSize(members.length, server.config);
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
    run: (client, args) => addMembers(client, args[1], parseAddition(args, false)),
  },
  {
    name: 'zincrby',
    arity: 4,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['sortedset'],
    keys: [key(1, ['RW', 'access', 'update'])],
    run: (client, args) => addMembers(client, args[1], parseAddition(args, true)),
  },
];
