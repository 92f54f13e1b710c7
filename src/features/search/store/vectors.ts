import { boundary } from '../../../data/boundary';
import type { Bytes } from '../../../protocol/reply';
import { isArray, isNumber, type Json } from '../../../types/json/value';
import { fail } from '../arguments';
import type { ElementType, VectorOptions } from '../schema/definition';
import { dotProduct, squaredDistance, type Vector } from './distances';
import { refuseType, type FieldStore } from './field-store';
import type { Renumbering } from './vocabulary';

const { abs, floor, fround, log2, max, round, sqrt } = Math;

/** Takes the documents that a search meets. */
export interface Collector {
  /** One that is further away than this is of no interest. */
  readonly reach: number;
  offer(id: number, distance: number): void;
}

/** A distance that is this many times the reach cannot be rounded to it. */
const ROUNDING_MARGIN = 1 + 2 ** -22;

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

/** A VECTOR field. Every search of it is exact, whichever algorithm it names. */
export class VectorStore implements FieldStore<Vector> {
  /** An id for each vector, so a document with several is here several times. */
  ids: number[] = [];
  /** The entries of the documents that are there. As in a FLAT index, the last fills the gap that another leaves. */
  private live: number[] = [];
  /** For each entry, its place among those. */
  private places: number[] = [];
  private hasSeveralEach = false;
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
    this.hasSeveralEach ||= vectors.length > 1;
    for (const vector of vectors) {
      const start = this.ids.length * vector.length;
      if (start === this.elements.length) {
        const { elements } = this;
        this.elements = this.newArray(2 * start + vector.length);
        this.elements.set(elements);
      }
      this.elements.set(vector, start);
      this.places.push(this.live.push(this.ids.length) - 1);
      this.ids.push(id);
    }
  }

  remove(id: number): void {
    const { ids, live, places } = this;
    for (let entry = boundary(ids, (other) => other < id); ids[entry] === id; entry++) {
      const last = live.pop()!;
      if (last !== entry) live[(places[last] = places[entry])] = last;
    }
  }

  renumber(newIds: Renumbering): void {
    const { ids, elements, live } = this;
    const { dimensions } = this.options;
    const newEntries: number[] = [];
    [this.ids, this.live, this.places, this.elements] = [[], [], [], this.newArray(0)];
    ids.forEach((id, entry) => {
      newEntries.push(this.ids.length);
      if (newIds[id] > 0) this.add(newIds[id], [elements.subarray(entry * dimensions, (entry + 1) * dimensions)]);
    });
    this.live = live.filter((entry) => newIds[ids[entry]] > 0).map((entry) => newEntries[entry]);
    this.live.forEach((entry, place) => (this.places[entry] = place));
  }

  /** Offers each document that is there, and is not beyond the collector's reach. */
  scan(query: Vector, collector: Collector): void {
    const { ids, live } = this;
    if (this.hasSeveralEach) {
      const measure = this.measurer(query, collector);
      for (const id of new Set(live.map((entry) => ids[entry]).sort((a, b) => a - b))) measure(id);
      return;
    }
    for (let place = 0; place < live.length; place++) {
      const distance = this.distanceTo(query, live[place], collector.reach);
      if (!(distance > collector.reach)) collector.offer(ids[live[place]], distance);
    }
  }

  /** Gives a function that offers one document, by the nearest of its vectors. It takes ids in ascending order. */
  measurer(query: Vector, collector: Collector): (id: number) => void {
    const { ids } = this;
    let entry = 0;
    return (id) => {
      if (ids[entry] < id) entry = boundary(ids, (other) => other < id, entry);
      let nearest: number | undefined;
      for (; entry < ids.length && ids[entry] === id; entry++) {
        const distance = this.distanceTo(query, entry, collector.reach);
        if (nearest === undefined || distance < nearest) nearest = distance;
      }
      if (nearest !== undefined && !(nearest > collector.reach)) collector.offer(id, nearest);
    };
  }

  /** Exact unless it is beyond `reach`. */
  private distanceTo(query: Vector, entry: number, reach: number): number {
    const { elements, fit } = this;
    const start = entry * query.length;
    if (this.options.metric === 'L2') return fit(squaredDistance(query, elements, start, reach * ROUNDING_MARGIN));
    return fit(1 - fit(dotProduct(query, elements, start)));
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
