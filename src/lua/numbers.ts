import { parseLenientDouble } from '../data/float';
import { INT64_MAX, INT64_MIN } from '../data/integer';
import { charge } from './limits';
import type { Value } from './values';

const { isFinite, isInteger } = Number;
const { abs, max, trunc } = Math;
const asNumber = Number;
const bits = new DataView(new ArrayBuffer(8));

const PLAIN = /^-?\d{1,20}$/;
const PADDED = /^[ \t-\r]*([!-~]+)[ \t-\r]*(?:\0|$)/;
const NOT_A_NUMBER = /^[+-]?nan(\(\w*\))?$/i;

/** True of -0 too, and of a NaN with its sign bit set. */
export function hasSign(value: number): boolean {
  bits.setFloat64(0, value);
  return bits.getInt8(0) < 0;
}

/** `round(value × 10 ** scale)`, exactly, with halves going to the even side as they do in C. */
function scaled(value: number, scale: number): bigint {
  bits.setFloat64(0, value);
  const biased = (bits.getUint16(0) >> 4) & 0x7ff;
  const mantissa = (bits.getBigUint64(0) & (2n ** 52n - 1n)) | (biased > 0 ? 2n ** 52n : 0n);
  const power = max(biased, 1) - 1075;
  const numerator = (mantissa << BigInt(max(power, 0))) * 10n ** BigInt(max(scale, 0));
  const denominator = (10n ** BigInt(max(-scale, 0))) << BigInt(max(-power, 0));
  const quotient = numerator / denominator;
  const twiceRest = (numerator % denominator) * 2n;
  return twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

/** C's `%.<places>f` of a finite magnitude. */
export function fixed(value: number, places: number): string {
  charge(50);
  const digits = `${scaled(value, places)}`.padStart(places + 1, '0');
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** C's `%.<places>e` of a finite magnitude. */
export function exponential(value: number, places: number): string {
  charge(20);
  let [mantissa, power] = value.toExponential(places).split('e');
  // JavaScript rounds an exact half up.
  if (value.toExponential(places + 1).includes('5e')) {
    const exactPower = value.toExponential(100).split('e')[1];
    const digits = `${scaled(value, places - asNumber(exactPower))}`;
    if (digits.length === places + 1) [mantissa, power] = [digits.replace(/^\d(?=\d)/, '$&.'), exactPower];
  }
  return `${mantissa}e${power[0]}${power.slice(1).padStart(2, '0')}`;
}

/** C's `%.<digits>g` of a finite magnitude. */
export function general(value: number, digits: number, keepsZeros = false): string {
  const [mantissa, power] = exponential(value, digits - 1).split('e');
  const exponent = asNumber(power);
  const trim = (text: string): string => (keepsZeros || !text.includes('.') ? text : text.replace(/\.?0*$/, ''));
  if (exponent < -4 || exponent >= digits) return `${trim(mantissa)}e${power}`;
  const figures = mantissa.replace('.', '');
  if (exponent < 0) return trim(`0.${'0'.repeat(-exponent - 1)}${figures}`);
  return exponent === digits - 1 ? figures : trim(`${figures.slice(0, exponent + 1)}.${figures.slice(exponent + 1)}`);
}

export const nameNonFinite = (value: number): string => (value !== value ? 'nan' : 'inf');

/** As `tostring` shows a number. */
export function formatNumber(value: number, digits = 14): string {
  if (digits >= 14 && isInteger(value) && abs(value) < 1e14 && value !== 0) return `${value}`;
  const sign = hasSign(value) ? '-' : '';
  if (value === 0) return `${sign}0`;
  return sign + (isFinite(value) ? general(abs(value), digits) : nameNonFinite(value));
}

/** Reads what C's strtod reads, with spaces around it. */
export function parseNumber(text: string): number | undefined {
  if (PLAIN.test(text)) return asNumber(text);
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

/** C's cast to a 64-bit integer. Out of range, where C leaves it open, it saturates. */
export function toLong(value: number): bigint {
  if (value >= 2 ** 63) return INT64_MAX;
  return value <= -(2 ** 63) ? INT64_MIN : BigInt(trunc(value) || 0);
}

/** The same for an unsigned one. */
export function toUnsignedLong(value: number): bigint {
  return value >= 2 ** 64 ? 2n ** 64n - 1n : BigInt(max(trunc(value) || 0, 0));
}
