import { countOnes } from '../../data/integer';

const { ceil, clz32, floor } = Math;

/** Bit 0 is the highest bit of byte 0. Offsets reach past 2 ** 32, so they are divided rather than shifted. */
export const byteIndexOf = (offset: number): number => floor(offset / 8);
export const maskOf = (offset: number): number => 0x80 >> (offset % 8);

/** The bits of a byte from an offset on, and those up to an offset. */
const maskFrom = (offset: number): number => 0xff >> (offset % 8);
const maskUpTo = (offset: number): number => (0xff80 >> (offset % 8)) & 0xff;

/** The 32-bit words that lie within `[from, to)`, and the index of the byte at which they start. */
function wordsWithin(bytes: Uint8Array, from: number, to: number): { words: Int32Array; start: number } {
  const start = ceil((bytes.byteOffset + from) / 4) * 4 - bytes.byteOffset;
  if (start >= to) return { words: new Int32Array(0), start: to };
  return { words: new Int32Array(bytes.buffer, bytes.byteOffset + start, floor((to - start) / 4)), start };
}

function countOnesInWords(words: Int32Array): number {
  let count = 0;
  for (let i = 0; i < words.length; i++) if (words[i] !== 0) count += countOnes(words[i]);
  return count;
}

/** The set bits from offset `first` to `last`, both included and within `bytes`. */
export function countBits(bytes: Uint8Array, first: number, last: number): number {
  const from = byteIndexOf(first);
  const to = byteIndexOf(last) + 1;
  const { words, start } = wordsWithin(bytes, from, to);
  let count = countOnesInWords(words);
  for (let i = from; i < start; i++) count += countOnes(bytes[i]);
  for (let i = start + words.byteLength; i < to; i++) count += countOnes(bytes[i]);
  return count - countOnes(bytes[from] & ~maskFrom(first)) - countOnes(bytes[to - 1] & ~maskUpTo(last));
}

/** The index of the first byte in `[from, to)` other than `filler`, which is 0 or 0xff; or else `to`. */
function skipBytes(bytes: Uint8Array, filler: number, from: number, to: number): number {
  const { words, start } = wordsWithin(bytes, from, to);
  let at = from;
  while (at < start && bytes[at] === filler) at++;
  if (at < start) return at;
  const fillerWord = filler === 0 ? 0 : -1;
  let word = 0;
  while (word < words.length && words[word] === fillerWord) word++;
  at += 4 * word;
  while (at < to && bytes[at] === filler) at++;
  return at;
}

/** The offset of the first bit equal to `bit` from `first` to `last`, both included and within `bytes`; or else -1. */
export function findBit(bytes: Uint8Array, bit: number, first: number, last: number): number {
  const filler = bit === 1 ? 0 : 0xff;
  const to = byteIndexOf(last) + 1;
  let at = byteIndexOf(first);
  let matches = (bytes[at] ^ filler) & maskFrom(first);
  if (matches === 0) {
    at = skipBytes(bytes, filler, at + 1, to);
    if (at === to) return -1;
    matches = bytes[at] ^ filler;
  }
  const offset = 8 * at + clz32(matches) - 24;
  return offset <= last ? offset : -1;
}

export type BitOperator = 'and' | 'or' | 'xor' | 'not' | 'clear';

const WORD_OPERATIONS: Record<BitOperator, (target: Int32Array, source: Int32Array, count: number) => void> = {
  and(target, source, count) {
    for (let i = 0; i < count; i++) target[i] &= source[i];
  },
  or(target, source, count) {
    for (let i = 0; i < count; i++) target[i] |= source[i];
  },
  xor(target, source, count) {
    for (let i = 0; i < count; i++) target[i] ^= source[i];
  },
  clear(target, source, count) {
    for (let i = 0; i < count; i++) target[i] &= ~source[i];
  },
  not(target, source, count) {
    for (let i = 0; i < count; i++) target[i] = ~source[i];
  },
};

/**
 * Folds `source` into `target`, which is at least as long; `source` counts as padded with zeros.
 * Both must start on a word boundary, as every Buffer that is not a slice does.
 */
export function combineBits(operator: BitOperator, target: Uint8Array, source: Uint8Array): void {
  const operate = WORD_OPERATIONS[operator];
  const { words } = wordsWithin(source, 0, source.length);
  operate(wordsWithin(target, 0, target.length).words, words, words.length);

  const done = words.byteLength;
  const rest = Int32Array.from(target.subarray(done, source.length));
  operate(rest, Int32Array.from(source.subarray(done)), rest.length);
  target.set(rest, done);
  if (operator === 'and') target.fill(0, source.length);
}
