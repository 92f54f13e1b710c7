// The bytes that Redis's listpack would take, which decide where a list changes its encoding and a stream's node ends.
import type { Bytes } from '../protocol/reply';
import { parseInt64, type Int64 } from './integer';

export const EMPTY_LISTPACK_BYTES = 7;

/** Each element is followed by its own size, in this many bytes. */
export const backLinkSize = (size: number): number =>
  size < 128 ? 1 : size < 16383 ? 2 : size < 2097151 ? 3 : size < 268435455 ? 4 : 5;

export function integerSize(value: Int64): number {
  if (value >= 0 && value < 128) return 2;
  if (value >= -0x1000 && value < 0x1000) return 3;
  if (value >= -0x8000 && value < 0x8000) return 4;
  if (value >= -0x800000 && value < 0x800000) return 5;
  return value >= -0x80000000 && value < 0x80000000 ? 6 : 10;
}

/** Text that spells an integer is packed as one. */
export function packedSize(text: Bytes): number {
  const integer = parseInt64(text);
  if (integer !== undefined) return integerSize(integer);
  const size = text.length + (text.length < 64 ? 1 : text.length < 4096 ? 2 : 5);
  return size + backLinkSize(size);
}
