import type { Bytes } from '../protocol/reply';
import { INT64_MIN, toInt64, UINT64_MAX, type Int64 } from './integer';

const { MAX_SAFE_INTEGER } = Number;

/** An unsigned 64-bit integer: a number wherever that is exact, and a bigint only beyond, so `===` works. */
export type Uint64 = number | bigint;

export interface StreamId {
  readonly ms: Uint64;
  readonly seq: Uint64;
}

export const MIN_ID: StreamId = { ms: 0, seq: 0 };
export const MAX_ID: StreamId = { ms: UINT64_MAX, seq: UINT64_MAX };

export const toUint64 = (value: bigint): Uint64 => (value > MAX_SAFE_INTEGER ? value : Number(value));

const increment = (value: Uint64): Uint64 =>
  typeof value === 'number' && value < MAX_SAFE_INTEGER ? value + 1 : BigInt(value) + 1n;

const decrement = (value: Uint64): Uint64 => (typeof value === 'number' ? value - 1 : toUint64(value - 1n));

/** `a - b` for halves of ids, wrapping round at 64 bits. */
export function difference(a: Uint64, b: Uint64): Int64 {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  return toInt64(BigInt.asIntN(64, BigInt(a) - BigInt(b))) as Int64;
}

export function compareIds(a: StreamId, b: StreamId): number {
  if (a.ms !== b.ms) return a.ms < b.ms ? -1 : 1;
  return a.seq === b.seq ? 0 : a.seq < b.seq ? -1 : 1;
}

export const isMinId = (id: StreamId): boolean => id.ms === 0 && id.seq === 0;

export const formatId = (id: StreamId): Bytes => `${id.ms}-${id.seq}`;

/** Undefined after the greatest id. */
export function idAfter({ ms, seq }: StreamId): StreamId | undefined {
  if (seq !== UINT64_MAX) return { ms, seq: increment(seq) };
  return ms === UINT64_MAX ? undefined : { ms: increment(ms), seq: 0 };
}

/** Undefined before 0-0. */
export function idBefore({ ms, seq }: StreamId): StreamId | undefined {
  if (seq !== 0) return { ms, seq: decrement(seq) };
  return ms === 0 ? undefined : { ms: decrement(ms), seq: UINT64_MAX };
}

const PLAIN_NUMBER = /^\d{1,15}$/;
const C_NUMBER = /^[ \t-\r]*([+-]?\d+)$/;
const NEGATIVE_INTEGER = /^-[1-9]/;

/** As in an id. Beyond plain digits Redis takes what C's `strtoull` does, unless it is a plain negative integer. */
export function parseUint64(text: Bytes): Uint64 | undefined {
  if (PLAIN_NUMBER.test(text)) return +text;
  const written = C_NUMBER.exec(text);
  if (!written) return undefined;
  const value = BigInt(written[1]);
  if (value > UINT64_MAX || value < -UINT64_MAX) return undefined;
  if (NEGATIVE_INTEGER.test(text) && value >= INT64_MIN) return undefined;
  return toUint64(BigInt.asUintN(64, value));
}

/** Reads `ms-seq`, or `ms` alone. */
export function parseId(text: Bytes, missingSeq: Uint64 = 0): StreamId | undefined {
  const dash = text.indexOf('-');
  const ms = parseUint64(dash < 0 ? text : text.slice(0, dash));
  const seq = dash < 0 ? missingSeq : parseUint64(text.slice(dash + 1));
  return ms === undefined || seq === undefined ? undefined : { ms, seq };
}
