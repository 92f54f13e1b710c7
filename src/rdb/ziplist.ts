import type { Bytes } from '../protocol/reply';
import { damaged } from './codes';
import { Input } from './input';
import { END, MANY } from './listpack';

// The compact forms that Redis wrote before listpacks: ziplists up to 6.2, and zipmaps up to 2.4.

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
