import type { StoredValue } from '../../data/value';
import { ReplyError, type Bytes } from '../../protocol/reply';
import { checkSize } from '../sketch-common/numbers';
import { addToLayer, emptyLayer, layerHas, probeFor, shapeFor, type BloomLayer, type LayerShape } from './layer';

export interface BloomOptions {
  errorRate: number;
  capacity: number;
  /** How many times larger each new layer is than the last; 0 for a filter that does not scale. */
  expansion: number;
  /** It does not scale, whatever its expansion. */
  isFixed?: boolean;
}

/** Redis treats any higher rate as this one. */
export const MAX_ERROR_RATE = 0.25;

/** Each layer gets half the error rate of the last, so that their sum stays below the rate asked for. */
const TIGHTENING = 0.5;

/** The value of a Bloom filter key: a chain of layers, of which the last takes new items. */
export class BloomFilter implements StoredValue {
  readonly type = 'MBbloom--';
  readonly encoding = 'raw';
  readonly isEmpty = false;

  constructor(
    readonly layers: BloomLayer[],
    readonly expansion: number,
    readonly isFixed: boolean,
  ) {}

  static create({ errorRate, capacity, expansion, isFixed }: BloomOptions): BloomFilter {
    const filter = new BloomFilter([], expansion, isFixed || expansion === 0);
    filter.grow(
      shapeFor(capacity, Math.min(errorRate, MAX_ERROR_RATE) * (filter.isFixed ? 1 : TIGHTENING)),
      'could not create filter',
    );
    return filter;
  }

  get capacity(): number {
    return this.sum((layer) => layer.capacity);
  }

  /** How many items were new when they were added. */
  get count(): number {
    return this.sum((layer) => layer.count);
  }

  get byteLength(): number {
    return this.sum((layer) => layer.bits.length);
  }

  has(item: Bytes): boolean {
    const probe = probeFor(item);
    return this.layers.some((layer) => layerHas(layer, probe));
  }

  /** Tells whether the item is new. Throws a ReplyError if there is no room for it. */
  add(item: Bytes): boolean {
    const { layers } = this;
    const probe = probeFor(item);
    if (layers.some((layer) => layerHas(layer, probe))) return false;
    const last = layers[layers.length - 1];
    if (last.count >= last.capacity) {
      if (this.isFixed) throw new ReplyError('ERR non scaling filter is full');
      this.grow(shapeFor(last.capacity * this.expansion, last.errorRate * TIGHTENING), 'problem inserting into filter');
    }
    addToLayer(layers[layers.length - 1], probe);
    return true;
  }

  clone(): BloomFilter {
    const layers = this.layers.map((layer) => ({ ...layer, bits: layer.bits.slice() }));
    return new BloomFilter(layers, this.expansion, this.isFixed);
  }

  /** The size that BF.INFO reports: the bits, and Redis's overhead for the chain and for each layer. */
  memoryUsage(): number {
    return 32 + 64 * this.layers.length + this.byteLength;
  }

  private grow(shape: LayerShape, complaint: string): void {
    if (shape.errorRate === 0) throw new ReplyError(`ERR ${complaint}`);
    // The limit also keeps every bit's position below 2^32.
    checkSize(this.byteLength + shape.byteLength, 'a Bloom filter');
    this.layers.push(emptyLayer(shape));
  }

  private sum(measure: (layer: BloomLayer) => number): number {
    return this.layers.reduce((total, layer) => total + measure(layer), 0);
  }
}
