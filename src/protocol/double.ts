const { abs, ceil, round, LOG10E, LN2 } = Math;
const { isInteger, isSafeInteger } = Number;

/** Whole numbers up to this size are printed with every digit. */
const LARGEST_EXACT = 2 ** 62;

const HIDDEN_BIT = 1n << 52n;
const HALF_WORD = 1n << 63n;

/** Grisu multiplies by every eighth power of ten, counting from this one. */
const FIRST_POWER = -348;
const POWER_STEP = 8;

/** Enough decimal places to tell apart any two 64-bit fractions. */
const PLACES = 19;
const SCALE = 10n ** 19n;

/** `significand × 2 ** exponent`, with a significand of 64 bits. */
interface Approximation {
  readonly significand: bigint;
  readonly exponent: number;
}

/** `digits × 10 ** exponent` */
interface Decimal {
  readonly digits: string;
  readonly exponent: number;
}

const view = new DataView(new ArrayBuffer(8));
const knownPowers = new Map<number, Approximation>();

const bitLength = (value: bigint): number => value.toString(2).length;

function powerOfTen(power: number): Approximation {
  let known = knownPowers.get(power);
  if (!known) {
    const headroom = 1300;
    const magnitude = 10n ** BigInt(abs(power));
    const scaled = power < 0 ? (1n << BigInt(headroom)) / magnitude : magnitude << BigInt(headroom);
    const excess = bitLength(scaled) - 64;
    known = { significand: ((scaled >> BigInt(excess - 1)) + 1n) >> 1n, exponent: excess - headroom };
    knownPowers.set(power, known);
  }
  return known;
}

/** A power of ten that leaves between 32 and 60 fraction bits in the product with `2 ** exponent`. */
function choosePower(exponent: number): number {
  const estimate = ceil((-exponent - 87) * LN2 * LOG10E);
  let power = estimate - ((estimate - FIRST_POWER) % POWER_STEP);
  while (exponent + powerOfTen(power).exponent + 64 < -60) power += POWER_STEP;
  return power;
}

/**
 * Grisu2 (Loitsch, "Printing Floating-Point Numbers Quickly and Accurately with Integers"). Its 64-bit arithmetic
 * narrows the interval of decimals that read back as the value, so it sometimes misses the shortest one.
 */
function grisu2(value: number): Decimal {
  view.setFloat64(0, value);
  const biased = view.getUint16(0) >> 4;
  const mantissa = (view.getBigUint64(0) & (HIDDEN_BIT - 1n)) | (biased > 0 ? HIDDEN_BIT : 0n);
  const spareBits = biased > 0 ? 11 : 64 - bitLength(mantissa);
  const exponent = (biased || 1) - 1075 - spareBits;
  const exact = mantissa << BigInt(spareBits);
  const halfStep = 1n << BigInt(spareBits - 1);

  const power = choosePower(exponent);
  const factor = powerOfTen(power);
  const multiply = (significand: bigint): bigint => (significand * factor.significand + HALF_WORD) >> 64n;
  const upper = (multiply(exact + halfStep) - 1n) * SCALE;
  const lower = (multiply(exact - (mantissa === HIDDEN_BIT ? halfStep >> 1n : halfStep)) + 1n) * SCALE;
  const target = multiply(exact) * SCALE;
  const fractionBits = BigInt(-(exponent + factor.exponent + 64));

  // A multiple of `unit` always lies in the interval; at most one multiple of ten units does.
  let place = `${(upper - lower) >> fractionBits}`.length - 1;
  let unit = (10n ** BigInt(place)) << fractionBits;
  // The interval includes its lower end only where that has no fraction.
  const rounder = upper - (upper % (unit * 10n));
  if (rounder > lower || (rounder === lower && lower % (SCALE << fractionBits) === 0n)) {
    unit *= 10n;
    place++;
  }
  let chosen = upper - (upper % unit);
  while (chosen - unit >= lower && 2n * (chosen - target) > unit) chosen -= unit;

  const digits = `${chosen / unit}`;
  let length = digits.length;
  while (digits[length - 1] === '0') length--;
  return { digits: digits.slice(0, length), exponent: place - PLACES - power + digits.length - length };
}

function layOut({ digits, exponent }: Decimal): string {
  const point = digits.length + exponent;
  const order = abs(point - 1);
  if (exponent >= 0 && exponent < 8) return digits + '0'.repeat(exponent);
  if (exponent < 0 && (exponent > -7 || order < 4)) {
    return point > 0 ? `${digits.slice(0, point)}.${digits.slice(point)}` : `0.${'0'.repeat(-point)}${digits}`;
  }
  return `${digits[0]}${digits.length > 1 ? '.' : ''}${digits.slice(1)}e${point > 0 ? '+' : '-'}${order}`;
}

/** Prints a double as Redis prints a score. */
export function formatDouble(value: number): string {
  if (isSafeInteger(value)) return value === 0 && 1 / value < 0 ? '-0' : `${value}`;
  const magnitude = abs(value);
  // A decimal of three places is at least 1/125 of the way inside its interval, which is beyond Grisu's error.
  if (magnitude < 1e11 && round(value * 1000) / 1000 === value) return `${value}`;
  if (value !== value) return 'nan';
  if (magnitude <= LARGEST_EXACT && isInteger(value)) return `${BigInt(value)}`;
  return (value < 0 ? '-' : '') + (magnitude === Infinity ? 'inf' : layOut(grisu2(magnitude)));
}
