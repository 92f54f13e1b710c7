import type { Bytes } from '../protocol/reply';

const { clz32, imul } = Math;

export const INDEX_BITS = 14;
export const REGISTER_COUNT = 1 << INDEX_BITS;
/** One more than the bits of a hash that are left after the index. */
export const MAX_RANK = 64 - INDEX_BITS + 1;

const SEED = 0xadc83b19 | 0;
const FACTOR_HIGH = 0xc6a4a793 | 0;
const FACTOR_LOW = 0x5bd1e995;

/**
 * The high half of `high:low × FACTOR`, modulo 2 ** 64. A double holds `low × FACTOR_LOW` to within 2 ** 10, and the
 * product's low half is known exactly, so rounding what is left gives the exact carry.
 */
function productHigh(high: number, low: number): number {
  const carry = ((low >>> 0) * FACTOR_LOW - (imul(low, FACTOR_LOW) >>> 0)) / 4294967296 + 0.5;
  return ((carry | 0) + imul(high, FACTOR_LOW) + imul(low, FACTOR_HIGH)) | 0;
}

/** Up to four bytes, lowest first. */
function wordAt(text: Bytes, at: number): number {
  let word = 0;
  for (let i = at + 4 < text.length ? at + 3 : text.length - 1; i >= at; i--) word = (word << 8) | text.charCodeAt(i);
  return word;
}

const trailingZeros = (word: number): number => 31 - clz32(word & -word);

/**
 * Where an element falls, as `rank << INDEX_BITS | register`. The hash is MurmurHash64A, worked in two 32-bit halves.
 * Its low bits choose the register, and the rank is the place of the first 1 among the others.
 */
export function locate(element: Bytes): number {
  const { length } = element;
  let high = productHigh(0, length);
  let low = imul(length, FACTOR_LOW) ^ SEED;

  for (let at = 0; at < length; at += 8) {
    let blockLow = wordAt(element, at);
    let blockHigh = wordAt(element, at + 4);
    if (at + 8 <= length) {
      blockHigh = productHigh(blockHigh, blockLow);
      blockLow = imul(blockLow, FACTOR_LOW) ^ (blockHigh >>> 15);
      blockHigh = productHigh(blockHigh, blockLow);
      blockLow = imul(blockLow, FACTOR_LOW);
    }
    high = productHigh(high ^ blockHigh, low ^ blockLow);
    low = imul(low ^ blockLow, FACTOR_LOW);
  }

  low ^= high >>> 15;
  high = productHigh(high, low);
  low = imul(low, FACTOR_LOW) ^ (high >>> 15);

  const lowRest = low >>> INDEX_BITS;
  const rank =
    lowRest !== 0 ? trailingZeros(lowRest) + 1 : high !== 0 ? trailingZeros(high) + 33 - INDEX_BITS : MAX_RANK;
  return (rank << INDEX_BITS) | (low & (REGISTER_COUNT - 1));
}
