import { murmur64 } from '../../data/murmur';
import type { Bytes } from '../../protocol/reply';

const { clz32 } = Math;

export const INDEX_BITS = 14;
export const REGISTER_COUNT = 1 << INDEX_BITS;
/** One more than the bits of a hash that are left after the index. */
export const MAX_RANK = 64 - INDEX_BITS + 1;

const SEED = { high: 0, low: 0xadc83b19 };

/** Counting from 1 at the lowest bit. */
const firstOne = (word: number): number => 32 - clz32(word & -word);

/**
 * Where an element falls, as `rank << INDEX_BITS | register`. The low bits of its hash choose the register, and the
 * rank is the place of the first 1 among the others.
 */
export function locate(element: Bytes): number {
  const { high, low } = murmur64(element, SEED);
  const rest = low >>> INDEX_BITS;
  const rank = rest !== 0 ? firstOne(rest) : high !== 0 ? firstOne(high) + 32 - INDEX_BITS : MAX_RANK;
  return (rank << INDEX_BITS) | (low & (REGISTER_COUNT - 1));
}
