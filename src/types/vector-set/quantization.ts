import { countOnes } from '../../data/integer';
import { IS_X64 } from '../../data/processor';
import { dotOfBytes, dotsOfBytes, type Packed } from './bytes';
import { addProduct, dot, lengthOf, quickDot } from './floats';

const { abs, fround, min, round } = Math;

/** A vector as it is kept: its direction, quantized, and its length. It never changes. */
export interface Embedding {
  /** Floats, or else bytes or bits four bytes to a word, with zeros after the last. */
  readonly data: Float32Array | Int32Array;
  readonly norm: number;
  /** For int8: the size of the largest component, which is stored as 127. */
  readonly range: number;
}

export interface Quantization {
  readonly name: 'f32' | 'int8' | 'bin';
  byteLength(dimensions: number): number;
  /** The direction may be kept. */
  encode(direction: Float32Array, norm: number): Embedding;
  /** The direction, in a new array. Binary vectors give only its signs. */
  decode(embedding: Embedding, dimensions: number): Float32Array;
  /** From 0 for the same direction to 2 for the opposite. */
  distance(a: Embedding, b: Embedding, dimensions: number): number;
  /** Nearly the distance, and sooner. */
  estimate?(a: Embedding, b: Embedding): number;
  /** For each of the others, a figure that its distance is not below. They come sooner than the distances would. */
  floors(query: Embedding, others: readonly Embedding[], dimensions: number): Float64Array;
}

const LARGEST_BYTE = 127;

/** Components that are all tiny are scaled to infinity, and what that becomes depends on the processor. */
const INFINITY_AS_BYTE = IS_X64 ? 0 : -1;

/** What one rounding can add to a sum that is at most 1. */
const ROUNDING = 2 ** -23;

const estimateF32 = (a: Embedding, b: Embedding): number =>
  1 - quickDot(a.data as Float32Array, b.data as Float32Array);

export const F32: Quantization = {
  name: 'f32',
  byteLength: (dimensions) => 4 * dimensions,
  encode: (data, norm) => ({ data, norm, range: 0 }),
  decode: ({ data }) => data.slice() as Float32Array,
  distance: (a, b) => fround(1 - dot(a.data as Float32Array, b.data as Float32Array)),
  estimate: estimateF32,
  floors(query, others, dimensions) {
    const floors = new Float64Array(others.length);
    const margin = (dimensions + 4) * ROUNDING;
    for (let i = 0; i < others.length; i++) floors[i] = estimateF32(query, others[i]) - margin;
    return floors;
  },
};

export const INT8: Quantization = {
  name: 'int8',
  byteLength: (dimensions) => dimensions,
  encode(direction, norm) {
    let range = 0;
    for (let i = 0; i < direction.length; i++) if (abs(direction[i]) > range) range = abs(direction[i]);
    const data = new Int32Array((direction.length + 3) >> 2);
    const scale = fround(LARGEST_BYTE / range);
    for (let i = 0; i < direction.length; i++) {
      const scaled = fround(direction[i] * scale);
      const whole = scaled < 0 ? -round(-scaled) : scaled === Infinity ? INFINITY_AS_BYTE : round(scaled);
      data[i >> 2] |= (whole & 0xff) << (8 * (i & 3));
    }
    return { data, norm, range };
  },
  decode({ data, range }, dimensions) {
    const direction = new Float32Array(dimensions);
    for (let i = 0; i < dimensions; i++) {
      direction[i] = fround(((data[i >> 2] << (24 - 8 * (i & 3))) >> 24) * range) / LARGEST_BYTE;
    }
    return direction;
  },
  distance(a, b) {
    const scale = fround(fround(a.range / LARGEST_BYTE) * fround(b.range / LARGEST_BYTE));
    const distance = addProduct(1, -fround(dotOfBytes(a.data as Int32Array, b.data as Int32Array)), scale);
    return distance < 0 ? 0 : distance > 2 ? 2 : distance;
  },
  floors(query, others) {
    const floors = dotsOfBytes(query.data as Int32Array, others as readonly Packed[]);
    const scale = query.range / LARGEST_BYTE ** 2;
    for (let i = 0; i < others.length; i++) {
      const product = floors[i] * scale * others[i].range;
      floors[i] = min(1 - product - 4 * ROUNDING * (1 + abs(product)), 2);
    }
    return floors;
  },
};

export const BINARY: Quantization = {
  name: 'bin',
  byteLength: (dimensions) => 8 * Math.ceil(dimensions / 64),
  encode(direction, norm) {
    const data = new Int32Array(this.byteLength(direction.length) / 4);
    for (let i = 0; i < direction.length; i++) if (direction[i] > 0) data[i >> 5] |= 1 << i;
    return { data, norm, range: 0 };
  },
  decode: ({ data }, dimensions) => new Float32Array(dimensions).map((_, i) => (data[i >> 5] & (1 << i) ? 1 : -1)),
  distance({ data: a }, { data: b }, dimensions) {
    let differences = 0;
    for (let at = 0; at < a.length; at++) differences += countOnes(a[at] ^ b[at]);
    return fround((2 * differences) / dimensions);
  },
  floors: (_, others) => new Float64Array(others.length),
};

/** By the number that a file gives each. */
export const QUANTIZATIONS: readonly Quantization[] = [F32, INT8, BINARY];

/** Takes the array over. A vector of no length is kept as it is, with a norm of 1. */
export function embed(quantization: Quantization, values: Float32Array): Embedding {
  const length = lengthOf(values);
  const norm = length === 0 ? 1 : length;
  for (let i = 0; i < values.length; i++) values[i] /= norm;
  return quantization.encode(values, norm);
}

/** The vector that was embedded, as nearly as it is known. */
export function restore(quantization: Quantization, embedding: Embedding, dimensions: number): Float32Array {
  const norm = quantization === BINARY ? 1 : embedding.norm;
  const vector = quantization.decode(embedding, dimensions);
  for (let i = 0; i < dimensions; i++) vector[i] *= norm;
  return vector;
}

/** From `byteLength` bytes. */
export function fromRaw(quantization: Quantization, raw: Uint8Array, norm: number, range: number): Embedding {
  const data = new (quantization === F32 ? Float32Array : Int32Array)((raw.length + 3) >> 2);
  new Uint8Array(data.buffer).set(raw);
  return { data, norm, range };
}
