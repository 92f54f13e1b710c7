import type { ModuleForm } from '../../kernel/value-types';
import { unrepresentable } from '../../rdb/codes';
import type { ModuleInput, ModuleOutput } from '../../rdb/modules';
import { asBuffer } from '../sketch-common/bytes';
import { filterOf, optionsOf } from './chunks';
import type { BloomFilter } from './filter';
import type { LayerShape } from './layer';

function read(input: ModuleInput): BloomFilter {
  const [, layerCount, options, expansion] = [input.unsigned(), input.unsigned(), input.unsigned(), input.unsigned()];
  const shapes: LayerShape[] = [];
  const bits: Buffer[] = [];
  for (let i = 0; i < layerCount; i++) {
    const shape = {
      capacity: input.unsigned(),
      errorRate: input.double(),
      hashCount: input.unsigned(),
      bitsPerItem: input.double(),
    };
    const [bitCount, powerOfTwo] = [input.unsigned(), input.unsigned()];
    bits.push(input.blob());
    if (powerOfTwo !== 0 || bitCount !== 8 * bits[i].length) throw unrepresentable('a Bloom filter of an old kind');
    shapes.push({ ...shape, byteLength: bits[i].length, count: input.unsigned() });
  }
  const filter = filterOf(shapes, options, expansion);
  filter.layers.forEach((layer, i) => layer.bits.set(bits[i]));
  return filter;
}

function write(output: ModuleOutput, filter: BloomFilter): void {
  const { count, layers, expansion } = filter;
  for (const number of [count, layers.length, optionsOf(filter), expansion]) output.unsigned(number);
  for (const layer of layers) {
    output.unsigned(layer.capacity);
    output.double(layer.errorRate);
    output.unsigned(layer.hashCount);
    output.double(layer.bitsPerItem);
    output.unsigned(8 * layer.bits.length);
    output.unsigned(0);
    output.blob(asBuffer(layer.bits));
    output.unsigned(layer.count);
  }
}

export const bloomRdb: ModuleForm<BloomFilter> = { name: 'MBbloom--', version: 4, read, write };
