// Arithmetic in 32-bit floats. The order of the sums is the one that gives a real server's last digits.
import { IS_X64 } from '../../data/processor';

const { fround, sqrt } = Math;

/** `sum + a × b`. Arm rounds once, and x86-64 twice. */
export const addProduct: (sum: number, a: number, b: number) => number = IS_X64
  ? (sum, a, b) => fround(sum + fround(a * b))
  : (sum, a, b) => fround(sum + a * b);

function dotOfFour(a: Float32Array, b: Float32Array, at: number): number {
  const two = addProduct(fround(a[at + 1] * b[at + 1]), a[at], b[at]);
  return addProduct(addProduct(two, a[at + 2], b[at + 2]), a[at + 3], b[at + 3]);
}

export function lengthOf(values: Float32Array): number {
  let sum = 0;
  let at = 0;
  for (; at + 4 <= values.length; at += 4) sum = fround(sum + dotOfFour(values, values, at));
  for (; at < values.length; at++) sum = addProduct(sum, values[at], values[at]);
  return fround(sqrt(sum));
}

export function dot(a: Float32Array, b: Float32Array): number {
  let even = 0;
  let odd = 0;
  let at = 0;
  for (; at + 8 <= a.length; at += 8) {
    even = fround(even + dotOfFour(a, b, at));
    odd = fround(odd + dotOfFour(a, b, at + 4));
  }
  for (; at < a.length; at++) even = addProduct(even, a[at], b[at]);
  return fround(even + odd);
}

/** In doubles, which is several times as fast as `dot`. */
export function quickDot(a: Float32Array, b: Float32Array): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let at = 0;
  for (; at + 4 <= a.length; at += 4) {
    first += a[at] * b[at];
    second += a[at + 1] * b[at + 1];
    third += a[at + 2] * b[at + 2];
    fourth += a[at + 3] * b[at + 3];
  }
  for (; at < a.length; at++) first += a[at] * b[at];
  return first + second + third + fourth;
}

export const floatsOf = (bytes: Uint8Array): Float32Array => new Float32Array(new Uint8Array(bytes).buffer);

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);
