import { UINT64_MAX } from '../../data/integer';
import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';
import type { Aggregation, Bucket } from './aggregations';
import { Chunk } from './chunk';
import { later, minus, type Grid, type Sample, type Time } from './time';

/** In the order of their numbers in a file, from 1. */
export const POLICIES = ['block', 'last', 'first', 'min', 'max', 'sum'] as const;
export type Policy = (typeof POLICIES)[number];

export type Labels = readonly (readonly [name: Bytes, value: Bytes])[];

export interface SeriesOptions {
  /** How much older than the newest a sample may be; 0 for any age. */
  retention: Time;
  chunkSize: number;
  isCompressed: boolean;
  /** What a second sample at one time does. Without it, the server's setting decides. */
  policy?: Policy;
  /** Under the policy `last`, a sample this close to the newest in both ways is dropped. */
  ignoredTime: Time;
  ignoredValue: number;
  labels: Labels;
}

/** Feeds another series with one sample for each bucket. */
export interface Rule extends Grid {
  destination: Bytes;
  readonly aggregation: Aggregation;
  /** The start of the bucket that is being filled, once a sample has been appended. */
  start?: Time;
  bucket: Bucket;
}

/** Returns true to stop. */
export type Visitor = (time: Time, value: number) => boolean | void;

/** A chunk that has grown to this many times the chunk size is split before it takes another sample. */
const SPLIT_RATIO = 1.2;

export class TimeSeries implements StoredValue {
  readonly type = 'TSDB-TYPE';
  readonly encoding = 'raw';
  readonly isEmpty = false;
  /** Never none. A chunk is empty only if it is the only one. */
  chunks: Chunk[];
  /** Its own key, by which rules know it. */
  name: Bytes = '';
  /** The key of the series whose rule feeds this one. */
  source?: Bytes = undefined;
  rules: Rule[] = [];
  /** The sample that was appended last. As in Redis, a later one that a rule fills in does not become the newest. */
  newest?: Sample = undefined;

  constructor(readonly options: SeriesOptions) {
    this.chunks = [new Chunk(options.chunkSize, options.isCompressed)];
  }

  /** The earliest time that retention lets show. Older samples stay until their whole chunk is that old. */
  get horizon(): Time {
    const { retention } = this.options;
    return retention === 0 ? 0 : later(minus(this.newest?.[0] ?? 0, retention), 0);
  }

  /** The time must be after the newest. */
  append(time: Time, value: number): void {
    const { chunks, options } = this;
    if (time <= chunks[chunks.length - 1].lastTime) {
      this.upsert(time, value);
    } else if (!chunks[chunks.length - 1].append(time, value)) {
      const { horizon } = this;
      while (chunks.length > 0 && chunks[0].lastTime < horizon) chunks.shift();
      chunks.push(new Chunk(options.chunkSize, options.isCompressed));
      chunks[chunks.length - 1].append(time, value);
    }
    this.newest = [time, value];
  }

  /** Adds a sample at any time. `merge` gives the value to keep if there is one there already. */
  upsert(time: Time, value: number, merge?: (old: number, value: number) => number): void {
    const at = this.chunkAt(time);
    let chunk = this.chunks[at];
    if (chunk.size > SPLIT_RATIO * this.options.chunkSize && chunk.times.length > 1) {
      const second = chunk.split();
      this.chunks.splice(at + 1, 0, second);
      if (time >= second.times[0]) chunk = second;
    }
    const index = chunk.indexOf(time);
    const kept = merge && chunk.times[index] === time ? merge(chunk.values[index], value) : value;
    chunk.set(time, kept);
    if (!this.newest || time === this.newest[0]) this.newest = [time, kept];
  }

  /** Gives how many went. */
  delete(from: Time, to: Time): number {
    const { chunks } = this;
    let count = 0;
    for (let at = this.chunkAt(from); at < chunks.length && chunks[at].times[0] <= to; at++) {
      count += chunks[at].delete(from, to);
    }
    const left = chunks.filter((chunk) => chunk.times.length > 0);
    this.chunks = left.length > 0 ? left : chunks.slice(-1);
    if (this.newest && this.newest[0] >= from && this.newest[0] <= to) this.newest = this.first(0, UINT64_MAX, true);
    return count;
  }

  /** Visits the samples between two times, whatever the retention. Returns whether it was stopped. */
  scan(from: Time, to: Time, isReversed: boolean, visit: Visitor): boolean {
    const first = this.chunkAt(from);
    const last = this.chunkAt(to);
    for (let step = 0; step <= last - first; step++) {
      const chunk = this.chunks[isReversed ? last - step : first + step];
      const { times, values } = chunk;
      const start = chunk.indexOf(from);
      const end = chunk.indexAfter(to);
      for (let i = start; i < end; i++) {
        const index = isReversed ? start + end - 1 - i : i;
        if (visit(times[index], values[index])) return true;
      }
    }
    return false;
  }

  /** The first sample that `scan` would visit. */
  first(from: Time, to: Time, isReversed = false): Sample | undefined {
    let found: Sample | undefined;
    this.scan(from, to, isReversed, (time, value) => Boolean((found = [time, value])));
    return found;
  }

  clone(): TimeSeries {
    return Object.assign(new TimeSeries({ ...this.options }), {
      name: this.name,
      newest: this.newest,
      source: this.source,
      chunks: this.chunks.map((chunk) => chunk.clone()),
      rules: this.rules.map((rule) => ({ ...rule, bucket: rule.bucket.clone() })),
    });
  }

  memoryUsage(): number {
    const chunks = this.chunks.reduce((total, chunk) => total + chunk.size + 340, 0);
    const labels = this.options.labels.reduce((total, [name, value]) => total + name.length + value.length + 78, 0);
    return 420 + chunks + labels + 72 * this.rules.length;
  }

  /** The index of the last chunk that starts at or before a time, or else of the first. */
  private chunkAt(time: Time): number {
    const { chunks } = this;
    let low = 0;
    for (let high = chunks.length - 1; low < high;) {
      const middle = (low + high + 1) >>> 1;
      if (chunks[middle].times[0] <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
