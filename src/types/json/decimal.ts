import type { Bytes } from '../../protocol/reply';

const MAX_DIGITS = '18446744073709551615';
const MAX_POWER = 308;

/** So many digits are a float's exact value. */
export const EXACT_DIGITS = 15;

const POWERS_OF_TEN = Array.from({ length: MAX_POWER + 1 }, (_, power) => Number(`1e${power}`));

const fits = (digits: Bytes): boolean =>
  digits.length < MAX_DIGITS.length || (digits.length === MAX_DIGITS.length && digits <= MAX_DIGITS);

/** How many of the digits can follow those kept so far, within 64 bits. */
function room(kept: Bytes, digits: Bytes): number {
  const zeros = kept === '' ? digits.search(/[^0]|$/) : 0;
  const count = Math.min(digits.length, zeros + MAX_DIGITS.length - kept.length);
  return fits(kept + digits.slice(zeros, count)) ? count : count - 1;
}

/** The place after the digits that start at `at`. */
export function skipDigits(text: Bytes, at: number): number {
  for (let code = text.charCodeAt(at); code >= 0x30 && code <= 0x39;) code = text.charCodeAt(++at);
  return at;
}

/** The digits from `start` up to `end` as a whole number, passing over a point. */
export function digitsOf(text: Bytes, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = text.charCodeAt(at) - 0x30;
    if (digit >= 0) value = 10 * value + digit;
  }
  return value;
}

/**
 * The float that Redis reads from digits with a point at `point`, or none if that is their end. It takes those that fit
 * 64 bits, rounds them to a float, and scales that by a power of ten. After two roundings, the last digit may be off.
 */
export function floatOf(text: Bytes, start: number, point: number, end: number, exponent: number): number {
  // Up to 19 digits, as 7 and 12: the product is exact, so the sum rounds only once.
  const middle = Math.max(start, end - (point < end && end - point <= 12 ? 13 : 12));
  const high = digitsOf(text, start, middle);
  if (high < 1e7) {
    return scale(high * 1e12 + digitsOf(text, middle, end), end > point ? exponent - (end - point - 1) : exponent);
  }
  const [whole, fraction] = [text.slice(start, point), text.slice(point + 1, end)];
  const wholeCount = room('', whole);
  const kept = whole === '0' ? '' : whole.slice(0, wholeCount);
  const fractionCount = room(kept, fraction);
  return scale(+(kept + fraction.slice(0, fractionCount)), exponent + whole.length - wholeCount - fractionCount);
}

function scale(value: number, power: number): number {
  for (; power < -MAX_POWER && value !== 0; power += MAX_POWER) value /= POWERS_OF_TEN[MAX_POWER];
  if (value === 0) return 0;
  return power < 0 ? value / POWERS_OF_TEN[-power] : value * (POWERS_OF_TEN[power] ?? Infinity);
}
