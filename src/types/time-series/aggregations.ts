import type { Bytes } from '../../protocol/reply';
import { minus, type Sample, type Time } from './time';

/** In the order of their numbers in a file, from 1. */
export const AGGREGATIONS = [
  'min',
  'max',
  'sum',
  'avg',
  'count',
  'first',
  'last',
  'range',
  'std.p',
  'std.s',
  'var.p',
  'var.s',
  'twa',
] as const;
export type Aggregation = (typeof AGGREGATIONS)[number];

export const findAggregation = (word: Bytes): Aggregation | undefined =>
  AGGREGATIONS[AGGREGATIONS.indexOf(word.toLowerCase() as Aggregation)];

/** Where a bucket begins and ends in the direction of travel, and the last sample before it. Only `twa` needs these. */
export interface Span {
  readonly entry: Time;
  readonly exit: Time;
  readonly previous?: Sample;
}

const { isFinite } = Number;

const NOWHERE: Span = { entry: 0, exit: 0 };

/** The value at a time on the straight line through two samples. */
export function interpolate(one: Sample, other: Sample, time: Time): number {
  const [[fromTime, fromValue], [toTime, toValue]] = one[0] < other[0] ? [one, other] : [other, one];
  return fromValue + (Number(minus(time, fromTime)) * (toValue - fromValue)) / Number(minus(toTime, fromTime));
}

const trapezium = (fromTime: Time, fromValue: number, toTime: Time, toValue: number): number =>
  ((fromValue + toValue) * Math.abs(Number(minus(toTime, fromTime)))) / 2;

/** The running totals of one bucket's samples, from which any aggregation follows. */
export class Bucket {
  count = 0;
  /** For `avg`, once the sum has overflowed, this is the mean instead. */
  sum = 0;
  hasOverflowed = false;
  squares = 0;
  min = Number.MAX_VALUE;
  max = -Number.MAX_VALUE;
  first = 0;
  last = 0;
  /** For `twa`: the area under the line from `firstTime` to `lastTime`. */
  area = 0;
  firstTime: Time = 0;
  lastTime: Time = 0;

  constructor(
    readonly aggregation: Aggregation,
    public span = NOWHERE,
  ) {}

  add(time: Time, value: number): void {
    if (this.aggregation === 'twa') this.extend(time, value);
    this.lastTime = time;
    if (this.count++ === 0) this.first = value;
    this.last = value;
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
    this.squares += value * value;
    if (this.aggregation !== 'avg' || (!this.hasOverflowed && isFinite(this.sum + value))) {
      this.sum += value;
    } else {
      this.sum = (this.sum / this.count) * (this.hasOverflowed ? this.count - 1 : 1) + value / this.count;
      this.hasOverflowed = true;
    }
  }

  /** `next` is the first sample after the bucket. */
  result(next?: Sample): number {
    const { count } = this;
    switch (this.aggregation) {
      case 'avg':
        return this.hasOverflowed ? this.sum : this.sum / count;
      case 'range':
        return this.max - this.min;
      case 'var.p':
        return this.variance();
      case 'std.p':
        return Math.sqrt(this.variance());
      case 'var.s':
        return this.sampleVariance();
      case 'std.s':
        return Math.sqrt(this.sampleVariance());
      case 'twa':
        return this.timeWeightedMean(next);
      default:
        return this[this.aggregation];
    }
  }

  clone(): Bucket {
    return Object.assign(new Bucket(this.aggregation), this);
  }

  /** The sum of (value - mean)², multiplied out. Its rounding errors show in replies. */
  private variance(): number {
    const { sum, squares, count } = this;
    const mean = sum / count;
    return count === 0 ? 0 : (squares - (2 * sum * sum) / count + mean * mean * count) / count;
  }

  private sampleVariance(): number {
    return this.count > 1 ? (this.variance() * this.count) / (this.count - 1) : 0;
  }

  private extend(time: Time, value: number): void {
    const { entry, previous } = this.span;
    if (this.count > 0) this.area += trapezium(this.lastTime, this.last, time, value);
    else if (previous) this.area += trapezium(entry, interpolate(previous, [time, value], entry), time, value);
    if (this.count === 0) this.firstTime = previous ? entry : time;
  }

  private timeWeightedMean(next?: Sample): number {
    const { firstTime, lastTime, last } = this;
    const end = next ? this.span.exit : lastTime;
    const rest = next ? trapezium(lastTime, last, end, interpolate([lastTime, last], next, end)) : 0;
    return end === firstTime ? last : (this.area + rest) / Math.abs(Number(minus(end, firstTime)));
  }
}
