import type { Bytes } from '../../../protocol/reply';
import { isArray, isNumber, type Json } from '../../../types/json/value';
import { fail } from '../arguments';
import type { ElementType, VectorOptions } from '../schema/definition';
import { refuseType, type FieldStore } from './field-store';
import { boundary } from './sorted-list';
import type { Renumbering } from './vocabulary';

export type Vector = Float32Array | Float64Array;

const { abs, floor, fround, log2, max, round, sqrt } = Math;

interface ElementFormat {
  readonly size: number;
  read(bytes: Buffer, at: number): number;
  /** The nearest value that it can hold. */
  fit(value: number): number;
}

/** Rounds to a float with so many bits after the point, a half going to the even one. */
function shortFloat(bits: number, minExponent: number): (value: number) => number {
  return (value) => {
    const unit = 2 ** (max(floor(log2(abs(value))), minExponent) - bits);
    const units = value / unit;
    return unit * (abs(units % 1) === 0.5 ? 2 * round(units / 2) : round(units));
  };
}

function readFloat16(bytes: Buffer, at: number): number {
  const bits = bytes.readUInt16LE(at);
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? size : fraction === 0 ? Infinity : NaN);
}

const scratch = new DataView(new ArrayBuffer(4));

function readBrainFloat(bytes: Buffer, at: number): number {
  scratch.setUint16(0, bytes.readUInt16LE(at));
  return scratch.getFloat32(0);
}

const FORMATS: Record<ElementType, ElementFormat> = {
  FLOAT32: { size: 4, read: (bytes, at) => bytes.readFloatLE(at), fit: fround },
  FLOAT64: { size: 8, read: (bytes, at) => bytes.readDoubleLE(at), fit: Number },
  BFLOAT16: { size: 2, read: readBrainFloat, fit: shortFloat(7, -126) },
  FLOAT16: { size: 2, read: readFloat16, fit: shortFloat(10, -14) },
  INT8: { size: 1, read: (bytes, at) => bytes.readInt8(at), fit: (value) => (value << 24) >> 24 },
  UINT8: { size: 1, read: (bytes, at) => bytes[at], fit: (value) => value & 255 },
};

export const blobSizeOf = ({ type, dimensions }: VectorOptions): number => FORMATS[type].size * dimensions;

// These take the second vector from a place in a longer array. Two sums let the processor work ahead.

function dotProduct(a: Vector, b: Vector, start: number): number {
  let even = 0;
  let odd = 0;
  let i = 0;
  for (; i + 1 < a.length; i += 2) {
    even += a[i] * b[start + i];
    odd += a[i + 1] * b[start + i + 1];
  }
  return even + odd + (i < a.length ? a[i] * b[start + i] : 0);
}

function squaredDistance(a: Vector, b: Vector, start: number): number {
  let even = 0;
  let odd = 0;
  let i = 0;
  for (; i + 1 < a.length; i += 2) {
    const first = a[i] - b[start + i];
    const second = a[i + 1] - b[start + i + 1];
    even += first * first;
    odd += second * second;
  }
  return even + odd + (i < a.length ? (a[i] - b[start + i]) ** 2 : 0);
}

/** A VECTOR field. Every search of it is exact, whichever algorithm it names. */
export class VectorStore implements FieldStore<Vector> {
  /** An id for each vector, so a document with several is here several times. */
  ids: number[] = [];
  /** All the vectors, end to end. */
  private elements: Vector;
  private readonly format: ElementFormat;
  private readonly fit: (value: number) => number;

  constructor(readonly options: VectorOptions) {
    this.format = FORMATS[options.type];
    this.fit = options.type === 'FLOAT64' ? Number : fround;
    this.elements = this.newArray(0);
  }

  get records(): number {
    return this.ids.length;
  }

  fromHash(blob: Bytes): Vector[] {
    const expected = blobSizeOf(this.options);
    if (blob.length !== expected) {
      fail(`Could not add vector with blob size ${blob.length} (expected size ${expected})`);
    }
    const bytes = Buffer.from(blob, 'latin1');
    const { read, size } = this.format;
    return [this.build((i) => read(bytes, i * size))];
  }

  fromJson(selected: Json[]): Vector[] {
    const { dimensions } = this.options;
    const present = selected.filter((value) => value !== null);
    return present.map((value) => {
      if (!isArray(value)) return refuseType(value);
      if (value.length === 0) fail('Empty array for vector field on JSON document');
      if (value.length !== dimensions) fail(`Invalid vector length. Expected ${dimensions}, got ${value.length}`);
      return this.build((i) => {
        const isAccepted = this.format.size === 1 ? typeof value[i] === 'bigint' : isNumber(value[i]);
        return isAccepted ? this.format.fit(Number(value[i])) : fail(`Invalid vector element at index ${i}`);
      });
    });
  }

  add(id: number, vectors: Vector[]): void {
    for (const vector of vectors) {
      const start = this.ids.length * vector.length;
      if (start === this.elements.length) {
        const { elements } = this;
        this.elements = this.newArray(2 * start + vector.length);
        this.elements.set(elements);
      }
      this.elements.set(vector, start);
      this.ids.push(id);
    }
  }

  renumber(newIds: Renumbering): void {
    const { ids, elements } = this;
    const { dimensions } = this.options;
    this.ids = [];
    this.elements = this.newArray(0);
    ids.forEach((id, entry) => {
      if (newIds[id] > 0) this.add(newIds[id], [elements.subarray(entry * dimensions, (entry + 1) * dimensions)]);
    });
  }

  /** Measures documents, in ascending order, by the nearest of their vectors. Undefined for one that has none. */
  measurer(query: Vector): (id: number) => number | undefined {
    const { ids, elements, fit } = this;
    const isEuclidean = this.options.metric === 'L2';
    let entry = 0;
    return (id) => {
      if (ids[entry] < id) entry = boundary(ids, (other) => other < id, entry);
      let nearest: number | undefined;
      for (; entry < ids.length && ids[entry] === id; entry++) {
        const start = entry * query.length;
        const distance = fit(
          isEuclidean ? squaredDistance(query, elements, start) : 1 - fit(dotProduct(query, elements, start)),
        );
        if (nearest === undefined || distance < nearest) nearest = distance;
      }
      return nearest;
    };
  }

  private newArray(length: number): Vector {
    return this.options.type === 'FLOAT64' ? new Float64Array(length) : new Float32Array(length);
  }

  private build(elementAt: (i: number) => number): Vector {
    const { dimensions, metric } = this.options;
    const vector = this.newArray(dimensions);
    for (let i = 0; i < dimensions; i++) vector[i] = elementAt(i);
    if (metric !== 'COSINE') return vector;
    const length = this.fit(sqrt(dotProduct(vector, vector, 0)));
    const fit = this.format.size === 1 ? fround : this.format.fit;
    for (let i = 0; i < dimensions; i++) vector[i] = fit(vector[i] / length);
    return vector;
  }
}
