import { parseInt64 } from '../../data/integer';
import type { Value } from '../../data/value';
import type { Keyspace } from '../../kernel/keyspace';
import type { Bytes } from '../../protocol/reply';

/** About what Redis uses while it holds no data. */
export const STARTUP_BYTES = 1_000_000;

const KEY_OVERHEAD = 40;
const STRING_OVERHEAD = 4;
/** Redis counts this for every value but a module's. */
const OBJECT_HEADER = 16;
/** The name of a module's type has exactly this length, and none of Redis's own has. */
const MODULE_TYPE_LENGTH = 9;

const aligned = (bytes: number): number => Math.ceil(bytes / 8) * 8;

/** jemalloc's sizes: 8, then multiples of 16, and from 64 on four for each doubling. */
function allocated(bytes: number): number {
  const step = bytes <= 8 ? 8 : Math.max(16, 2 ** (29 - Math.clz32(bytes - 1)));
  return Math.ceil(bytes / step) * step;
}

/** An estimate of the bytes that Redis would use for a key and its value. */
export function bytesOfKey(key: Bytes, value: Value): number {
  const overhead = KEY_OVERHEAD + allocated(key.length + (key.length < 32 ? 2 : key.length < 256 ? 4 : 6));
  if (typeof value === 'string') {
    return parseInt64(value) === undefined ? overhead + aligned(STRING_OVERHEAD + value.length) : overhead;
  }
  const bytes = value.memoryUsage();
  return overhead + (value.type.length === MODULE_TYPE_LENGTH ? bytes - OBJECT_HEADER : aligned(bytes));
}

/** From evenly spaced keys, since most clients send INFO on connecting. */
export const sampleBytes = ({ values }: Keyspace): number => values.weigh((value, key) => bytesOfKey(key, value));
