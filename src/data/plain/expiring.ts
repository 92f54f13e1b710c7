import { addInt64, INT64_MAX, toInt64, type Int64 } from '../integer';
import type { Expiring } from './shapes';
import { asRecord, BadShape, kindOf } from './text';

/**
 * A dump shows whole seconds, so that it reads the same from one run to the next. The milliseconds are kept here,
 * so that seeding it loses nothing.
 */
const exactTimes = new WeakMap<object, Int64>();

export const later = (deadline: Int64, milliseconds: Int64): Int64 => addInt64(deadline, milliseconds) ?? INT64_MAX;

const inSeconds = (milliseconds: Int64): number => Math.ceil(Number(milliseconds) / 1000);

export function withExpiry<T>(value: T, expiresAt: Int64 | undefined, now: number): T | Expiring<T> {
  if (expiresAt === undefined) return value;
  const remaining = later(expiresAt, -now);
  const expiring = { $value: value, $ttl: inSeconds(remaining) };
  exactTimes.set(expiring, remaining);
  return expiring;
}

export function splitExpiry(source: unknown, now: number): { value: unknown; expiresAt?: Int64 } {
  if (kindOf(source) !== 'Object' || !Object.hasOwn(source as object, '$value')) return { value: source };
  const { $value: value, $ttl: ttl } = asRecord(source, '$value', '$ttl');
  if (ttl === undefined) return { value };
  if (typeof ttl !== 'number' || !(ttl > 0 && ttl < Infinity))
    throw new BadShape('$ttl must be a number of seconds above 0');
  const exact = exactTimes.get(source as object);
  const remaining =
    exact !== undefined && inSeconds(exact) === ttl
      ? exact
      : toInt64(BigInt(Math.round(Math.min(ttl, 2 ** 63) * 1000) || 1));
  return { value, expiresAt: later(remaining ?? INT64_MAX, now) };
}
