// The compact forms that Redis wrote before listpacks: ziplists up to 6.2, and zipmaps up to 2.4.
import { parseInt64 } from '../data/integer';
import { toBuffer } from '../protocol/bytes';
import type { Bytes } from '../protocol/reply';
import { damaged } from './codes';
import { Input } from './input';
import { END, MANY } from './listpack';

const LONG_LENGTH = 254;
const INTEGER_SIZES: Record<number, number | undefined> = { 0xc0: 2, 0xd0: 4, 0xe0: 8, 0xf0: 3, 0xfe: 1 };
/** The codes from this one on are the integers 0 to 12. */
const ZERO = 0xf1;

const malformed = (): Error => damaged('a ziplist is malformed');

function readElement(input: Input): Bytes {
  const code = input.byte();
  if (code < 0x40) return input.rawText(code);
  if (code < 0x80) return input.rawText(((code & 0x3f) << 8) | input.byte());
  if (code < 0xc0) return input.rawText(input.bigEndian32());
  const size = INTEGER_SIZES[code];
  if (size) return `${input.signed(size)}`;
  if (code < ZERO || code === END) throw malformed();
  return `${code - ZERO}`;
}

/** Its size, the offset of its last element, its count, then each element after the size of the one before. */
export function readZiplist(blob: Buffer): Bytes[] {
  const input = new Input(blob);
  if (input.unsigned(4) !== blob.length) throw malformed();
  input.skip(4);
  const count = input.unsigned(2);
  const elements: Bytes[] = [];
  for (let first = input.byte(), previousSize = 0; first !== END; first = input.byte()) {
    const start = input.at - 1;
    if ((first === LONG_LENGTH ? input.unsigned(4) : first) !== previousSize) throw malformed();
    elements.push(readElement(input));
    previousSize = input.at - start;
  }
  if (input.remaining > 0 || (count !== MANY && count !== elements.length)) throw malformed();
  return elements;
}

function packElement(element: Bytes): Buffer {
  const integer = parseInt64(element);
  if (integer === undefined) {
    const { length } = element;
    const header = Buffer.alloc(length < 0x40 ? 1 : length < 0x4000 ? 2 : 5, 0x80);
    if (header.length === 5) header.writeUInt32BE(length, 1);
    else header.writeUIntBE(header.length === 2 ? 0x4000 | length : length, 0, header.length);
    return Buffer.concat([header, toBuffer(element)]);
  }
  if (integer >= 0 && integer <= 12) return Buffer.of(ZERO + Number(integer));
  const value = BigInt(integer);
  const size = [1, 2, 3, 4].find((bytes) => BigInt.asIntN(8 * bytes, value) === value) ?? 8;
  const packed = Buffer.alloc(9);
  packed[0] = Number(Object.keys(INTEGER_SIZES).find((code) => INTEGER_SIZES[Number(code)] === size));
  packed.writeBigInt64LE(value, 1);
  return packed.subarray(0, 1 + size);
}

export function packZiplist(elements: readonly Bytes[]): Buffer {
  const header = Buffer.alloc(10);
  const parts: Buffer[] = [header];
  let [size, previousSize] = [header.length, 0];
  for (const element of elements) {
    const link = previousSize < LONG_LENGTH ? Buffer.of(previousSize) : Buffer.alloc(5, LONG_LENGTH);
    if (link.length > 1) link.writeUInt32LE(previousSize, 1);
    const packed = packElement(element);
    parts.push(link, packed);
    size += previousSize = link.length + packed.length;
  }
  header.writeUInt32LE(size + 1, 0);
  header.writeUInt32LE(size - previousSize, 4);
  header.writeUInt16LE(Math.min(elements.length, MANY), 8);
  return Buffer.concat([...parts, Buffer.of(END)]);
}

/** A count, then fields and values, each value with some spare bytes. */
export function readZipmap(blob: Buffer): Bytes[] {
  const input = new Input(blob);
  const lengthFrom = (first: number): number => (first === LONG_LENGTH ? input.unsigned(4) : first);
  const elements: Bytes[] = [];
  input.skip(1);
  for (let first = input.byte(); first !== END; first = input.byte()) {
    elements.push(input.rawText(lengthFrom(first)));
    const length = lengthFrom(input.byte());
    const spare = input.byte();
    elements.push(input.rawText(length));
    input.skip(spare);
  }
  if (input.remaining > 0) throw damaged('a zipmap is malformed');
  return elements;
}
