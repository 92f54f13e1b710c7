import { MURMUR_MULTIPLIER, murmur64, type Word64 } from '../../data/murmur';
import { logarithm } from './logarithm';
import type { Bytes } from '../../protocol/reply';

/** One fixed-size filter in a scaling filter's chain. */
export interface BloomLayer {
  readonly capacity: number;
  readonly errorRate: number;
  readonly bitsPerItem: number;
  readonly hashCount: number;
  readonly bits: Uint8Array;
  count: number;
}

export type LayerShape = Omit<BloomLayer, 'bits'> & { readonly byteLength: number };

/** An item's bits are at `start`, `start + stride` and so on, modulo 2^64 and then the layer's size. */
export interface Probe {
  readonly start: Word64;
  readonly stride: Word64;
}

const { ceil, floor, max, LN2 } = Math;

/** ln(2)², to the digits that give the header in Redis's BF.SCANDUMP example. */
const LN2_SQUARED = 0.480453013918201;

/** The optimal size and number of hashes, with the size rounded up to whole 64-bit words. */
export function shapeFor(capacity: number, errorRate: number): LayerShape {
  const bitsPerItem = -logarithm(errorRate) / LN2_SQUARED;
  const byteLength = 8 * max(1, ceil(floor(capacity * bitsPerItem) / 64));
  return { capacity, errorRate, bitsPerItem, hashCount: ceil(LN2 * bitsPerItem), byteLength, count: 0 };
}

export function emptyLayer({ byteLength, ...layer }: LayerShape): BloomLayer {
  return { ...layer, bits: new Uint8Array(byteLength) };
}

export function probeFor(item: Bytes): Probe {
  const start = murmur64(item, MURMUR_MULTIPLIER);
  return { start, stride: murmur64(item, start) };
}

export function layerHas(layer: BloomLayer, probe: Probe): boolean {
  for (let round = 0; round < layer.hashCount; round++) {
    const bit = position(layer, probe, round);
    if (!(layer.bits[bit >>> 3] & (1 << (bit & 7)))) return false;
  }
  return true;
}

export function addToLayer(layer: BloomLayer, probe: Probe): void {
  for (let round = 0; round < layer.hashCount; round++) {
    const bit = position(layer, probe, round);
    layer.bits[bit >>> 3] |= 1 << (bit & 7);
  }
  layer.count++;
}

/** The remainder is taken 16 bits at a time, which keeps every step exact in a double. */
function position(layer: BloomLayer, { start, stride }: Probe, round: number): number {
  const size = layer.bits.length * 8;
  const lowSum = start.low + round * stride.low;
  const high = (start.high + round * stride.high + floor(lowSum / 0x1_0000_0000)) >>> 0;
  return remainder(remainder(high * 0x10000 + (lowSum >>> 16), size) * 0x10000 + (lowSum & 0xffff), size);
}

/** Beyond 32 bits `%` is several times slower. */
const remainder = (dividend: number, divisor: number): number => dividend - floor(dividend / divisor) * divisor;
