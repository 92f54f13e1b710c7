import type { Bytes } from '../protocol/reply';

const { imul } = Math;

const MIN_BUCKETS = 4;
/** Redis starts to double a table once it is full, but moves into the new one only by about this load. */
const MAX_LOAD = 1.35;
/** A scan gives up on a page after this many buckets for each entry that was asked for. */
const BUCKETS_PER_ENTRY = 10;

// One command looks its key up several times.
let hashedKey: Bytes = '';
let knownHash = 0;

export function hashOf(key: Bytes): number {
  if (key === hashedKey) return knownHash;
  let hash = key.length;
  for (let i = 0; i < key.length; i++) {
    hash = imul(hash ^ key.charCodeAt(i), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  hashedKey = key;
  return (knownHash = hash);
}

/** Mixes 32 bits, so that each depends on all. */
export function scramble(input: number): number {
  let bits = imul(input ^ (input >>> 16), 0x21f0aaad);
  bits = imul(bits ^ (bits >>> 15), 0x735a2d97);
  return bits ^ (bits >>> 15);
}

/** How many buckets Redis's table has once it has grown to this size. */
export function bucketCount(size: number): number {
  let count = MIN_BUCKETS;
  while (count * MAX_LOAD < size) count *= 2;
  return count;
}

/** The next bucket, counting with the bits reversed. Those that are done then stay done if the table is resized. */
function bucketAfter(bucket: number, buckets: number): number {
  let bit = buckets >> 1;
  for (; bucket & bit; bit >>= 1) bucket ^= bit;
  return bucket | bit;
}

/** One page of a scan: whole buckets, until `count` entries are met. `visit` tells how many a bucket held. */
export function scanBuckets(cursor: number, count: number, buckets: number, visit: (bucket: number) => number): number {
  let bucket = cursor & (buckets - 1);
  let spareBuckets = count * BUCKETS_PER_ENTRY;
  let met = 0;
  do {
    met += visit(bucket);
    bucket = bucketAfter(bucket, buckets);
  } while (bucket !== 0 && met < count && spareBuckets-- > 0);
  return bucket;
}

/**
 * The accidental order of Redis's hash tables, which it salts anew at each start. It depends on nothing but the salt and
 * what is listed, so listing twice gives the same, and takes nothing from a sequence of random numbers.
 */
export class TableOrder {
  constructor(readonly salt: number) {}

  /** `size` is that of the whole table, if these are only some of its names. */
  of(names: readonly Bytes[], size?: number): Bytes[] {
    return this.byHash(names, hashOf, size);
  }

  byName<T extends { readonly name: Bytes }>(items: readonly T[]): T[] {
    return this.byHash(items, ({ name }) => hashOf(name));
  }

  /** By bucket and, within one, the last item first. It takes time in proportion to `size`. */
  byHash<T>(items: readonly T[], hash: (item: T, index: number) => number, size = items.length): T[] {
    const arranged = items.slice();
    if (items.length < 2) return arranged;
    const mask = bucketCount(size) - 1;
    const buckets = new Array<number>(items.length);
    const ends = new Array<number>(mask + 1).fill(0);
    for (let index = 0; index < items.length; index++)
      ends[(buckets[index] = scramble(hash(items[index], index) ^ this.salt) & mask)]++;
    for (let bucket = 1; bucket <= mask; bucket++) ends[bucket] += ends[bucket - 1];
    for (let index = 0; index < items.length; index++) arranged[--ends[buckets[index]]] = items[index];
    return arranged;
  }
}
