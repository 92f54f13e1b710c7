import type { Random } from '../../data/random';
import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';
import { murmur32 } from '../sketch-common/murmur32';
import { checkSize } from '../sketch-common/numbers';
import { Leaders } from './leaders';

export interface TopKShape {
  readonly k: number;
  readonly width: number;
  readonly depth: number;
  /** A bucket with a count of n loses one to another item with a chance of `decay ** n`. */
  readonly decay: number;
}

export const DEFAULT_SHAPE = { width: 8, depth: 7, decay: 0.9 };

const FINGERPRINT_SEED = 1919;

export const fingerprintOf = (item: Bytes): number => murmur32(item, FINGERPRINT_SEED);

export const byteLengthOf = ({ k, width, depth }: TopKShape): number => 24 * k + 8 * width * depth;

/** HeavyKeeper (Gong, Yang and others, 2018): each bucket counts one item, and other items wear that count down. */
export class TopK implements StoredValue {
  readonly type = 'TopK-TYPE';
  readonly encoding = 'raw';
  readonly isEmpty = false;
  /** A fingerprint and a count for each bucket, row by row. */
  buckets: Uint32Array;
  readonly leaders: Leaders;

  constructor(readonly shape: TopKShape) {
    checkSize(byteLengthOf(shape), 'a Top-K sketch');
    this.buckets = new Uint32Array(2 * shape.width * shape.depth);
    this.leaders = new Leaders(shape.k);
  }

  /** Gives the item that this one pushed out of the top k, if any. */
  add(item: Bytes, increment: number, random: Random): Bytes | undefined {
    const { buckets } = this;
    const fingerprint = fingerprintOf(item);
    let highest = 0;
    for (let row = 0; row < this.shape.depth; row++) {
      const at = this.bucketOf(item, row);
      const gain = buckets[at] === fingerprint ? increment : this.contest(at + 1, increment, random);
      if (gain < 0) continue;
      buckets[at] = fingerprint;
      buckets[at + 1] += gain;
      highest = Math.max(highest, buckets[at + 1]);
    }
    return this.leaders.offer(item, highest);
  }

  countOf(item: Bytes): number {
    const { buckets, leaders } = this;
    const fingerprint = fingerprintOf(item);
    let highest = 0;
    for (let row = 0; row < this.shape.depth; row++) {
      const at = this.bucketOf(item, row);
      if (buckets[at] === fingerprint) highest = Math.max(highest, buckets[at + 1]);
    }
    // A leader whose buckets have all been worn down below the last place has no count to give.
    return leaders.places.has(item) && highest < leaders.counts[0] ? 0 : highest;
  }

  clone(): TopK {
    const copy = new TopK(this.shape);
    copy.buckets.set(this.buckets);
    for (const [item, place] of this.leaders.places) copy.leaders.put(place, item, this.leaders.counts[place]);
    return copy;
  }

  memoryUsage(): number {
    return 2088 + byteLengthOf(this.shape);
  }

  private bucketOf(item: Bytes, row: number): number {
    return 2 * (row * this.shape.width + (murmur32(item, row) % this.shape.width));
  }

  /** Wears down another item's count. If it falls to 0, gives what is left of the increment; otherwise -1. */
  private contest(countAt: number, increment: number, random: Random): number {
    const { buckets } = this;
    if (buckets[countAt] === 0) return increment;
    let chance = this.shape.decay ** buckets[countAt];
    for (let left = increment; left > 0; left--) {
      if (random.next() >= chance) continue;
      if (--buckets[countAt] === 0) return left;
      chance = this.shape.decay ** buckets[countAt];
    }
    return -1;
  }
}
