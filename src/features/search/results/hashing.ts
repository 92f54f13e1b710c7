// The order of groups and of TOLIST's values, and COUNT_DISTINCTISH's estimate, all follow from a hash of the values.
import type { Word64 } from '../../../data/murmur';
import { plain, Selection, type Value } from './values';

export const ZERO: Readonly<Word64> = { high: 0, low: 0 };

const bits = Buffer.alloc(8);

/** FNV-1a of 64 bits, by Fowler, Noll and Vo, carried on from `seed`. */
export function hashOf(value: Value, seed: Readonly<Word64>): Word64 {
  const simple = plain(value);
  if (simple === null) return { high: seed.high, low: seed.low + 1 };
  if (Array.isArray(simple)) {
    let hash = seed;
    for (let i = 0; i < simple.length; i++) hash = hashOf(simple[i], hash);
    return hash;
  }
  const bytes = typeof simple === 'string' ? simple : bits.toString('latin1', 0, bits.writeDoubleLE(simple));
  let { high, low } = seed;
  for (let i = 0; i < bytes.length; i++) {
    // The prime is 2 ** 40 + 435.
    const mixed = (low ^ bytes.charCodeAt(i)) >>> 0;
    const product = mixed * 435;
    high = (high * 435 + (mixed << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return { high, low };
}

const MAX_LOAD = 0.77;

const FREE = -1;

function freeSlot(table: readonly number[], code: number): number {
  const mask = table.length - 1;
  let slot = code & mask;
  for (let step = 1; table[slot] !== FREE; step++) slot = (slot + step) & mask;
  return slot;
}

/** Moves the items to a table of twice the size. One that has yet to move, and whose slot is taken, moves next. */
function doubled(old: number[], codes: readonly number[]): number[] {
  const table = new Array<number>(2 * old.length).fill(FREE);
  for (let from = 0; from < old.length; from++) {
    for (let slot = from; slot < old.length && old[slot] !== FREE;) {
      const moved = old[slot];
      old[slot] = FREE;
      slot = freeSlot(table, codes[moved]);
      table[slot] = moved;
    }
  }
  return table;
}

/**
 * The order of some lists of values in a table with quadratic probing that doubles in place, as Attractive Chaos's khash
 * does. It gives their numbers.
 */
export function probingOrder(lists: readonly Value[][]): number[] {
  const codes: number[] = [];
  let table = new Array<number>(4).fill(FREE);
  for (let item = 0; item < lists.length; item++) {
    const { high, low } = hashOf(lists[item], ZERO);
    // No table is larger than this, and so the code stays a small integer.
    codes.push(((high >>> 1) ^ low ^ (low << 11)) & (2 ** 30 - 1));
    if (item + 0.5 > table.length * MAX_LOAD) table = doubled(table, codes);
    table[freeSlot(table, codes[item])] = item;
  }
  return table.filter((item) => item !== FREE);
}

const MAX_EMPTY_VISITS = 10;

/** A list from JSON counts as its first value, except that it never equals a plain text. No byte is above 255. */
const identityOf = (value: Value): unknown =>
  value instanceof Selection && typeof value.first === 'string' ? `\u0100${value.first}` : plain(value);

/** A set in a chained table that doubles one bucket at a time, with each value that it is offered. */
export class ChainedSet {
  private old: Value[][] = [];
  private moved = 0;
  private unmoved = 0;
  private buckets: Value[][] = [[], [], [], []];
  private readonly codes = new Map<unknown, number>();

  add(value: Value): void {
    this.moveOneBucket();
    if (this.unmoved === 0 && this.codes.size >= this.buckets.length) {
      [this.old, this.moved, this.unmoved] = [this.buckets, 0, this.codes.size];
      this.buckets = Array.from({ length: 2 * this.old.length }, () => []);
    }
    if (this.codes.has(identityOf(value))) return;
    this.codes.set(identityOf(value), hashOf(value, ZERO).low);
    this.place(value);
  }

  get values(): Value[] {
    return [...this.old, ...this.buckets].flat();
  }

  private place(value: Value): void {
    this.buckets[this.codes.get(identityOf(value))! % this.buckets.length].unshift(value);
  }

  private moveOneBucket(): void {
    const { old } = this;
    for (let visits = 0; this.unmoved > 0 && visits < MAX_EMPTY_VISITS; visits++) {
      const bucket = old[this.moved++].splice(0);
      for (const value of bucket) this.place(value);
      this.unmoved -= bucket.length;
      if (bucket.length > 0) break;
    }
  }
}
