// Dot products of vectors of signed bytes, which are kept four to a word.
const { imul } = Math;

export interface Packed {
  readonly data: Int32Array;
}

const addWords = (sum: number, x: number, y: number): number =>
  (sum +
    imul((x << 24) >> 24, (y << 24) >> 24) +
    imul((x << 16) >> 24, (y << 16) >> 24) +
    imul((x << 8) >> 24, (y << 8) >> 24) +
    imul(x >> 24, y >> 24)) |
  0;

export function dotOfBytes(a: Int32Array, b: Int32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum = addWords(sum, a[at], b[at]);
  return sum;
}

/** It takes four at a time, so that each word of the query is read and taken apart once for them all. */
export function dotsOfBytes(query: Int32Array, others: readonly Packed[]): Float64Array {
  const dots = new Float64Array(others.length);
  let i = 0;
  for (; i + 4 <= others.length; i += 4) dotsOfFour(query, others, i, dots);
  for (; i < others.length; i++) dots[i] = dotOfBytes(query, others[i].data);
  return dots;
}

function dotsOfFour(query: Int32Array, others: readonly Packed[], start: number, dots: Float64Array): void {
  const a = others[start].data;
  const b = others[start + 1].data;
  const c = others[start + 2].data;
  const d = others[start + 3].data;
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let at = 0; at < query.length; at++) {
    const word = query[at];
    first = addWords(first, word, a[at]);
    second = addWords(second, word, b[at]);
    third = addWords(third, word, c[at]);
    fourth = addWords(fourth, word, d[at]);
  }
  dots[start] = first;
  dots[start + 1] = second;
  dots[start + 2] = third;
  dots[start + 3] = fourth;
}
