import type { Bytes } from '../protocol/reply';
import { KeyIndex, NO_SLOT } from './key-index';
import { hashOf, type TableOrder } from './table-order';

/** Up to this size a search of the entries is as fast as an index, which would take more memory than they do. */
const MAX_UNINDEXED = 8;

/** The memory of a larger collection is estimated from this many of its parts. */
export const MAX_WEIGHED = 128;

/**
 * A map that iterates in insertion order, and that can also be sampled in O(1) and scanned with a stateless cursor.
 * Each entry has a slot. A removal moves the last entry into the freed slot or, while there is no index, closes the
 * gap.
 */
export class Dict<V> {
  /** `[key, value, key, value…]` by slot. */
  private entries: (Bytes | V)[] = [];
  private index?: KeyIndex = undefined;

  /** For an owner that keeps data of its own by slot: a removal always moves the last entry, and no other. */
  static indexed<V>(): Dict<V> {
    const dict = new Dict<V>();
    dict.index = new KeyIndex();
    return dict;
  }

  static from<V>(entries: Iterable<readonly [Bytes, V]>): Dict<V> {
    const dict = new Dict<V>();
    for (const [key, value] of entries) dict.set(key, value);
    return dict;
  }

  get size(): number {
    return this.entries.length >> 1;
  }

  /** `[key, value, key, value…]`, for reading all at once. */
  get bySlot(): readonly (Bytes | V)[] {
    return this.entries;
  }

  /** The dict must not be empty. */
  get oldestKey(): Bytes {
    return this.keyAt(this.firstSlot());
  }

  has(key: Bytes): boolean {
    return this.slotOf(key) !== NO_SLOT;
  }

  get(key: Bytes): V | undefined {
    const slot = this.slotOf(key);
    return slot === NO_SLOT ? undefined : this.valueAt(slot);
  }

  /** Returns whether the key is new. A new key takes the last slot. */
  set(key: Bytes, value: V): boolean {
    const slot = this.slotOf(key);
    if (slot !== NO_SLOT) {
      this.setAt(slot, value);
      return false;
    }
    if (!this.index && this.size < MAX_UNINDEXED) {
      // A push would reserve room for sixteen more.
      this.entries = this.entries.toSpliced(this.entries.length, 0, key, value);
    } else {
      (this.index ??= this.buildIndex()).add(key);
      this.entries.push(key, value);
    }
    return true;
  }

  delete(key: Bytes): boolean {
    const slot = this.slotOf(key);
    if (slot !== NO_SLOT) this.deleteAt(slot);
    return slot !== NO_SLOT;
  }

  clear(): void {
    this.entries = [];
    this.index &&= new KeyIndex();
  }

  /** Makes a key that is present the last in the order of iteration. */
  moveToEnd(key: Bytes): void {
    const slot = this.slotOf(key);
    if (this.index) return this.index.moveToEnd(slot);
    const value = this.valueAt(slot);
    this.deleteAt(slot);
    this.set(key, value);
  }

  /** The key's slot, or -1. Slots run from 0 to `size - 1`, in no particular order. */
  slotOf(key: Bytes): number {
    const { entries, index } = this;
    if (index) return index.find(key, entries);
    for (let at = 0; at < entries.length; at += 2) if (entries[at] === key) return at >> 1;
    return NO_SLOT;
  }

  keyAt(slot: number): Bytes {
    return this.entries[2 * slot] as Bytes;
  }

  valueAt(slot: number): V {
    return this.entries[2 * slot + 1] as V;
  }

  setAt(slot: number, value: V): void {
    this.entries[2 * slot + 1] = value;
  }

  deleteAt(slot: number): void {
    const { entries, index } = this;
    if (index) {
      index.remove(slot);
      entries[2 * slot] = entries[entries.length - 2];
      entries[2 * slot + 1] = entries[entries.length - 1];
    } else {
      for (let at = 2 * slot + 2; at < entries.length; at++) entries[at - 2] = entries[at];
    }
    entries.pop();
    entries.pop();
  }

  /** Visits the entries in order until `holds` is true of one. It must not remove any, here or in `forEach`. */
  some(holds: (value: V, key: Bytes) => boolean): boolean {
    for (let slot = this.firstSlot(); slot !== NO_SLOT; slot = this.slotAfter(slot)) {
      if (holds(this.valueAt(slot), this.keyAt(slot))) return true;
    }
    return false;
  }

  forEach(visit: (value: V, key: Bytes) => void): void {
    for (let slot = this.firstSlot(); slot !== NO_SLOT; slot = this.slotAfter(slot)) {
      visit(this.valueAt(slot), this.keyAt(slot));
    }
  }

  map<T>(convert: (value: V, key: Bytes) => T): T[] {
    const results: T[] = [];
    this.forEach((value, key) => results.push(convert(value, key)));
    return results;
  }

  keys(): Bytes[] {
    return this.map((_, key) => key);
  }

  values(): V[] {
    return this.map((value) => value);
  }

  /** Iterates over a copy, so the loop may change the dict. */
  [Symbol.iterator](): IterableIterator<[Bytes, V]> {
    return this.map((value, key): [Bytes, V] => [key, value]).values();
  }

  /**
   * Visits about `count` entries, which `visit` must not remove, and returns the next cursor; 0 starts and ends. A whole
   * scan meets every entry that stays, and meets one twice only if the dict shrinks meanwhile.
   */
  scan({ salt }: TableOrder, cursor: number, count: number, visit: (key: Bytes, value: V) => void): number {
    const index = this.index ?? this.buildIndex();
    return index.scan(salt, cursor, count, (slot) => visit(this.keyAt(slot), this.valueAt(slot)));
  }

  /** Like `forEach`, in the order of a hash table. */
  forEachIn(order: TableOrder, visit: (value: V, key: Bytes) => void): void {
    const slots: number[] = [];
    for (let slot = this.firstSlot(); slot !== NO_SLOT; slot = this.slotAfter(slot)) slots.push(slot);
    for (const slot of order.byHash(slots, (slot) => this.index?.hashAt(slot) ?? hashOf(this.keyAt(slot)))) {
      visit(this.valueAt(slot), this.keyAt(slot));
    }
  }

  /** The total weight of the entries, in O(1): that of a large dict is estimated from an even sample. */
  weigh(weightOf: (value: V, key: Bytes) => number): number {
    const { size } = this;
    const count = size < MAX_WEIGHED ? size : MAX_WEIGHED;
    let total = 0;
    for (let i = 0; i < count; i++) {
      const slot = ((i * size) / count) | 0;
      total += weightOf(this.valueAt(slot), this.keyAt(slot));
    }
    return count === size ? total : Math.round((total * size) / count);
  }

  clone(): Dict<V> {
    const copy = new Dict<V>();
    copy.entries = this.entries.slice();
    copy.index = this.index?.clone();
    return copy;
  }

  private firstSlot(): number {
    return this.index ? this.index.oldest : this.slotAfter(NO_SLOT);
  }

  private slotAfter(slot: number): number {
    return this.index ? this.index.newerThan(slot) : slot + 1 < this.size ? slot + 1 : NO_SLOT;
  }

  private buildIndex(): KeyIndex {
    const index = new KeyIndex();
    this.forEach((_, key) => index.add(key));
    return index;
  }
}
