import type { StringValue } from '../../data/byte-buffer';
import { toBuffer } from '../../protocol/bytes';

/** Zero past the end. */
export function byteAt(value: StringValue, index: number): number {
  if (index >= value.length) return 0;
  return typeof value === 'string' ? value.charCodeAt(index) : value.bytes[index];
}

/** The bytes in `[from, to)`, for reading only, at a cost that does not depend on the rest of the string. */
export function bytesBetween(value: StringValue, from: number, to: number): Uint8Array {
  return typeof value === 'string' ? toBuffer(value.slice(from, to)) : value.bytes.subarray(from, to);
}
