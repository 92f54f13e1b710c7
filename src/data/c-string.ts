import type { Bytes } from '../protocol/reply';

/** What Redis and Lua see of bytes where they treat them as text: the part before the first zero byte. */
export function cString(bytes: Bytes): Bytes {
  const end = bytes.indexOf('\0');
  return end < 0 ? bytes : bytes.slice(0, end);
}
