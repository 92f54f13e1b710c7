import type { Bytes } from '../protocol/reply';
import { parseInfinity, parseWritten } from './float';
import { IS_X64 } from './processor';

/** Redis adds in C's long double, whose width is the processor's. */
const PRECISION = IS_X64 ? 64 : 113;
const MAX_EXPONENT = 16384;
const MIN_EXPONENT = -16381 - PRECISION;
export const MAX_LONG_DOUBLE_LENGTH = 5 * 1024 - 1;
const DECIMALS = 17;
const DECIMAL_SCALE = 10n ** BigInt(DECIMALS);

const { clz32, max, min } = Math;

/** `mantissa × 2 ** exponent` */
export interface Finite {
  readonly mantissa: bigint;
  readonly exponent: number;
}

export type LongDouble = Finite | 'infinite';

const ZERO: Finite = { mantissa: 0n, exponent: 0 };

const abs = (value: bigint): bigint => (value < 0n ? -value : value);

function bitLength(value: bigint): number {
  const hex = abs(value).toString(16);
  return 4 * hex.length + 28 - clz32(parseInt(hex[0], 16));
}

/** `numerator / denominator × 2 ** shift`, rounded half to even. */
function divide(numerator: bigint, denominator: bigint, shift: number): bigint {
  const dividend = abs(numerator) << BigInt(max(shift, 0));
  const divisor = denominator << BigInt(max(-shift, 0));
  let quotient = dividend / divisor;
  const excess = 2n * (dividend % divisor) - divisor;
  if (excess > 0n || (excess === 0n && quotient % 2n === 1n)) quotient++;
  return numerator < 0n ? -quotient : quotient;
}

/** The long double nearest to `numerator / denominator × 2 ** scale`. */
function nearest(numerator: bigint, denominator: bigint, scale: number): LongDouble {
  if (numerator === 0n) return ZERO;
  let bits = bitLength(numerator) - bitLength(denominator);
  const aligned = abs(numerator) << BigInt(max(-bits, 0));
  if (aligned >= denominator << BigInt(max(bits, 0))) bits++;
  const exponent = max(bits + scale - PRECISION, MIN_EXPONENT);
  const mantissa = divide(numerator, denominator, scale - exponent);
  return bitLength(mantissa) + exponent > MAX_EXPONENT ? 'infinite' : { mantissa, exponent };
}

/** Undefined for what is no number, or overflows, or underflows. */
export function parseLongDouble(text: Bytes): LongDouble | undefined {
  if (text.length > MAX_LONG_DOUBLE_LENGTH) return undefined;
  const written = parseWritten(text);
  if (!written) return parseInfinity(text) === undefined ? undefined : 'infinite';
  const { digits, base, exponent } = written;
  if (digits === 0n) return ZERO;
  if (Math.abs(exponent) > MAX_EXPONENT + 5 * MAX_LONG_DOUBLE_LENGTH) return undefined;
  const power = BigInt(base) ** BigInt(Math.abs(exponent));
  const value = exponent < 0 ? nearest(digits, power, 0) : nearest(digits * power, 1n, 0);
  return value === 'infinite' || value.mantissa === 0n ? undefined : value;
}

export const GREATEST: Finite = { mantissa: 2n ** BigInt(PRECISION) - 1n, exponent: MAX_EXPONENT - PRECISION };

export const negate = ({ mantissa, exponent }: Finite): Finite => ({ mantissa: -mantissa, exponent });

function exactSum(a: Finite, b: Finite): Finite {
  const exponent = min(a.exponent, b.exponent);
  const mantissa = (a.mantissa << BigInt(a.exponent - exponent)) + (b.mantissa << BigInt(b.exponent - exponent));
  return { mantissa, exponent };
}

export function addLongDoubles(a: Finite, b: Finite): LongDouble {
  const { mantissa, exponent } = exactSum(a, b);
  return nearest(mantissa, 1n, exponent);
}

export const isLess = (a: Finite, b: Finite): boolean => exactSum(a, negate(b)).mantissa < 0n;

/** Without its fraction. */
export const truncate = ({ mantissa, exponent }: Finite): bigint =>
  exponent < 0 ? mantissa / (1n << BigInt(-exponent)) : mantissa << BigInt(exponent);

/** C's `%.17Lg` of a number that is not zero. */
export function formatSignificant({ mantissa, exponent }: Finite): Bytes {
  const digitsAt = (power: number): string => {
    const scale = 10n ** BigInt(Math.abs(DECIMALS - 1 - power));
    return `${power < DECIMALS ? divide(abs(mantissa) * scale, 1n, exponent) : divide(abs(mantissa), scale, exponent)}`;
  };
  let power = Math.floor((bitLength(mantissa) + exponent - 1) * Math.log10(2));
  while (digitsAt(power).length > DECIMALS) power++;
  const isPlain = power >= -4 && power < DECIMALS;
  const digits = '0'.repeat(isPlain ? max(-power, 0) : 0) + digitsAt(power);
  const point = isPlain ? max(power, 0) + 1 : 1;
  const text = `${mantissa < 0n ? '-' : ''}${digits.slice(0, point)}.${digits.slice(point)}`.replace(/\.?0*$/, '');
  return isPlain ? text : `${text}e${power < 0 ? '-' : '+'}${`${Math.abs(power)}`.padStart(2, '0')}`;
}

/** The sum as INCRBYFLOAT stores it; undefined if it is not finite. */
export function formatSum(a: LongDouble, b: LongDouble): Bytes | undefined {
  const sum = a === 'infinite' || b === 'infinite' ? 'infinite' : addLongDoubles(a, b);
  return sum === 'infinite' ? undefined : formatDecimals(sum);
}

/** To at most 17 decimals. */
export function formatDecimals({ mantissa, exponent }: Finite): Bytes {
  const scaled = divide(mantissa * DECIMAL_SCALE, 1n, exponent);
  const digits = `${abs(scaled)}`.padStart(DECIMALS + 1, '0');
  const fraction = digits.slice(-DECIMALS).replace(/0+$/, '');
  return `${scaled < 0n ? '-' : ''}${digits.slice(0, -DECIMALS)}${fraction && '.'}${fraction}`;
}
