import type { Bytes } from '../protocol/reply';

const { imul } = Math;

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));
const scramble = (word: number): number => imul(rotate(imul(word, 0xcc9e2d51), 15), 0x1b873593);

/** Austin Appleby's MurmurHash3 for 32 bits (see NOTICE), as a signed integer. */
export function murmur3(bytes: Bytes, seed: number): number {
  let hash = seed;
  let word = 0;
  for (let i = 0; i < bytes.length; i++) {
    word |= bytes.charCodeAt(i) << (8 * (i % 4));
    if (i % 4 < 3) continue;
    hash = (imul(rotate(hash ^ scramble(word), 13), 5) + 0xe6546b64) | 0;
    word = 0;
  }
  hash ^= scramble(word) ^ bytes.length;
  hash = imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}
