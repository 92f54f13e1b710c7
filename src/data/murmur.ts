import type { Bytes } from '../protocol/reply';

/** An unsigned 64-bit number as two unsigned 32-bit halves, which is many times faster than a bigint. */
export interface Word64 {
  high: number;
  low: number;
}

const { imul } = Math;

export const MURMUR_MULTIPLIER: Readonly<Word64> = { high: 0xc6a4a793, low: 0x5bd1e995 };
const { high: M_HIGH, low: M_LOW } = MURMUR_MULTIPLIER;

/** MurmurHash64A, Austin Appleby's public-domain hash. */
export function murmur64(bytes: Bytes, seed: Readonly<Word64>): Word64 {
  const { length } = bytes;
  const hash = { high: 0, low: length };
  multiply(hash);
  xor(hash, seed.high, seed.low);

  const block = { high: 0, low: 0 };
  let at = 0;
  for (; at + 8 <= length; at += 8) {
    block.low = readHalf(bytes, at);
    block.high = readHalf(bytes, at + 4);
    multiply(block);
    fold(block);
    multiply(block);
    xor(hash, block.high, block.low);
    multiply(hash);
  }
  if (at < length) {
    xor(hash, readHalf(bytes, at + 4), readHalf(bytes, at));
    multiply(hash);
  }
  fold(hash);
  multiply(hash);
  fold(hash);
  return hash;
}

/** Up to four bytes, little-endian; those past the end count as zero. */
function readHalf(bytes: Bytes, at: number): number {
  let half = 0;
  for (let index = 0; index < 4 && at + index < bytes.length; index++) {
    half |= bytes.charCodeAt(at + index) << (8 * index);
  }
  return half >>> 0;
}

function xor(word: Word64, high: number, low: number): void {
  word.high = (word.high ^ high) >>> 0;
  word.low = (word.low ^ low) >>> 0;
}

/** word ^= word >> 47 */
function fold(word: Word64): void {
  xor(word, 0, word.high >>> 15);
}

/** word *= the multiplier. The low half is split so that each partial product is exact in a double. */
function multiply(word: Word64): void {
  const { high, low } = word;
  const carry = ((low >>> 16) * M_LOW + ((((low & 0xffff) * M_LOW) / 0x10000) >>> 0)) / 0x10000;
  word.high = ((carry >>> 0) + imul(high, M_LOW) + imul(low, M_HIGH)) >>> 0;
  word.low = imul(low, M_LOW) >>> 0;
}
