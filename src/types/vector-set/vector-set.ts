import { Dict } from '../../data/dict';
import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';
import { bytesOf } from './floats';
import type { Projection } from './projection';
import { restore, type Embedding, type Quantization } from './quantization';

/** What a set's first element fixes. */
export interface Shape {
  readonly dimensions: number;
  readonly quantization: Quantization;
  /** M: half the number of neighbours that an element may be linked to. */
  readonly linkFactor: number;
  readonly projection: Projection | undefined;
}

export const DEFAULT_LINK_FACTOR = 16;
export const MIN_LINK_FACTOR = 4;
export const MAX_LINK_FACTOR = 4096;

/** It never changes, so copies of a set share it. */
export interface Element {
  readonly name: Bytes;
  /** Each VADD gives out the next one. */
  readonly id: number;
  readonly embedding: Embedding;
  readonly attributes: Bytes | undefined;
}

/** What Redis spends on an element besides its vector, text and links. */
const ELEMENT_OVERHEAD = 400;

/** The value of a vector set key. It keeps no graph: a search looks at every element. */
export class VectorSet implements StoredValue {
  readonly type = 'vectorset';
  readonly encoding = 'raw';

  elements = Dict.indexed<Element>();
  attributeCount = 0;
  lastId = 0;
  /** Kept until an element comes or goes, so that VRANGE need not sort for each page. */
  private knownNames?: readonly Bytes[] = undefined;
  private knownEmbeddings?: readonly Embedding[] = undefined;

  constructor(readonly shape: Shape) {}

  get isEmpty(): boolean {
    return this.elements.size === 0;
  }

  /** In the order of their bytes. */
  get names(): readonly Bytes[] {
    return (this.knownNames ??= this.elements.keys().sort());
  }

  /** By the slot of each element. */
  get embeddings(): readonly Embedding[] {
    const { elements } = this;
    if (this.knownEmbeddings) return this.knownEmbeddings;
    const all: Embedding[] = [];
    for (let slot = 0; slot < elements.size; slot++) all.push(elements.valueAt(slot).embedding);
    return (this.knownEmbeddings = all);
  }

  /** Adds an element, or takes the place of the one with its name. */
  put(element: Element): void {
    const previous = this.elements.get(element.name);
    if (previous?.attributes !== undefined) this.attributeCount--;
    if (element.attributes !== undefined) this.attributeCount++;
    this.knownEmbeddings = undefined;
    if (element.id > this.lastId) this.lastId = element.id;
    if (this.elements.set(element.name, element)) this.knownNames = undefined;
    if (previous && previous.id !== element.id) this.elements.moveToEnd(element.name);
  }

  delete(name: Bytes): boolean {
    if (this.elements.get(name)?.attributes !== undefined) this.attributeCount--;
    this.knownNames = this.knownEmbeddings = undefined;
    return this.elements.delete(name);
  }

  vectorOf({ embedding }: Element): Float32Array {
    return restore(this.shape.quantization, embedding, this.shape.dimensions);
  }

  /** A view of the stored bytes. */
  rawOf({ embedding }: Element): Buffer {
    return bytesOf(embedding.data).subarray(0, this.shape.quantization.byteLength(this.shape.dimensions));
  }

  clone(): VectorSet {
    const copy = new VectorSet(this.shape);
    copy.elements = this.elements.clone();
    copy.attributeCount = this.attributeCount;
    copy.lastId = this.lastId;
    return copy;
  }

  memoryUsage(): number {
    const { dimensions, quantization, linkFactor, projection } = this.shape;
    const fixed = ELEMENT_OVERHEAD + quantization.byteLength(dimensions) + 16 * linkFactor;
    const elements = this.elements.weigh(({ name, attributes = '' }) => fixed + name.length + attributes.length);
    return elements + (projection?.matrix.byteLength ?? 0);
  }
}
