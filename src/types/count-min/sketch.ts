import { addInt64, type Int64 } from '../../data/integer';
import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';
import { murmur32 } from '../sketch-common/murmur32';
import { checkSize } from '../sketch-common/numbers';

/** A counter stays here once it gets here. */
export const MAX_COUNT = 2 ** 32 - 1;

/** A count-min sketch (Cormode and Muthukrishnan, 2005): each row has a counter for an item, and the least is its count. */
export class CountMinSketch implements StoredValue {
  readonly type = 'CMSk-TYPE';
  readonly encoding = 'raw';
  readonly isEmpty = false;
  counters: Uint32Array;
  /** The sum of all increments. */
  total: Int64 = 0;

  constructor(
    readonly width: number,
    readonly depth: number,
  ) {
    checkSize(4 * width * depth, 'a count-min sketch');
    this.counters = new Uint32Array(width * depth);
  }

  countOf(item: Bytes): number {
    let least = MAX_COUNT;
    for (let row = 0; row < this.depth; row++) least = Math.min(least, this.counters[this.cellOf(item, row)]);
    return least;
  }

  /** Gives the item's new count. */
  add(item: Bytes, increment: Int64): number {
    const { counters } = this;
    let least = MAX_COUNT;
    for (let row = 0; row < this.depth; row++) {
      const cell = this.cellOf(item, row);
      counters[cell] = Math.min(counters[cell] + Number(increment), MAX_COUNT);
      least = Math.min(least, counters[cell]);
    }
    this.total = addInt64(this.total, increment) ?? BigInt.asIntN(64, BigInt(this.total) + BigInt(increment));
    return least;
  }

  clone(): CountMinSketch {
    const copy = new CountMinSketch(this.width, this.depth);
    copy.counters.set(this.counters);
    copy.total = this.total;
    return copy;
  }

  /** Redis counts eight bytes for a counter, though it keeps four. */
  memoryUsage(): number {
    return 8 + 8 * this.counters.length;
  }

  private cellOf(item: Bytes, row: number): number {
    return row * this.width + (murmur32(item, row) % this.width);
  }
}
