import type { ModuleForm } from '../../kernel/value-types';
import { damaged } from '../../rdb/codes';
import type { ModuleInput, ModuleOutput } from '../../rdb/modules';
import { bytesOf, floatsOf } from './floats';
import { linksOf } from './graph';
import { Projection } from './projection';
import { fromRaw, QUANTIZATIONS } from './quantization';
import { DEFAULT_LINK_FACTOR, VectorSet, type Element, type Shape } from './vector-set';

const HAS_PROJECTION = 1;
const HAS_ATTRIBUTES = 2;

/** An element's numbers besides its links: its id, its top level, two for the lowest level, and its norm and range. */
const FIXED_NUMBERS = 5;

/** The norm and the range are the two halves of one 64-bit number. */
const scales = new Float32Array(2);
const packedScales = new BigInt64Array(scales.buffer);

function check(isSound: unknown): asserts isSound {
  if (!isSound) throw damaged('a vector set is malformed');
}

function readProjection(input: ModuleInput, dimensions: number): Projection {
  const inputDimensions = input.unsigned();
  const matrix = input.blob();
  check(inputDimensions > 0 && matrix.length === 4 * inputDimensions * dimensions);
  return new Projection(inputDimensions, floatsOf(matrix));
}

function readElement(input: ModuleInput, { quantization, dimensions }: Shape, hasAttributes: boolean): Element {
  const name = input.string();
  const attributes = (hasAttributes && input.string()) || undefined;
  const raw = input.blob();
  const numbers = input.unsigned();
  check(raw.length === quantization.byteLength(dimensions) && numbers >= FIXED_NUMBERS);
  const id = input.unsigned();
  // Its levels and links.
  for (let left = numbers - 2; left > 0; left--) input.unsigned();
  packedScales[0] = BigInt(input.integer());
  return { name, id, embedding: fromRaw(quantization, raw, scales[0], scales[1]), attributes };
}

function read(input: ModuleInput): VectorSet {
  const [dimensions, size, settings, flags] = [input.unsigned(), input.unsigned(), input.unsigned(), input.unsigned()];
  const quantization = QUANTIZATIONS[settings & 0xff];
  check(quantization && dimensions > 0);
  const projection = flags & HAS_PROJECTION ? readProjection(input, dimensions) : undefined;
  const linkFactor = (settings >> 8) & 0xffff || DEFAULT_LINK_FACTOR;
  const set = new VectorSet({ dimensions, quantization, linkFactor, projection });
  for (let left = size; left > 0; left--) set.put(readElement(input, set.shape, (flags & HAS_ATTRIBUTES) !== 0));
  check(set.elements.size === size);
  return set;
}

/** Linking is most of the cost of a save, so it is done again only after elements have come or gone. */
const knownLinks = new WeakMap<VectorSet, { lastId: number; links: number[][] }>();

function linksIn(set: VectorSet, elements: Element[]): number[][] {
  const known = knownLinks.get(set);
  if (known?.lastId === set.lastId && known.links.length === elements.length) return known.links;
  const links = linksOf(elements, set.shape);
  knownLinks.set(set, { lastId: set.lastId, links });
  return links;
}

function write(output: ModuleOutput, set: VectorSet): void {
  const { dimensions, quantization, linkFactor, projection } = set.shape;
  const hasAttributes = set.attributeCount > 0;
  const settings = (linkFactor << 8) | QUANTIZATIONS.indexOf(quantization);
  const flags = (projection ? HAS_PROJECTION : 0) | (hasAttributes ? HAS_ATTRIBUTES : 0);
  for (const number of [dimensions, set.elements.size, settings, flags]) output.unsigned(number);
  if (projection) {
    output.unsigned(projection.inputDimensions);
    output.blob(bytesOf(projection.matrix));
  }
  const newestFirst = set.elements.values().sort((a, b) => b.id - a.id);
  linksIn(set, newestFirst).forEach((links, index) => {
    const element = newestFirst[index];
    output.string(element.name);
    if (hasAttributes) output.string(element.attributes ?? '');
    output.blob(set.rawOf(element));
    for (const number of [FIXED_NUMBERS + links.length, element.id, 0, links.length, 2 * linkFactor]) {
      output.unsigned(number);
    }
    for (const link of links) output.unsigned(newestFirst[link].id);
    scales.set([element.embedding.norm, element.embedding.range]);
    output.unsigned(packedScales[0]);
  });
}

export const vectorSetRdb: ModuleForm<VectorSet> = { name: 'vectorset', version: 0, read, write };
