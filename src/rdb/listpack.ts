import { parseInt64, type Int64 } from '../data/integer';
import { backLinkSize } from '../data/listpack-size';
import type { Bytes } from '../protocol/reply';
import { damaged } from './codes';
import { Input } from './input';
import { putText } from './output';

// A listpack is its size (4 bytes), its count (2), the elements and an end byte. Each element is followed by its own
// size, for walking backward.
const HEADER_SIZE = 6;
export const END = 0xff;
/** The count in the header of a listpack or a ziplist that has this many elements or more. */
export const MANY = 0xffff;

const STRING_6 = 0x80;
const INTEGER_13 = 0xc0;
const STRING_12 = 0xe0;
const STRING_32 = 0xf0;
/** The sizes of the integers whose codes follow STRING_32. */
const INTEGER_SIZES = [2, 3, 4, 8];

/** The most that an element takes beyond its text. */
const MAX_OVERHEAD = 10;

export type Element = Bytes | Int64;

const malformed = (): Error => damaged('a listpack is malformed');

function readElement(input: Input, code: number): Bytes {
  if (code < STRING_6) return `${code}`;
  if (code < INTEGER_13) return input.rawText(code & 0x3f);
  if (code < STRING_12) return `${(((code << 8) | input.byte()) << 19) >> 19}`;
  if (code < STRING_32) return input.rawText(((code & 0x0f) << 8) | input.byte());
  if (code === STRING_32) return input.rawText(input.unsigned(4));
  const size = INTEGER_SIZES[code - STRING_32 - 1];
  if (!size) throw malformed();
  return `${input.signed(size)}`;
}

export function readListpack(blob: Buffer): Bytes[] {
  const input = new Input(blob);
  if (input.unsigned(4) !== blob.length) throw malformed();
  const count = input.unsigned(2);
  const elements: Bytes[] = [];
  for (let code = input.byte(); code !== END; code = input.byte()) {
    const start = input.at - 1;
    elements.push(readElement(input, code));
    input.skip(backLinkSize(input.at - start));
  }
  if (input.remaining > 0 || (count !== MANY && count !== elements.length)) throw malformed();
  return elements;
}

function putInteger(target: Buffer, at: number, value: Int64): number {
  if (typeof value === 'bigint' || (value | 0) !== value) {
    target[at] = STRING_32 + 4;
    return target.writeBigInt64LE(BigInt(value), at + 1);
  }
  if (value >= 0 && value < STRING_6) return target.writeUInt8(value, at);
  if ((value << 19) >> 19 === value) return target.writeUInt16BE((INTEGER_13 << 8) | (value & 0x1fff), at);
  const size = (value << 16) >> 16 === value ? 2 : (value << 8) >> 8 === value ? 3 : 4;
  target[at] = STRING_32 + size - 1;
  return target.writeIntLE(value, at + 1, size);
}

function putElement(target: Buffer, at: number, element: Element): number {
  if (typeof element !== 'string') return putInteger(target, at, element);
  const integer = parseInt64(element);
  if (integer !== undefined) return putInteger(target, at, integer);
  const { length } = element;
  if (length < 64) target[at++] = STRING_6 | length;
  else if (length < 4096) at = target.writeUInt16BE((STRING_12 << 8) | length, at);
  else at = target.writeUInt32LE(length, target.writeUInt8(STRING_32, at));
  return putText(target, at, element);
}

/** A bigint among the elements must be one that a number cannot hold. */
export function packListpack(elements: readonly Element[]): Buffer {
  let room = HEADER_SIZE + 1;
  for (const element of elements) room += MAX_OVERHEAD + (typeof element === 'string' ? element.length : 0);
  const blob = Buffer.allocUnsafe(room);
  let at = HEADER_SIZE;
  for (const element of elements) {
    const size = putElement(blob, at, element) - at;
    at += size;
    let shift = 7 * (backLinkSize(size) - 1);
    blob[at++] = size >>> shift;
    while (shift > 0) blob[at++] = 0x80 | (size >>> (shift -= 7));
  }
  blob[at++] = END;
  blob.writeUInt16LE(Math.min(elements.length, MANY), blob.writeUInt32LE(at));
  return blob.subarray(0, at);
}
