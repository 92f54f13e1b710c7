import type { Bytes } from '../protocol/reply';

/** Any 64 bits overflow or underflow a double at this power of two. */
const MAX_POWER = 2000;

const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const HEXADECIMAL = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+))?$/i;
const ZERO = /^[+-]?([0.]+(e|$)|0x[0.]+(p|$))/i;
const INFINITY = /^[+-]?inf(inity)?$/i;

/** `digits × base ** exponent`, exactly as written. */
export interface WrittenNumber {
  readonly digits: bigint;
  readonly base: 2 | 10;
  readonly exponent: number;
}

/** ±Infinity if the text spells it. */
export function parseInfinity(text: Bytes): number | undefined {
  return INFINITY.test(text) ? (text[0] === '-' ? -Infinity : Infinity) : undefined;
}

/** Takes apart a finite decimal or hexadecimal number in C's syntax. */
export function parseWritten(text: Bytes): WrittenNumber | undefined {
  const decimal = DECIMAL.exec(text);
  const match = decimal ?? HEXADECIMAL.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  const magnitude = BigInt(`${decimal ? '' : '0x'}${whole}${fraction}`);
  return {
    digits: sign === '-' ? -magnitude : magnitude,
    base: decimal ? 10 : 2,
    exponent: Number(exponent) - fraction.length * (decimal ? 1 : 4),
  };
}

/** Reads a whole text as C's strtod would, overflowing to infinity and underflowing to zero. NaN is refused. */
export function parseLenientDouble(text: Bytes): number | undefined {
  // JavaScript reads what C does, unless there is space at either end or a letter in second place, as in `0b1`.
  const first = text.charCodeAt(0);
  const last = text.charCodeAt(text.length - 1);
  if (first >= 0x2d && first <= 0x39 && last >= 0x30 && last <= 0x39 && !(text.charCodeAt(1) > 0x39)) {
    const value = +text;
    if (value === value) return value;
  }
  if (DECIMAL.test(text)) return Number(text);
  const written = parseWritten(text);
  if (!written) return parseInfinity(text);
  if (written.digits === 0n) return text[0] === '-' ? -0 : 0;
  // Digits past a double's range would make it infinite. The lowest bit that is kept stands for them in rounding.
  const magnitude = written.digits < 0n ? -written.digits : written.digits;
  const dropped = Math.max(4 * magnitude.toString(16).length - 64, 0);
  const kept = (magnitude >> BigInt(dropped)) | (BigInt.asUintN(dropped, magnitude) > 0n ? 1n : 0n);
  // In two steps, since the power alone may be out of range when the product is not.
  const exponent = Math.min(Math.max(written.exponent + dropped, -MAX_POWER), MAX_POWER);
  const half = Math.trunc(exponent / 2);
  return Number(written.digits < 0n ? -kept : kept) * 2 ** half * 2 ** (exponent - half);
}

/** Reads a double as Redis reads a score: a number that overflows or underflows is refused. */
export function parseDouble(text: Bytes): number | undefined {
  const value = parseLenientDouble(text);
  if (value === 0) return ZERO.test(text) ? value : undefined;
  return value === Infinity || value === -Infinity ? parseInfinity(text) : value;
}

/** Unlike JavaScript's, C's power of 1 is always 1, as is an infinite one of -1. */
export const power = (a: number, b: number): number => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b);
