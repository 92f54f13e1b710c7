import { damaged } from '../../rdb/codes';
import type { ModuleInput } from '../../rdb/modules';

/** The same memory. Every platform that Redis saves files on, and that we run on, is little-endian. */
export const asBuffer = (array: Uint8Array | Uint32Array): Buffer =>
  Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** A copy of the next string, which must have this many bytes. */
export function readArray(input: ModuleInput, byteLength: number): Uint8Array {
  const bytes = input.blob();
  if (bytes.length !== byteLength) throw damaged("a sketch's size is not what its header says");
  return new Uint8Array(bytes);
}

export const readCounters = (input: ModuleInput, count: number): Uint32Array =>
  new Uint32Array(readArray(input, 4 * count).buffer);
