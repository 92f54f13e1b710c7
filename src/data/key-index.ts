import { ReplyError, type Bytes } from '../protocol/reply';
import { bucketCount, hashOf, scanBuckets, scramble } from './table-order';

export const NO_SLOT = -1;

/** Beyond this the process would run out of heap, which cannot be caught. */
const MAX_KEYS = 2 ** 24;
const MIN_CAPACITY = 16;
const NO_RECORDS = new Int32Array(0);

// Record n describes slot n, and also holds the head of bucket n.
const BUCKET_HEAD = 0;
const HASH = 1;
const NEXT_IN_BUCKET = 2;
const OLDER = 3;
const NEWER = 4;
const WIDTH = 5;

/**
 * The hash table behind a Dict: it finds a key's slot, and links the slots in order of arrival. V8's Map will not do.
 * It hashes no string over 16 KB, and leaves deleted entries in their buckets, so that taking and releasing one lock
 * among a million keys costs O(N) each time.
 */
export class KeyIndex {
  oldest = NO_SLOT;
  private newest = NO_SLOT;
  private size = 0;
  private capacity = 0;
  /** The greatest size since the table last shrank. */
  private peak = 0;
  private salt = 0;
  private records = NO_RECORDS;

  /** `entries` has each slot's key at twice its number. */
  find(key: Bytes, entries: readonly unknown[]): number {
    if (this.size === 0) return NO_SLOT;
    const { records } = this;
    const hash = hashOf(key);
    let slot = records[this.bucketOf(hash)];
    while (slot !== NO_SLOT && (records[slot * WIDTH + HASH] !== hash || entries[2 * slot] !== key)) {
      slot = records[slot * WIDTH + NEXT_IN_BUCKET];
    }
    return slot;
  }

  hashAt(slot: number): number {
    return this.records[slot * WIDTH + HASH];
  }

  newerThan(slot: number): number {
    return this.records[slot * WIDTH + NEWER];
  }

  /** Gives the next slot to a key that is not present. */
  add(key: Bytes): void {
    if (this.size === MAX_KEYS) {
      throw new ReplyError(`ERR redis-double holds at most ${MAX_KEYS} keys in a database or elements in a key`);
    }
    if (this.size === this.capacity) this.resize(2 * this.capacity || MIN_CAPACITY);
    const slot = this.size++;
    if (slot === this.peak) this.peak++;
    this.enterBucket(slot, hashOf(key));
    this.append(slot);
  }

  /** Frees a slot, and moves the last one into it. */
  remove(slot: number): void {
    const { records } = this;
    const last = --this.size;
    this.leaveBucket(slot);
    this.unlink(slot);
    if (slot !== last) {
      this.leaveBucket(last);
      this.enterBucket(slot, records[last * WIDTH + HASH]);
      this.link(records[last * WIDTH + OLDER], slot);
      this.link(slot, records[last * WIDTH + NEWER]);
    }
    if (this.size * 8 >= this.capacity) return;
    this.peak = this.size;
    if (this.capacity > MIN_CAPACITY) this.resize(this.capacity / 2);
  }

  /** Visits the slots of one page and returns the next cursor. The first scan with a salt lays the table out for it. */
  scan(salt: number, cursor: number, count: number, visit: (slot: number) => void): number {
    if (this.size === 0) return 0;
    if (salt !== this.salt) {
      this.salt = salt;
      this.resize(this.capacity);
    }
    const { records, capacity } = this;
    const buckets = bucketCount(this.peak);
    // Redis's table may be smaller than ours, so that one of its buckets is several here.
    return scanBuckets(cursor, count, buckets, (first) => {
      let met = 0;
      for (let bucket = first; bucket < capacity; bucket += buckets) {
        let slot = records[bucket * WIDTH + BUCKET_HEAD];
        for (; slot !== NO_SLOT; slot = records[slot * WIDTH + NEXT_IN_BUCKET], met++) visit(slot);
      }
      return met;
    });
  }

  moveToEnd(slot: number): void {
    this.unlink(slot);
    this.append(slot);
  }

  clone(): KeyIndex {
    return Object.assign(new KeyIndex(), this, { records: this.records.slice() });
  }

  private bucketOf(hash: number): number {
    return (scramble(hash ^ this.salt) & (this.capacity - 1)) * WIDTH + BUCKET_HEAD;
  }

  private enterBucket(slot: number, hash: number): void {
    const { records } = this;
    const bucket = this.bucketOf(hash);
    records[slot * WIDTH + HASH] = hash;
    records[slot * WIDTH + NEXT_IN_BUCKET] = records[bucket];
    records[bucket] = slot;
  }

  private leaveBucket(slot: number): void {
    const { records } = this;
    let at = this.bucketOf(records[slot * WIDTH + HASH]);
    while (records[at] !== slot) at = records[at] * WIDTH + NEXT_IN_BUCKET;
    records[at] = records[slot * WIDTH + NEXT_IN_BUCKET];
  }

  private link(older: number, newer: number): void {
    if (older === NO_SLOT) this.oldest = newer;
    else this.records[older * WIDTH + NEWER] = newer;
    if (newer === NO_SLOT) this.newest = older;
    else this.records[newer * WIDTH + OLDER] = older;
  }

  private append(slot: number): void {
    this.link(this.newest, slot);
    this.link(slot, NO_SLOT);
  }

  private unlink(slot: number): void {
    this.link(this.records[slot * WIDTH + OLDER], this.records[slot * WIDTH + NEWER]);
  }

  private resize(capacity: number): void {
    const records = new Int32Array(capacity * WIDTH);
    if (this.size > 0) records.set(this.records.subarray(0, this.size * WIDTH));
    for (let at = BUCKET_HEAD; at < records.length; at += WIDTH) records[at] = NO_SLOT;
    this.records = records;
    this.capacity = capacity;
    for (let slot = 0; slot < this.size; slot++) this.enterBucket(slot, records[slot * WIDTH + HASH]);
  }
}
