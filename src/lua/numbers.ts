import { parseLenientDouble } from '../data/float';
import { INT64_MAX, INT64_MIN } from '../data/integer';
import { formatGeneral, hasSign } from '../data/printf';
import { IS_X64 } from '../data/processor';
import { charge } from './limits';
import type { Value } from './values';

const { isFinite, isInteger } = Number;
const { abs, max, trunc } = Math;

const PLAIN = /^-?\d{1,20}$/;
const PADDED = /^[ \t-\r]*([!-~]+)[ \t-\r]*(?:\0|$)/;
const NOT_A_NUMBER = /^[+-]?nan(\(\w*\))?$/i;

export const nameNonFinite = (value: number): string => (value !== value ? 'nan' : 'inf');

/** As `tostring` shows a number. */
export function formatNumber(value: number, digits = 14): string {
  if (digits >= 14 && isInteger(value) && abs(value) < 1e14 && value !== 0) return `${value}`;
  const sign = hasSign(value) ? '-' : '';
  if (value === 0) return `${sign}0`;
  if (!isFinite(value)) return sign + nameNonFinite(value);
  charge(20);
  return formatGeneral(value, digits);
}

/** Reads what C's strtod reads, with spaces around it. */
export function parseNumber(text: string): number | undefined {
  if (PLAIN.test(text)) return Number(text);
  charge(10 + (text.length >> 2));
  const word = PADDED.exec(text)?.[1];
  if (word === undefined) return undefined;
  return NOT_A_NUMBER.test(word) ? NaN : parseLenientDouble(word);
}

export function toNumber(value: Value): number | undefined {
  return typeof value === 'number' ? value : typeof value === 'string' ? parseNumber(value) : undefined;
}

/** A string, or a number as one. */
export function toBytes(value: Value): string | undefined {
  return typeof value === 'string' ? value : typeof value === 'number' ? formatNumber(value) : undefined;
}

/** C's cast to a 64-bit integer. Out of range, x86-64 gives the lowest one, and Arm the nearest. */
export function toLong(value: number): bigint {
  if (IS_X64 && !(value < 2 ** 63)) return INT64_MIN;
  if (value >= 2 ** 63) return INT64_MAX;
  return value <= -(2 ** 63) ? INT64_MIN : BigInt(trunc(value) || 0);
}

/** The same for an unsigned one, which on x86-64 goes by way of the signed cast. */
export function toUnsignedLong(value: number): bigint {
  if (IS_X64 && !(value >= 2 ** 63)) return BigInt.asUintN(64, toLong(value));
  if (IS_X64 && value >= 2 ** 64) return 0n;
  return value >= 2 ** 64 ? 2n ** 64n - 1n : BigInt(max(trunc(value) || 0, 0));
}

/** The same straight to 32 bits, which does not wrap. */
export function toInt(value: number): number {
  if (IS_X64 && !(value < 2 ** 31)) return -(2 ** 31);
  return value >= 2 ** 31 ? 2 ** 31 - 1 : max(value, -(2 ** 31)) | 0;
}
