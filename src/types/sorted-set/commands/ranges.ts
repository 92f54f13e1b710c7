import type { Client } from '../../../kernel/client';
import { integer } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { declareOptions, exclusive, flag, values } from '../../../kernel/commands/options';
import type { Bytes } from '../../../protocol/reply';
import { OFFSET_FROM_END } from '../behaviours';
import { SortedSet, type Entry } from '../sorted-set';
import type { Visitor } from '../tree';
import { parseRange, type Range, type RangeKind } from './bounds';
import { DESTINATION, membersReply, READS_KEY, storeResult } from './shared';

/** What a command's name settles, and its options therefore may not. */
interface Preset {
  readonly kind?: RangeKind;
  readonly reverse?: boolean;
  readonly stores?: boolean;
}

interface Query {
  readonly range: Range;
  readonly reverse: boolean;
  readonly withScores: boolean;
  readonly offset: number;
  /** Negative for no limit. */
  readonly count: number;
}

const limit = values(2, ([offset, count]) => ({ offset: integer(offset), count: integer(count) }));
const CHOICES = { limit, rev: flag({ once: true }), by: exclusive({ byscore: flag(), bylex: flag() }, { once: true }) };
const RANGE_OPTIONS = declareOptions({ ...CHOICES, withscores: flag() });
const STORE_OPTIONS = declareOptions(CHOICES);
const PRESET_OPTIONS = declareOptions({ limit, withscores: flag() });

function parseQuery(client: Client, args: Bytes[], { kind, reverse, stores }: Preset): Query {
  const first = stores ? 3 : 2;
  const parser: typeof RANGE_OPTIONS = kind ? PRESET_OPTIONS : stores ? STORE_OPTIONS : RANGE_OPTIONS;
  const { limit, rev = false, by, withscores: withScores = false } = parser.parse(client, args, first + 2);
  let offset = limit?.offset ?? 0;
  const count = limit?.count ?? -1;
  kind ??= by === undefined ? 'rank' : by === 'byscore' ? 'score' : 'lex';
  reverse ??= rev;
  if (kind === 'rank') {
    if (count !== -1) throw error('syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX');
    offset = 0;
  }
  if (kind === 'lex' && withScores) throw error('syntax error, WITHSCORES not supported in combination with BYLEX');
  const maxIsFirst = reverse && kind !== 'rank';
  const range = parseRange(
    client.server,
    kind,
    args[maxIsFirst ? first + 1 : first],
    args[maxIsFirst ? first : first + 1],
  );
  return { range, reverse, withScores, offset, count: offset < 0 && !OFFSET_FROM_END.in(client.server) ? 0 : count };
}

function runQuery(zset: SortedSet | undefined, { range, reverse, offset, count }: Query, visit: Visitor): void {
  if (!zset) return;
  const [start, end] = range.locate(zset, reverse, offset);
  // A negative offset skips all of a listpack, but counts from the far end of the range in a skiplist.
  const skipped = offset < 0 && zset.encoding === 'skiplist' ? end - start + offset : offset;
  const available = end - start - skipped;
  if (skipped < 0 || available <= 0) return;
  const length = count >= 0 && count < available ? count : available;
  const from = reverse ? end - skipped - length : start + skipped;
  zset.visitRange(from, from + length, visit, reverse);
}

const listing = (name: string, preset: Preset): CommandDefinition => ({
  name,
  arity: -4,
  flags: ['readonly'],
  acl: ['sortedset'],
  keys: READS_KEY,
  run(client, args) {
    const query = parseQuery(client, args, preset);
    const zset = client.db.read(args[1], SortedSet);
    return membersReply(query.withScores, (visit) => runQuery(zset, query, visit));
  },
});

const counting = (name: string, kind: RangeKind): CommandDefinition => ({
  name,
  arity: 4,
  flags: ['readonly', 'fast'],
  acl: ['sortedset'],
  keys: READS_KEY,
  run({ db }, args) {
    const range = parseRange(db.server, kind, args[2], args[3]);
    const zset = db.read(args[1], SortedSet);
    if (!zset) return 0;
    const [start, end] = range.locate(zset, false);
    return end - start;
  },
});

const removal = (name: string, kind: RangeKind): CommandDefinition => ({
  name,
  arity: 4,
  flags: ['write'],
  acl: ['sortedset'],
  keys: [key(1, ['RW', 'delete'])],
  run({ db }, args) {
    const range = parseRange(db.server, kind, args[2], args[3]);
    const zset = db.find(args[1], SortedSet);
    if (!zset) return 0;
    const [start, end] = range.locate(zset, false);
    if (start === end) return 0;
    zset.deleteRange(start, end);
    db.changed(args[1], 'zset', name, end - start);
    return end - start;
  },
});

export const rangeCommands: CommandDefinition[] = [
  listing('zrange', {}),
  listing('zrevrange', { kind: 'rank', reverse: true }),
  listing('zrangebyscore', { kind: 'score', reverse: false }),
  listing('zrevrangebyscore', { kind: 'score', reverse: true }),
  listing('zrangebylex', { kind: 'lex', reverse: false }),
  listing('zrevrangebylex', { kind: 'lex', reverse: true }),
  counting('zcount', 'score'),
  counting('zlexcount', 'lex'),
  removal('zremrangebyrank', 'rank'),
  removal('zremrangebyscore', 'score'),
  removal('zremrangebylex', 'lex'),
  {
    name: 'zrangestore',
    arity: -5,
    flags: ['write', 'denyoom'],
    acl: ['sortedset'],
    keys: [DESTINATION, key(2, ['RO', 'access'])],
    run(client, args) {
      const query = parseQuery(client, args, { stores: true });
      const entries: Entry[] = [];
      runQuery(client.db.read(args[2], SortedSet), query, (member, score) => entries.push([member, score]));
      return storeResult(client, args[1], entries, 'zrangestore');
    },
  },
];
