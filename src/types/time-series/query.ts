import { UINT64_MAX } from '../../data/integer';
import { error } from '../../kernel/commands/errors';
import { Bucket, interpolate, type Aggregation, type Span } from './aggregations';
import type { TimeSeries, Visitor } from './series';
import { bucketStart, earlier, half, later, minus, plus, type Grid, type Sample, type Time } from './time';

export interface Grouping extends Grid {
  readonly aggregation: Aggregation;
  /** Whether buckets without samples are reported too. */
  readonly keepsEmpty: boolean;
  /** The part of a bucket whose time is reported. */
  readonly position: 'start' | 'mid' | 'end';
  /** How many empty buckets the command has come to so far, in all its series. */
  emptyCount: number;
}

export interface Query {
  readonly from: Time;
  readonly to: Time;
  readonly isReversed: boolean;
  readonly limit: number;
  /** In order. */
  readonly times?: readonly Time[];
  readonly values?: readonly [least: number, most: number];
  readonly grouping?: Grouping;
}

/** Gives one more sample, after those of the series. */
type Pending = () => Sample | undefined;

/** A few samples far apart can have any number of empty buckets between them. */
const MAX_EMPTY_BUCKETS = 2_000_000;

/** Visits the samples that pass the filters. */
function select(series: TimeSeries, query: Query, pending: Pending | undefined, visit: Visitor): boolean {
  const { to, isReversed, times, values } = query;
  const from = later(query.from, series.horizon);
  if (!times && !values && !pending) return series.scan(from, to, isReversed, visit);
  const sift: Visitor = values
    ? (time, value) => value >= values[0] && value <= values[1] && visit(time, value)
    : visit;
  const visitStored = (): boolean => {
    if (!times) return series.scan(from, to, isReversed, sift);
    const wanted = times.filter((time) => time >= from && time <= to);
    return (isReversed ? wanted.reverse() : wanted).some((time) => series.scan(time, time, false, sift));
  };
  const findPending = (): Sample | undefined =>
    [pending?.()].find((sample) => sample && sample[0] >= from && sample[0] <= to);
  const visitOne = (sample?: Sample): boolean =>
    Boolean(sample && times?.includes(sample[0]) !== false && sift(...sample));
  if (!isReversed) return visitStored() || visitOne(findPending());
  const first = findPending();
  // If it looked for that sample in vain, RedisTimeSeries 8.0.1 ends these queries at once.
  if (pending && !first && (times || (query.grouping && !values))) return true;
  return visitOne(first) || visitStored();
}

/** Takes samples in either direction, and gives one for each bucket. */
class Grouper {
  private bucket?: Bucket = undefined;
  private start: Time = 0;
  private end: Time = 0;

  constructor(
    private readonly series: TimeSeries,
    private readonly query: Query,
    private readonly grouping: Grouping,
    private readonly emit: Visitor,
  ) {}

  readonly visit: Visitor = (time, value) => {
    if (!this.bucket || time >= this.end || time < this.start) {
      const { aggregation, duration } = this.grouping;
      const start = bucketStart(time, this.grouping);
      const span = aggregation === 'twa' ? { ...this.spanOf(start), previous: this.previous(time) } : undefined;
      if (this.close([time, value], start)) return true;
      this.bucket = new Bucket(aggregation, span);
      this.start = start;
      this.end = plus(start, duration);
    }
    this.bucket.add(time, value);
    return false;
  };

  finish(): void {
    this.close(this.outside(!this.query.isReversed, this.bucket?.lastTime));
  }

  /** The sample next to the outermost one, or else to the range, towards which `twa` draws its line. No filter applies. */
  private outside(isAfter: boolean, outermost?: Time): Sample | undefined {
    const { series, query } = this;
    if (this.grouping.aggregation !== 'twa') return undefined;
    return isAfter
      ? series.first(plus(outermost ?? query.to, 1), UINT64_MAX)
      : series.first(series.horizon, minus(outermost ?? query.from, 1), true);
  }

  private previous(time?: Time): Sample | undefined {
    return this.bucket ? [this.bucket.lastTime, this.bucket.last] : this.outside(this.query.isReversed, time);
  }

  private spanOf(start: Time): Span {
    const { from, to, isReversed } = this.query;
    const [low, high] = [later(start, from), earlier(plus(start, this.grouping.duration), to)];
    return isReversed ? { entry: high, exit: low } : { entry: low, exit: high };
  }

  /** Reports the present bucket, and the empty ones up to that of the next sample or to the end of the range. */
  private close(next: Sample | undefined, nextStart?: Time): boolean {
    const { bucket, query, grouping } = this;
    if (bucket && this.report(this.start, bucket.result(next))) return true;
    const previous = grouping.keepsEmpty && this.previous();
    if (!previous || !next || query.from > query.to) return false;
    const step = query.isReversed ? -grouping.duration : grouping.duration;
    const [opening, closing] = query.isReversed ? [query.to, query.from] : [query.from, query.to];
    const stop = nextStart ?? plus(bucketStart(closing, grouping), step);
    const isAhead = (start: Time): boolean => (query.isReversed ? start > stop : start < stop);
    const first = bucket ? plus(this.start, step) : bucketStart(opening, grouping);
    grouping.emptyCount += Math.min(Math.max(Number(minus(stop, first)) / Number(step), 0), query.limit);
    if (grouping.emptyCount > MAX_EMPTY_BUCKETS) {
      throw error(`redis-double reports at most ${MAX_EMPTY_BUCKETS} empty buckets`);
    }
    for (let start = first; isAhead(start); start = plus(start, step)) {
      if (this.report(start, this.emptyValue(start, previous, next))) return true;
    }
    return false;
  }

  private emptyValue(start: Time, previous: Sample, next: Sample): number {
    const { aggregation } = this.grouping;
    if (aggregation === 'sum' || aggregation === 'count') return 0;
    if (aggregation !== 'twa') return aggregation === 'last' ? previous[1] : NaN;
    const { entry, exit } = this.spanOf(start);
    return (interpolate(previous, next, entry) + interpolate(previous, next, exit)) / 2;
  }

  private report(start: Time, value: number): boolean | void {
    const { position, duration } = this.grouping;
    const time = later(start, 0);
    return this.emit(position === 'start' ? time : plus(time, position === 'end' ? duration : half(duration)), value);
  }
}

/** The results of a query, each made into an item. */
export function run<Item>(
  series: TimeSeries,
  query: Query,
  pending: Pending | undefined,
  make: (time: Time, value: number) => Item,
): Item[] {
  const items: Item[] = [];
  const emit: Visitor = (time, value) => items.push(make(time, value)) >= query.limit;
  const grouper = query.grouping && new Grouper(series, query, query.grouping, emit);
  if (!select(series, query, pending, grouper?.visit ?? emit)) grouper?.finish();
  return items;
}
