// A tiny collection is mostly overhead: a few objects, and a string for each element. One string holds it in a third
// of the memory. Only a large database packs its values, and a value unpacks itself when it is next used.
import type { Bytes } from '../protocol/reply';

/** Each element follows a byte that gives its length. */
export type Packed = string;

export const MAX_PACKED_SIZE = 16;
const MAX_ELEMENT_LENGTH = 255;

/** Undefined if an element is too long. */
export function pack(elements: readonly Bytes[]): Packed | undefined {
  const parts: string[] = [];
  for (const element of elements) {
    if (element.length > MAX_ELEMENT_LENGTH) return undefined;
    parts.push(String.fromCharCode(element.length), element);
  }
  return parts.join('');
}

export function unpack(packed: Packed): Bytes[] {
  const elements: Bytes[] = [];
  for (let at = 0; at < packed.length;) {
    const length = packed.charCodeAt(at++);
    elements.push(packed.slice(at, (at += length)));
  }
  return elements;
}
