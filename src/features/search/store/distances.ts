export type Vector = Float32Array | Float64Array;

// These take the second vector from a place in a longer array. Four sums let the processor work ahead.

export function dotProduct(a: Vector, b: Vector, start: number): number {
  const { length } = a;
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let i = 0;
  for (let at = start; i + 3 < length; i += 4, at += 4) {
    first += a[i] * b[at];
    second += a[i + 1] * b[at + 1];
    third += a[i + 2] * b[at + 2];
    fourth += a[i + 3] * b[at + 3];
  }
  for (; i < length; i++) first += a[i] * b[start + i];
  return first + second + (third + fourth);
}

/** It stops short once it is beyond `limit`. */
export function squaredDistance(a: Vector, b: Vector, start: number, limit: number): number {
  const { length } = a;
  let sum = 0;
  let i = 0;
  for (let at = start; i + 3 < length; i += 4, at += 4) {
    const first = a[i] - b[at];
    const second = a[i + 1] - b[at + 1];
    const third = a[i + 2] - b[at + 2];
    const fourth = a[i + 3] - b[at + 3];
    sum += first * first + second * second + (third * third + fourth * fourth);
    if (sum > limit) return sum;
  }
  for (; i < length; i++) sum += (a[i] - b[start + i]) ** 2;
  return sum;
}
