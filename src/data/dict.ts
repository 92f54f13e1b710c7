import type { Bytes } from '../protocol/reply';
import { KeyIndex } from './key-index';

/**
 * A map that iterates in insertion order, and that can also be sampled in O(1) and scanned with a stateless cursor.
 * Each entry has a slot; a removal moves the last entry into the freed slot. Entries therefore only move downward,
 * and a scan that walks downward meets every entry that stays.
 */
export class Dict<V> {
  private slots = new KeyIndex<number>();
  private slotKeys: Bytes[] = [];
  private slotValues: V[] = [];

  get size(): number {
    return this.slotKeys.length;
  }

  has(key: Bytes): boolean {
    return this.slots.get(key) !== undefined;
  }

  get(key: Bytes): V | undefined {
    const slot = this.slots.get(key);
    return slot === undefined ? undefined : this.slotValues[slot];
  }

  /** Returns whether the key is new. */
  set(key: Bytes, value: V): boolean {
    const slot = this.slots.get(key);
    if (slot !== undefined) {
      this.slotValues[slot] = value;
      return false;
    }
    this.slots.set(key, this.slotKeys.length);
    this.slotKeys.push(key);
    this.slotValues.push(value);
    return true;
  }

  delete(key: Bytes): boolean {
    const slot = this.slots.get(key);
    if (slot === undefined) return false;
    this.slots.delete(key);
    const lastKey = this.slotKeys.pop() as Bytes;
    const lastValue = this.slotValues.pop() as V;
    if (slot < this.slotKeys.length) {
      this.slots.set(lastKey, slot);
      this.slotKeys[slot] = lastKey;
      this.slotValues[slot] = lastValue;
    }
    return true;
  }

  /** Makes a key that is present the last in the order of iteration. */
  moveToEnd(key: Bytes): void {
    this.slots.moveToEnd(key);
  }

  /** The key's slot, or -1. Slots run from 0 to `size - 1`, in no particular order. */
  slotOf(key: Bytes): number {
    return this.slots.get(key) ?? -1;
  }

  keyAt(slot: number): Bytes {
    return this.slotKeys[slot];
  }

  valueAt(slot: number): V {
    return this.slotValues[slot];
  }

  keys(): IterableIterator<Bytes> {
    return this.slots.keys();
  }

  forEach(visit: (value: V, key: Bytes) => void): void {
    this.slots.forEach((slot, key) => visit(this.slotValues[slot], key));
  }

  *[Symbol.iterator](): IterableIterator<[Bytes, V]> {
    for (const key of this.keys()) yield [key, this.get(key) as V];
  }

  /** Visits up to `count` entries, which `visit` must not remove, and returns the next cursor; 0 starts and ends. */
  scan(cursor: number, count: number, visit: (key: Bytes, value: V) => void): number {
    const end = cursor === 0 || cursor > this.size ? this.size : cursor;
    const start = end > count ? end - count : 0;
    for (let slot = start; slot < end; slot++) visit(this.slotKeys[slot], this.slotValues[slot]);
    return start;
  }

  clone(copyValue?: (value: V) => V): Dict<V> {
    const copy = new Dict<V>();
    copy.slots = this.slots.clone();
    copy.slotKeys = this.slotKeys.slice();
    copy.slotValues = copyValue ? this.slotValues.map((value) => copyValue(value)) : this.slotValues.slice();
    return copy;
  }
}
