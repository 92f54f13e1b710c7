import { murmur64 } from '../../data/murmur';
import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';
import { checkSize } from '../sketch-common/numbers';

// A cuckoo filter (Fan, Andersen, Kaminsky and Mitzenmacher, 2014) keeps a one-byte fingerprint of each item in either
// of two buckets. Here it is a chain of tables, to which a larger one is added when an item finds no room.

export interface CuckooShape {
  /** Of the first table; a power of two. */
  readonly bucketCount: number;
  readonly bucketSize: number;
  readonly maxIterations: number;
  /** How many times larger each new table is than the last: a power of two, or 0 for a filter that does not grow. */
  readonly expansion: number;
}

interface Mark {
  readonly fingerprint: number;
  /** Its low bits name the first bucket. */
  readonly hash: number;
}

const EMPTY = 0;
const SEED = { high: 0, low: 0 };
const SPREAD = 0x5bd1e995;

/** The filter compacts itself once it has had this many deletions for each item that it holds. */
const COMPACTING_RATIO = 0.1;

function markOf(item: Bytes): Mark {
  const { high, low } = murmur64(item, SEED);
  // 2^32 leaves 1 when divided by 255, so this is the remainder of all 64 bits.
  return { fingerprint: ((high + low) % 255) + 1, hash: low | 0 };
}

const otherHash = (hash: number, fingerprint: number): number => hash ^ Math.imul(fingerprint, SPREAD);

export const nextPowerOfTwo = (value: number): number => (value <= 1 ? value : 2 ** (32 - Math.clz32(value - 1)));

export class CuckooFilter implements StoredValue {
  readonly type = 'MBbloomCF';
  readonly encoding = 'raw';
  readonly isEmpty = false;
  readonly tables: Uint8Array[] = [];
  count = 0;
  deletions = 0;

  constructor(
    readonly shape: CuckooShape,
    tableCount = 1,
  ) {
    while (this.tables.length < tableCount) this.grow();
  }

  countOf(item: Bytes): number {
    const { fingerprint, hash } = markOf(item);
    let count = 0;
    for (const table of this.tables) {
      // If the two buckets are the same one, Redis counts it twice.
      for (const start of [this.startOf(table, hash), this.startOf(table, otherHash(hash, fingerprint))]) {
        for (let at = start; at < start + this.shape.bucketSize; at++) if (table[at] === fingerprint) count++;
      }
    }
    return count;
  }

  has(item: Bytes): boolean {
    const mark = markOf(item);
    return this.tables.some((table) => this.findInEither(table, mark, mark.fingerprint) >= 0);
  }

  /** False if the filter is full and may not grow. */
  add(item: Bytes): boolean {
    const mark = markOf(item);
    if (!this.replaceNewest(mark, EMPTY, mark.fingerprint) && !this.displace(mark)) {
      if (this.shape.expansion === 0) return false;
      this.grow();
      this.replaceNewest(mark, EMPTY, mark.fingerprint);
    }
    this.count++;
    return true;
  }

  delete(item: Bytes): boolean {
    const mark = markOf(item);
    if (!this.replaceNewest(mark, mark.fingerprint, EMPTY)) return false;
    this.count--;
    this.deletions++;
    if (this.tables.length > 1 && this.deletions > this.count * COMPACTING_RATIO) this.compact(false);
    return true;
  }

  /** Moves fingerprints to older tables and drops the newest while they end up empty. */
  compact(isThorough: boolean): void {
    const { tables } = this;
    for (let index = tables.length - 1; index > 0; index--) {
      const isEmptied = this.drain(index);
      if (isEmptied && index === tables.length - 1) tables.pop();
      if (!isEmptied && !isThorough) break;
    }
    this.deletions = 0;
  }

  clone(): CuckooFilter {
    const copy = new CuckooFilter(this.shape, 0);
    for (const table of this.tables) copy.tables.push(table.slice());
    return Object.assign(copy, { count: this.count, deletions: this.deletions });
  }

  /** The size that CF.INFO reports. */
  memoryUsage(): number {
    return this.tables.reduce((total, table) => total + 16 + table.length, 40);
  }

  private grow(): void {
    const { bucketCount, bucketSize, expansion } = this.shape;
    const length = bucketCount * bucketSize * expansion ** this.tables.length;
    const count = this.tables.length + 1;
    // The tables' lengths are a geometric series.
    const lengths = expansion === 1 ? count : (expansion ** count - 1) / (expansion - 1);
    checkSize(bucketCount * bucketSize * lengths, 'a cuckoo filter');
    this.tables.push(new Uint8Array(length));
  }

  private startOf(table: Uint8Array, hash: number): number {
    const { bucketSize } = this.shape;
    return (hash & (table.length / bucketSize - 1)) * bucketSize;
  }

  private findInBucket(table: Uint8Array, hash: number, wanted: number): number {
    const start = this.startOf(table, hash);
    for (let at = start; at < start + this.shape.bucketSize; at++) if (table[at] === wanted) return at;
    return -1;
  }

  private findInEither(table: Uint8Array, { hash, fingerprint }: Mark, wanted: number): number {
    const at = this.findInBucket(table, hash, wanted);
    return at >= 0 ? at : this.findInBucket(table, otherHash(hash, fingerprint), wanted);
  }

  private replaceIn(table: Uint8Array, mark: Mark, old: number, replacement: number): boolean {
    const at = this.findInEither(table, mark, old);
    if (at >= 0) table[at] = replacement;
    return at >= 0;
  }

  private replaceNewest(mark: Mark, old: number, replacement: number): boolean {
    return this.tables.findLastIndex((table) => this.replaceIn(table, mark, old, replacement)) >= 0;
  }

  /** Pushes fingerprints of the newest table on to their other buckets until one finds room; else puts them all back. */
  private displace({ hash, fingerprint: homeless }: Mark): boolean {
    const table = this.tables[this.tables.length - 1];
    const visited: number[] = [];
    const swapWith = (at: number): void => void ([table[at], homeless] = [homeless, table[at]]);
    for (let turn = 0; turn < this.shape.maxIterations; turn++) {
      visited.push(this.startOf(table, hash) + (turn % this.shape.bucketSize));
      swapWith(visited[turn]);
      hash = otherHash(hash, homeless);
      const free = this.findInBucket(table, hash, EMPTY);
      if (free < 0) continue;
      table[free] = homeless;
      return true;
    }
    visited.reverse().forEach(swapWith);
    return false;
  }

  /** Whether every fingerprint of a table found room in an older one. */
  private drain(index: number): boolean {
    const table = this.tables[index];
    const older = this.tables.slice(0, index);
    let isEmptied = true;
    table.forEach((fingerprint, at) => {
      if (fingerprint === EMPTY) return;
      const mark = { fingerprint, hash: Math.floor(at / this.shape.bucketSize) };
      if (older.some((other) => this.replaceIn(other, mark, EMPTY, fingerprint))) table[at] = EMPTY;
      else isEmptied = false;
    });
    return isEmptied;
  }
}
