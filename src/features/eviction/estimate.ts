import { parseInt64 } from '../../data/integer';
import type { Value } from '../../data/value';
import type { Keyspace } from '../../kernel/keyspace';
import type { Bytes } from '../../protocol/reply';

/** About what Redis uses while it holds no data. */
export const STARTUP_BYTES = 1_000_000;

const KEY_OVERHEAD = 44;
const STRING_OVERHEAD = 4;

const aligned = (bytes: number): number => Math.ceil(bytes / 8) * 8;

/** An estimate of the bytes that Redis would use for a key and its value. */
export function bytesOfKey(key: Bytes, value: Value): number {
  const overhead = aligned(KEY_OVERHEAD + key.length);
  if (typeof value !== 'string') return overhead + aligned(value.memoryUsage());
  return parseInt64(value) === undefined ? overhead + aligned(STRING_OVERHEAD + value.length) : overhead;
}

/** From evenly spaced keys, since most clients send INFO on connecting. */
export const sampleBytes = ({ values }: Keyspace): number => values.weigh((value, key) => bytesOfKey(key, value));
