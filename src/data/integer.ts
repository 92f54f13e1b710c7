import type { Bytes } from '../protocol/reply';

const { imul } = Math;
const { isSafeInteger } = Number;

/** A 64-bit integer: a number wherever that is exact, and a bigint only beyond. `<` and `>` work across the two. */
export type Int64 = number | bigint;

export const INT64_MAX = 2n ** 63n - 1n;
export const INT64_MIN = -(2n ** 63n);
export const UINT64_MAX = 2n ** 64n - 1n;
export const INT32_MAX = 2 ** 31 - 1;

const EXACT_DIGITS = 15;

/** Undefined when it does not fit in 64 bits. */
export function toInt64(value: bigint): Int64 | undefined {
  if (value > INT64_MAX || value < INT64_MIN) return undefined;
  const number = Number(value);
  return isSafeInteger(number) ? number : value;
}

/** Reads only the canonical form, as Redis does: no plus sign, spaces, leading zeros or `-0`. */
export function parseInt64(text: Bytes): Int64 | undefined {
  const { length } = text;
  if (length === 0 || length > 20) return undefined;
  const start = text.charCodeAt(0) === 45 ? 1 : 0;
  if (start === length || (text.charCodeAt(start) === 48 && length > 1)) return undefined;
  let value = 0;
  for (let i = start; i < length; i++) {
    const digit = text.charCodeAt(i) - 48;
    if (digit < 0 || digit > 9) return undefined;
    value = value * 10 + digit;
  }
  if (length > EXACT_DIGITS) return toInt64(BigInt(text));
  return start === 1 ? -value : value;
}

/** Undefined on overflow. */
export function addInt64(a: Int64, b: Int64): Int64 | undefined {
  if (typeof a === 'number' && typeof b === 'number' && isSafeInteger(a + b)) return a + b;
  return toInt64(BigInt(a) + BigInt(b));
}

/** Undefined on overflow. */
export function multiplyInt64(a: Int64, b: number): Int64 | undefined {
  if (typeof a === 'number' && isSafeInteger(a * b)) return a * b + 0;
  return toInt64(BigInt(a) * BigInt(b));
}

/** How many of a word's 32 bits are set. */
export function countOnes(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
