import type { Bytes } from '../../protocol/reply';

const { imul } = Math;

const MULTIPLIER = 0x5bd1e995;

/** MurmurHash2, Austin Appleby's public-domain hash of 32 bits. */
export function murmur32(bytes: Bytes, seed: number): number {
  let hash = seed ^ bytes.length;
  let word = 0;
  for (let at = 0; at < bytes.length; at++) {
    word |= bytes.charCodeAt(at) << (8 * (at & 3));
    if ((at & 3) < 3) continue;
    word = imul(word, MULTIPLIER);
    hash = imul(hash, MULTIPLIER) ^ imul(word ^ (word >>> 24), MULTIPLIER);
    word = 0;
  }
  if (bytes.length & 3) hash = imul(hash ^ word, MULTIPLIER);
  hash = imul(hash ^ (hash >>> 13), MULTIPLIER);
  return (hash ^ (hash >>> 15)) >>> 0;
}
