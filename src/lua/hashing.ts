import { charge } from './limits';
import { identityOf, type Value } from './values';

const float = new Float64Array(1);
const halves = new Int32Array(float.buffer);

export function hashString(text: string): number {
  let hash = text.length;
  for (let i = text.length - 1; i >= 0; i--) hash ^= (hash << 5) + (hash >>> 2) + text.charCodeAt(i);
  return hash;
}

/** For strings, numbers and booleans this is Lua 5.1's hash, since it decides the order of `pairs`. */
export function hashOf(key: Value): number {
  if (typeof key === 'string') {
    charge(key.length >> 2);
    return hashString(key);
  }
  if (typeof key === 'number') {
    float[0] = key;
    return key === 0 ? 0 : (halves[0] + halves[1]) | 0;
  }
  return key ? (key === true ? 1 : identityOf(key)) : 0;
}

/** Where a key belongs among `size` nodes, a power of two. */
export function homeOf(key: Value, hash: number, size: number): number {
  return typeof key === 'string' || typeof key === 'boolean' ? hash & (size - 1) : (hash >>> 0) % ((size - 1) | 1);
}
