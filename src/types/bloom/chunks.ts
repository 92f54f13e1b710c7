import { toBuffer } from '../../protocol/bytes';
import { type Bytes, ReplyError } from '../../protocol/reply';
import { locate, MAX_CHUNK_BYTES } from '../sketch-common/chunks';
import { MAX_SKETCH_BYTES } from '../sketch-common/numbers';
import { BloomFilter } from './filter';
import { emptyLayer, type LayerShape, shapeFor } from './layer';

// The form of BF.SCANDUMP: a header that describes the layers, then their bits. All numbers are little-endian.
// Chain: items u64, layers u32, options u32, expansion u32.
// Layer: bytes u64, bits u64, items u64, error rate f64, bits an item f64, hashes u32, capacity u64, a zero byte.
const CHAIN_BYTES = 20;
const LAYER_BYTES = 53;

/** The options that Redis records for a filter: exact sizes and 64-bit hashes, and whether it is non-scaling. */
const SCALING_OPTIONS = 5;
const NON_SCALING_OPTIONS = 13;

export const optionsOf = ({ isFixed }: BloomFilter): number => (isFixed ? NON_SCALING_OPTIONS : SCALING_OPTIONS);

const badData = (): ReplyError => new ReplyError('ERR received bad data');

function writeHeader(filter: BloomFilter): Buffer {
  const header = Buffer.alloc(CHAIN_BYTES + LAYER_BYTES * filter.layers.length);
  let at = header.writeBigUInt64LE(BigInt(filter.count));
  at = header.writeUInt32LE(filter.layers.length, at);
  at = header.writeUInt32LE(optionsOf(filter), at);
  at = header.writeUInt32LE(filter.expansion, at);
  for (const layer of filter.layers) {
    at = header.writeBigUInt64LE(BigInt(layer.bits.length), at);
    at = header.writeBigUInt64LE(BigInt(layer.bits.length * 8), at);
    at = header.writeBigUInt64LE(BigInt(layer.count), at);
    at = header.writeDoubleLE(layer.errorRate, at);
    at = header.writeDoubleLE(layer.bitsPerItem, at);
    at = header.writeUInt32LE(layer.hashCount, at);
    at = header.writeBigUInt64LE(BigInt(layer.capacity), at) + 1;
  }
  return header;
}

/** The filter that a header describes, with no bit set yet. */
export function readHeader(header: Buffer): BloomFilter {
  if (header.length < CHAIN_BYTES || header.length !== CHAIN_BYTES + LAYER_BYTES * header.readUInt32LE(8)) {
    throw badData();
  }
  const integerAt = (at: number): number => Number(header.readBigUInt64LE(at));
  const shapes: LayerShape[] = [];
  for (let at = CHAIN_BYTES; at < header.length; at += LAYER_BYTES) {
    if (integerAt(at + 8) !== integerAt(at) * 8 || header[at + 52] !== 0) throw badData();
    shapes.push({
      byteLength: integerAt(at),
      count: integerAt(at + 16),
      errorRate: header.readDoubleLE(at + 24),
      bitsPerItem: header.readDoubleLE(at + 32),
      hashCount: header.readUInt32LE(at + 40),
      capacity: integerAt(at + 44),
    });
  }
  const filter = filterOf(shapes, header.readUInt32LE(12), header.readUInt32LE(16));
  if (filter.count !== integerAt(0)) throw badData();
  return filter;
}

/** A filter with no bit set, from a description that came from outside. Throws a ReplyError if it makes no sense. */
export function filterOf(shapes: LayerShape[], options: number, expansion: number): BloomFilter {
  const scales = options === SCALING_OPTIONS && expansion > 0;
  const byteLength = shapes.reduce((total, shape) => total + shape.byteLength, 0);
  if (!scales && options !== NON_SCALING_OPTIONS) throw badData();
  if (shapes.length === 0 || !shapes.every(isSound) || byteLength > MAX_SKETCH_BYTES) throw badData();
  return new BloomFilter(shapes.map(emptyLayer), expansion, !scales);
}

function isSound({ capacity, errorRate, hashCount, byteLength, count }: LayerShape): boolean {
  if (!(errorRate > 0 && errorRate < 1 && Number.isSafeInteger(capacity) && capacity > 0)) return false;
  return byteLength > 0 && count <= capacity && hashCount === shapeFor(capacity, errorRate).hashCount;
}

/** The chunk after an iterator, and the iterator that follows it: 0 and nothing at the end. */
export function dumpChunk(filter: BloomFilter, iterator: number): [iterator: number, chunk: Uint8Array] {
  if (iterator === 0) return [1, writeHeader(filter)];
  const chunk = bitsFrom(filter, iterator - 1)?.slice(0, MAX_CHUNK_BYTES);
  return chunk ? [iterator + chunk.length, chunk] : [0, new Uint8Array(0)];
}

/** Puts back a chunk of bits, given the iterator that `dumpChunk` returned with it. */
export function loadChunk(filter: BloomFilter, iterator: number, chunk: Bytes): void {
  if (iterator <= 0 || iterator < chunk.length) throw badData();
  const target = bitsFrom(filter, iterator - chunk.length - 1);
  if (!target) throw new ReplyError('ERR invalid offset - no link found');
  if (chunk.length > target.length) throw new ReplyError('ERR invalid chunk - Too big for current filter');
  target.set(toBuffer(chunk));
}

/** A view from an offset in the whole chain to the end of the layer that it falls in. */
function bitsFrom(filter: BloomFilter, offset: number): Uint8Array | undefined {
  const [bits, start] =
    locate(
      filter.layers.map((layer) => layer.bits),
      offset,
    ) ?? [];
  return bits?.subarray(start);
}

/** A whole filter as one piece of plain data: its header, then every layer's bits. */
export function filterToBytes(filter: BloomFilter): Buffer {
  return Buffer.concat([writeHeader(filter), ...filter.layers.map((layer) => layer.bits)]);
}

/** The reverse of `filterToBytes`. Throws a ReplyError if the data is damaged. */
export function filterFromBytes(data: Buffer): BloomFilter {
  if (data.length < CHAIN_BYTES) throw badData();
  let at = CHAIN_BYTES + LAYER_BYTES * data.readUInt32LE(8);
  const filter = readHeader(data.subarray(0, at));
  if (data.length !== at + filter.byteLength) throw badData();
  for (const { bits } of filter.layers) at += data.copy(bits, 0, at, at + bits.length);
  return filter;
}
