import { filterOf, NON_SCALING_OPTIONS, SCALING_OPTIONS } from '../types/bloom/chunks';
import { BLOOM_DEFAULTS, type BloomFilter } from '../types/bloom/filter';
import type { LayerShape } from '../types/bloom/layer';
import { JsonDocument } from '../types/json/document';
import type { StoredValue } from '../data/value';
import { ReplyError } from '../protocol/reply';
import { damaged, unrepresentable } from './codes';
import type { Input } from './input';
import type { Output } from './output';

// A module's data is an id, then tagged items. The id packs the type's nine-letter name and a ten-bit version.
const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const TAG = { end: 0, signed: 1, unsigned: 2, float: 3, double: 4, string: 5 } as const;

interface ModuleType {
  readonly name: string;
  readonly version: number;
}

const JSON_TYPE: ModuleType = { name: 'ReJSON-RL', version: 3 };
const BLOOM_TYPE: ModuleType = { name: 'MBbloom--', version: 4 };

function readModuleType(input: Input): ModuleType {
  const id = BigInt(input.number());
  const letters = Array.from({ length: 9 }, (_, i) => ALPHABET[Number((id >> BigInt(58 - 6 * i)) & 63n)]);
  return { name: letters.join(''), version: Number(id & 1023n) };
}

function writeModuleType(output: Output, { name, version }: ModuleType): void {
  const letters = [...name].reduce((id, letter) => (id << 6n) | BigInt(ALPHABET.indexOf(letter)), 0n);
  output.number((letters << 10n) | BigInt(version));
}

function expectTag(input: Input, tag: number): Input {
  if (input.number() !== tag) throw damaged("a module's data is malformed");
  return input;
}

function tagged(output: Output, tag: number): Output {
  output.number(tag);
  return output;
}

function readFilter(input: Input): BloomFilter {
  const unsigned = (): number => expectTag(input, TAG.unsigned).length();
  const double = (): number => expectTag(input, TAG.double).double();
  const [, layerCount, options, expansion] = [unsigned(), unsigned(), unsigned(), unsigned()];
  const shapes: LayerShape[] = [];
  const bits: Buffer[] = [];
  for (let i = 0; i < layerCount; i++) {
    const shape = { capacity: unsigned(), errorRate: double(), hashCount: unsigned(), bitsPerItem: double() };
    const [bitCount, powerOfTwo] = [unsigned(), unsigned()];
    bits.push(expectTag(input, TAG.string).blob());
    if (powerOfTwo !== 0 || bitCount !== 8 * bits[i].length) throw unrepresentable('a Bloom filter of an old kind');
    shapes.push({ ...shape, byteLength: bits[i].length, count: unsigned() });
  }
  const filter = filterOf(shapes, options, expansion);
  filter.layers.forEach((layer, i) => layer.bits.set(bits[i]));
  return filter;
}

export function writeFilter(output: Output, { count, layers, expansion }: BloomFilter): void {
  const unsigned = (value: number): void => tagged(output, TAG.unsigned).number(value);
  const options = expansion ? SCALING_OPTIONS : NON_SCALING_OPTIONS;
  writeModuleType(output, BLOOM_TYPE);
  [count, layers.length, options, expansion || BLOOM_DEFAULTS.expansion].forEach(unsigned);
  for (const layer of layers) {
    unsigned(layer.capacity);
    tagged(output, TAG.double).double(layer.errorRate);
    unsigned(layer.hashCount);
    tagged(output, TAG.double).double(layer.bitsPerItem);
    unsigned(8 * layer.bits.length);
    unsigned(0);
    tagged(output, TAG.string).blob(Buffer.from(layer.bits.buffer, layer.bits.byteOffset, layer.bits.length));
    unsigned(layer.count);
  }
  output.number(TAG.end);
}

export function writeDocument(output: Output, document: JsonDocument): void {
  writeModuleType(output, JSON_TYPE);
  tagged(output, TAG.string).string(document.toText());
  output.number(TAG.end);
}

function readContents(input: Input, { name, version }: ModuleType): StoredValue {
  const is = (type: ModuleType): boolean => name === type.name && version === type.version;
  if (is(JSON_TYPE)) return JsonDocument.fromText(expectTag(input, TAG.string).string());
  if (is(BLOOM_TYPE)) return readFilter(input);
  throw unrepresentable(`a value of the module type ${name}, version ${version}`);
}

export function readModuleValue(input: Input): StoredValue {
  const type = readModuleType(input);
  try {
    const value = readContents(input, type);
    expectTag(input, TAG.end);
    return value;
  } catch (error) {
    throw error instanceof ReplyError ? unrepresentable(`a malformed or oversized ${type.name} value`) : error;
  }
}

/** Passes over a module's own state if that is only counters. Text would be a definition, such as a search index. */
export function skipModuleData(input: Input): void {
  const { name } = readModuleType(input);
  for (let tag = input.number(); tag !== TAG.end; tag = input.number()) {
    if (tag !== TAG.signed && tag !== TAG.unsigned) throw unrepresentable(`data of the module type ${name}`);
    input.number();
  }
}
