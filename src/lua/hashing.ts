// The order of `pairs` shows where each key lands, so strings, numbers and booleans hash as in Lua 5.1 (see NOTICE).
import { identityOf } from './identities';
import { charge } from './limits';
import type { Value } from './values';

const view = new DataView(new ArrayBuffer(8));

/** The shift-add-xor hash of Ramakrishna and Zobel, seeded with the length and run from the last byte to the first. */
export function hashString(text: string): number {
  let hash = text.length;
  for (let i = text.length - 1; i >= 0; i--) hash ^= (hash << 5) + (hash >>> 2) + text.charCodeAt(i);
  return hash;
}

/** The sum of a double's two halves. Both zeros are one key. */
function hashNumber(number: number): number {
  view.setFloat64(0, number + 0);
  return (view.getInt32(0) + view.getInt32(4)) | 0;
}

export type StringHash = (text: string) => number;

/** A table keeps the hash that it was made with. Undefined is `hashString`, which compiled code works out ahead. */
export const stringHashing: { ofNewTables?: StringHash } = { ofNewTables: undefined };

export function withStringHash<T>(hash: StringHash | undefined, action: () => T): T {
  const previous = stringHashing.ofNewTables;
  stringHashing.ofNewTables = hash;
  try {
    return action();
  } finally {
    stringHashing.ofNewTables = previous;
  }
}

export function hashOf(key: Value, ofString: StringHash = hashString): number {
  if (typeof key === 'string') {
    charge(key.length >> 2);
    return ofString(key);
  }
  if (typeof key === 'number') return hashNumber(key);
  if (!key) return 0;
  return key === true ? 1 : identityOf(key);
}

/** Where a key belongs among `size` nodes, a power of two. A number's low bits are often zero, so its modulus is odd. */
export function homeOf(key: Value, hash: number, size: number): number {
  return typeof key === 'number' && size > 1 ? (hash >>> 0) % (size - 1) : hash & (size - 1);
}
