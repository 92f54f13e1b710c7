import { toUint64, type Uint64 } from '../../data/stream-id';
import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';

/** One below the greatest 64-bit number, so that a length fits too. */
export const MAX_INDEX = 2n ** 64n - 2n;

const ARRAY_OVERHEAD = 96;
const SLICE_OVERHEAD = 64;
const ELEMENT_OVERHEAD = 10;

export function offsetBy(index: Uint64, steps: number): Uint64 {
  return typeof index === 'number' && Number.isSafeInteger(index + steps)
    ? index + steps
    : toUint64(BigInt(index) + BigInt(steps));
}

export const modulo = (index: Uint64, size: Uint64): Uint64 =>
  typeof index === 'number' && typeof size === 'number' ? index % size : toUint64(BigInt(index) % BigInt(size));

/** How many of some ascending numbers are below one. */
function countBelow(numbers: readonly Uint64[], bound: Uint64): number {
  let low = 0;
  let high = numbers.length;
  if (high === 0 || numbers[high - 1] < bound) return high;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (numbers[middle] < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The elements of one run of `sliceSize` indexes, in order. It is never empty. */
export interface Slice {
  readonly indexes: Uint64[];
  readonly values: Bytes[];
}

/** Values at any 64-bit indexes. The gaps between them cost nothing. */
export class SparseArray implements StoredValue {
  readonly type = 'array';
  readonly encoding = 'sliced-array';

  /** How many elements there are. */
  count = 0;
  /** The index that ARINSERT or ARRING wrote last. They go on from there, or from 0 if there is none. */
  cursor?: Uint64 = undefined;
  slices: Slice[] = [];
  /** The least index that each slice could hold. */
  private starts: Uint64[] = [];
  private textBytes = 0;

  constructor(readonly sliceSize: number) {}

  get isEmpty(): boolean {
    return this.count === 0;
  }

  /** One more than the greatest index. */
  get length(): Uint64 {
    return offsetBy(this.slices.at(-1)?.indexes.at(-1) ?? -1, 1);
  }

  /** Where ARINSERT writes next, which may be past MAX_INDEX. */
  get nextIndex(): Uint64 {
    return offsetBy(this.cursor ?? -1, 1);
  }

  get(index: Uint64): Bytes | undefined {
    const slice = this.slices[countBelow(this.starts, this.startOf(index))] as Slice | undefined;
    if (!slice) return undefined;
    const at = countBelow(slice.indexes, index);
    return slice.indexes[at] === index ? slice.values[at] : undefined;
  }

  /** Returns whether the index was empty. */
  set(index: Uint64, value: Bytes): boolean {
    const start = this.startOf(index);
    const position = countBelow(this.starts, start);
    if (this.starts[position] !== start) {
      this.starts.splice(position, 0, start);
      this.slices.splice(position, 0, { indexes: [], values: [] });
    }
    const { indexes, values } = this.slices[position];
    const at = countBelow(indexes, index);
    this.textBytes += value.length;
    if (indexes[at] === index) {
      this.textBytes -= values[at].length;
      values[at] = value;
      return false;
    }
    if (at === indexes.length) {
      indexes.push(index);
      values.push(value);
    } else {
      indexes.splice(at, 0, index);
      values.splice(at, 0, value);
    }
    this.count++;
    return true;
  }

  /** Removes the elements from `low` to `high`, both included, and tells how many. */
  delete(low: Uint64, high: Uint64): number {
    const { slices, starts, count } = this;
    const first = countBelow(starts, this.startOf(low));
    const end = countBelow(starts, offsetBy(high, 1));
    let kept = first;
    for (let position = first; position < end; position++) {
      const { indexes, values } = slices[position];
      const from = countBelow(indexes, low);
      const removed = countBelow(indexes, offsetBy(high, 1)) - from;
      indexes.splice(from, removed);
      for (const value of values.splice(from, removed)) this.textBytes -= value.length;
      this.count -= removed;
      if (indexes.length === 0) continue;
      starts[kept] = starts[position];
      slices[kept++] = slices[position];
    }
    starts.splice(kept, end - kept);
    slices.splice(kept, end - kept);
    return count - this.count;
  }

  /** Visits the elements from one index to another, in that direction, until `visit` returns false. */
  scan(from: Uint64, to: Uint64, visit: (value: Bytes, index: Uint64) => boolean | void): void {
    const isUpward = from <= to;
    const low = isUpward ? from : to;
    const past = offsetBy(isUpward ? to : from, 1);
    const first = countBelow(this.starts, this.startOf(low));
    const end = countBelow(this.starts, past);
    for (let i = first; i < end; i++) {
      const { indexes, values } = this.slices[isUpward ? i : first + end - 1 - i];
      const start = countBelow(indexes, low);
      const stop = countBelow(indexes, past);
      for (let j = start; j < stop; j++) {
        const at = isUpward ? j : start + stop - 1 - j;
        if (visit(values[at], indexes[at]) === false) return;
      }
    }
  }

  clone(): SparseArray {
    const slices = this.slices.map(({ indexes, values }) => ({ indexes: [...indexes], values: [...values] }));
    return Object.assign(new SparseArray(this.sliceSize), this, { slices, starts: [...this.starts] });
  }

  memoryUsage(): number {
    return ARRAY_OVERHEAD + SLICE_OVERHEAD * this.slices.length + ELEMENT_OVERHEAD * this.count + this.textBytes;
  }

  private startOf(index: Uint64): Uint64 {
    return offsetBy(index, -Number(modulo(index, this.sliceSize)));
  }
}
