import type { Int64 } from '../../data/integer';

/** A timestamp or a span. It is a bigint only where a number would not be exact, so `===` and `<` work on any two. */
export type Time = Int64;

export type Sample = readonly [time: Time, value: number];

const { isSafeInteger } = Number;

export const narrowed = (value: bigint): Time => (isSafeInteger(Number(value)) ? Number(value) : value);

export function plus(a: Time, b: Time): Time {
  if (typeof a === 'number' && typeof b === 'number' && isSafeInteger(a + b)) return a + b;
  return narrowed(BigInt(a) + BigInt(b));
}

export const minus = (a: Time, b: Time): Time => plus(a, -b);

export const half = (span: Time): Time => (typeof span === 'number' ? Math.floor(span / 2) : narrowed(span / 2n));

export const later = (a: Time, b: Time): Time => (a > b ? a : b);
export const earlier = (a: Time, b: Time): Time => (a < b ? a : b);

/** Redis keeps a timestamp as an unsigned number, and shows it as a signed one. */
export const asUnsigned = (time: Time): Time => (time < 0 ? BigInt.asUintN(64, BigInt(time)) : time);
export const asSigned = (time: Time): Time => (typeof time === 'number' ? time : narrowed(BigInt.asIntN(64, time)));

/** Buckets of one duration, of which one starts at `alignment`. */
export interface Grid {
  readonly duration: Time;
  readonly alignment: Time;
}

/** The first bucket may start before 0. */
export function bucketStart(time: Time, { duration, alignment }: Grid): Time {
  const offset = minus(time, alignment);
  const isSmall = typeof offset === 'number' && typeof duration === 'number';
  const rest = isSmall ? offset % duration : narrowed(BigInt(offset) % BigInt(duration));
  return minus(time, rest < 0 ? plus(rest, duration) : rest);
}
