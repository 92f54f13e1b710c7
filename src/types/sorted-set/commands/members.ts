import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { wrongArity } from '../../../kernel/commands/errors';
import { declareOptions, flag } from '../../../kernel/commands/options';
import { double, NULL_ARRAY, type Bytes, type Reply } from '../../../protocol/reply';
import { SortedSet } from '../sorted-set';
import { READS_KEY } from './shared';

function scoreReply(zset: SortedSet | undefined, member: Bytes): Reply {
  const score = zset?.score(member);
  return score === undefined ? null : double(score);
}

const RANK_OPTIONS = declareOptions({ withscore: flag({ since: '7.2' }) });

const ranking = (name: string, reverse: boolean): CommandDefinition => ({
  name,
  arity: -3,
  flags: ['readonly', 'fast'],
  acl: ['sortedset'],
  keys: READS_KEY,
  run(client, args) {
    const { db } = client;
    if (args.length > 4) throw wrongArity(name);
    const { withscore: withScore } = RANK_OPTIONS.parse(client, args, 3);
    const zset = db.read(args[1], SortedSet);
    const fromLowest = zset?.rank(args[2]);
    if (!zset || fromLowest === undefined) return withScore ? NULL_ARRAY : null;
    const rank = reverse ? zset.size - 1 - fromLowest : fromLowest;
    return withScore ? [rank, scoreReply(zset, args[2])] : rank;
  },
});

export const memberCommands: CommandDefinition[] = [
  ranking('zrank', false),
  ranking('zrevrank', true),
  {
    name: 'zcard',
    arity: 2,
    flags: ['readonly', 'fast'],
    acl: ['sortedset'],
    keys: [key(1, ['RO'])],
    run: ({ db }, args) => db.read(args[1], SortedSet)?.size ?? 0,
  },
  {
    name: 'zscore',
    arity: 3,
    flags: ['readonly', 'fast'],
    acl: ['sortedset'],
    keys: READS_KEY,
    run: ({ db }, args) => scoreReply(db.read(args[1], SortedSet), args[2]),
  },
  {
    name: 'zmscore',
    arity: -3,
    flags: ['readonly', 'fast'],
    acl: ['sortedset'],
    keys: READS_KEY,
    run({ db }, args) {
      const zset = db.read(args[1], SortedSet);
      return args.slice(2).map((member) => scoreReply(zset, member));
    },
  },
  {
    name: 'zrem',
    arity: -3,
    flags: ['write', 'fast'],
    acl: ['sortedset'],
    keys: [key(1, ['RW', 'delete'])],
    run({ db }, args) {
      const zset = db.find(args[1], SortedSet);
      if (!zset) return 0;
      let removed = 0;
      for (let i = 2; i < args.length; i++) if (zset.delete(args[i])) removed++;
      if (removed > 0) db.changed(args[1], 'zset', 'zrem', removed);
      return removed;
    },
  },
];
