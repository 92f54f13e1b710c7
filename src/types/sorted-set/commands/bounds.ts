import { cString, indexRange, integer } from '../../../kernel/commands/arguments';
import { error } from '../../../kernel/commands/errors';
import type { Server } from '../../../kernel/server';
import type { Bytes } from '../../../protocol/reply';
import { LOOSE_SCORE, type ScoreReader } from '../behaviours';
import type { SortedSet } from '../sorted-set';
import type { Prefix } from '../tree';

export type RangeKind = 'rank' | 'score' | 'lex';

/** The ranks from `start` up to but excluding `end`. */
type Span = [start: number, end: number];

/** A range of ranks, scores or members. */
export interface Range {
  /** Where the range lies for a walk in this direction, which passes its first `offset` entries without a look. */
  locate(zset: SortedSet, reverse: boolean, offset?: number): Span;
}

class RankRange implements Range {
  constructor(
    private readonly first: number,
    private readonly last: number,
  ) {}

  locate({ size }: SortedSet, reverse: boolean): Span {
    const span = indexRange(this.first, this.last, size);
    return reverse ? [size - span[1], size - span[0]] : span;
  }
}

class OrderedRange implements Range {
  constructor(
    protected readonly isBefore: Prefix,
    protected readonly isNotPast: Prefix,
  ) {}

  locate(zset: SortedSet, _reverse: boolean): Span {
    const start = zset.countWhile(this.isBefore);
    const end = zset.countWhile(this.isNotPast);
    return [start, end > start ? end : start];
  }
}

class LexRange extends OrderedRange {
  /** Where scores differ the members are out of order. Redis walks a listpack, so there its answer is still fixed. */
  override locate(zset: SortedSet, reverse: boolean, offset = 0): Span {
    if (zset.encoding !== 'listpack') return super.locate(zset, reverse);
    const members = zset.members();
    const isBefore = (rank: number): boolean => this.isBefore(members[rank], 0);
    const isPast = (rank: number): boolean => !this.isNotPast(members[rank], 0);
    if (isBefore(members.length - 1) || isPast(0)) return [0, 0];
    const [isShort, isBeyond, step] = reverse ? [isPast, isBefore, -1] : [isBefore, isPast, 1];
    let first = reverse ? members.length - 1 : 0;
    while (isShort(first)) first += step;
    if (isBeyond(first)) return [0, 0];
    let stop = first + step * Math.min(Math.max(offset, 0), reverse ? first + 1 : members.length - first);
    while (stop >= 0 && stop < members.length && !isBeyond(stop)) stop += step;
    return reverse ? [stop + 1, first + 1] : [first, stop];
  }
}

/** Tells the entries that come before the cut that a bound makes. */
function scoreCut(arg: Bytes, isMax: boolean, read: ScoreReader): Prefix {
  const isOpen = arg[0] === '(';
  const bound = read(isOpen ? arg.slice(1) : arg);
  if (bound === undefined) throw error('min or max is not a float');
  return isOpen === isMax ? (_, score) => score < bound : (_, score) => score <= bound;
}

function lexCut(arg: Bytes, isMax: boolean): Prefix {
  if (arg[0] === '(' || arg[0] === '[') {
    const bound = arg.slice(1);
    return (arg[0] === '(') === isMax ? (member) => member < bound : (member) => member <= bound;
  }
  const sign = cString(arg);
  if (sign !== '-' && sign !== '+') throw error('min or max not valid string range item');
  return () => sign === '+';
}

export function parseRange(server: Server, kind: RangeKind, min: Bytes, max: Bytes): Range {
  if (kind === 'rank') return new RankRange(integer(min), integer(max));
  if (kind === 'lex') return new LexRange(lexCut(min, false), lexCut(max, true));
  const read = LOOSE_SCORE.in(server);
  return new OrderedRange(scoreCut(min, false, read), scoreCut(max, true, read));
}
