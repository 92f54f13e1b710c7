import type { Uint64 } from '../../data/stream-id';
import type { Bytes } from '../../protocol/reply';
import { MAX_INDEX, modulo, offsetBy, type SparseArray } from './array';

/** Up to `count` places, from `index` downward and then round from the array's end. */
export function* backFrom(array: SparseArray, index: Uint64, count: Uint64): Generator<Bytes | undefined> {
  const { length } = array;
  for (let taken = 0; taken < count; taken++) {
    yield array.get(index);
    index = offsetBy(index === 0 ? length : index, -1);
  }
}

/** A ring of another size keeps its newest unbroken run of values, moved to the start in the order of their writing. */
function resize(array: SparseArray, size: Uint64): void {
  const { length, cursor } = array;
  const newest = cursor === undefined ? offsetBy(length, -1) : modulo(cursor, length);
  const kept: Bytes[] = [];
  for (const value of backFrom(array, newest, size < length ? size : length)) {
    if (value === undefined) break;
    kept.push(value);
  }
  array.delete(0, MAX_INDEX);
  kept.reverse().forEach((value, index) => array.set(index, value));
  array.cursor = kept.length > 0 ? kept.length - 1 : undefined;
}

/** Writes values at the cursor, going round at `size`. */
export function writeToRing(array: SparseArray, size: Uint64, values: readonly Bytes[]): void {
  const { length } = array;
  const hasGoneRound = array.cursor !== undefined && array.nextIndex < length;
  if (length > size || (length < size && hasGoneRound)) resize(array, size);
  for (const value of values) array.set((array.cursor = modulo(array.nextIndex, size)), value);
}
