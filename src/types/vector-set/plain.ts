import { asRecord, BadShape, nameToBytes, nameToPlain, scalarToBytes, scalarToPlain } from '../../data/plain/text';
import type { PlainForm } from '../../kernel/value-types';
import { fromText, toBuffer } from '../../protocol/bytes';
import type { Bytes } from '../../protocol/reply';
import { Projection } from './projection';
import { embed, fromRaw, INT8, QUANTIZATIONS, restore, type Embedding } from './quantization';
import type { PlainElement, PlainVectorSet } from './shapes';
import { DEFAULT_LINK_FACTOR, MAX_LINK_FACTOR, MIN_LINK_FACTOR, VectorSet } from './vector-set';
import type { Element, Shape } from './vector-set';

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

function wholeNumber(name: string, value: unknown, min: number, max = 2 ** 31 - 1): number {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value;
  throw new BadShape(`${name} must be a whole number from ${min} to ${max}`);
}

function floatsIn(vector: unknown): Float32Array {
  const isNumber = (value: unknown): boolean => typeof value === 'number' && !Number.isNaN(value);
  if (isList(vector) && vector.length > 0 && Array.from(vector).every(isNumber)) {
    return Float32Array.from(vector as ArrayLike<number>);
  }
  throw new BadShape('a vector must be a list of numbers, and not an empty one');
}

type Parts = Record<string, unknown>;

const partsOf = (source: unknown): Parts =>
  isList(source) ? { vector: source } : asRecord(source, 'vector', 'attributes', 'raw', 'norm', 'range');

function shapeOf(settings: Parts, first: Parts): Shape {
  const { quantization: name = INT8.name, m = DEFAULT_LINK_FACTOR, dimensions, reduce } = settings;
  const quantization = QUANTIZATIONS.find((one) => one.name === name);
  if (!quantization) throw new BadShape(`quantization must be ${QUANTIZATIONS.map((one) => one.name).join(' or ')}`);
  const given = dimensions === undefined ? floatsIn(first.vector).length : wholeNumber('dimensions', dimensions, 1);
  const reduced = reduce === undefined ? undefined : wholeNumber('reduce', reduce, 1);
  return {
    dimensions: reduced ?? given,
    quantization,
    linkFactor: wholeNumber('m', m, MIN_LINK_FACTOR, MAX_LINK_FACTOR),
    projection: reduced ? Projection.create(given, reduced) : undefined,
  };
}

/** What a dump has stored, unless its vector has been edited since. */
function dumpedEmbedding(
  { vector, raw, norm, range = 0 }: Parts,
  { quantization, dimensions }: Shape,
): Embedding | undefined {
  if (raw === undefined) return undefined;
  const bytes = toBuffer(scalarToBytes(raw));
  if (bytes.length !== quantization.byteLength(dimensions) || typeof norm !== 'number' || typeof range !== 'number') {
    throw new BadShape('raw, norm and range must be as a dump gives them');
  }
  const embedding = fromRaw(quantization, bytes, Math.fround(norm), Math.fround(range));
  const isAsDumped =
    isList(vector) &&
    vector.length === dimensions &&
    restore(quantization, embedding, dimensions).every((value, i) => Object.is(value, vector[i]));
  return isAsDumped ? embedding : undefined;
}

function embeddingOf(vector: unknown, { quantization, dimensions, projection }: Shape): Embedding {
  const values = floatsIn(vector);
  const expected = projection?.inputDimensions ?? dimensions;
  if (values.length !== expected) throw new BadShape(`expected ${expected} numbers in a vector, not ${values.length}`);
  return embed(quantization, projection?.apply(values) ?? values);
}

function attributesOf(source: unknown): Bytes | undefined {
  if (source === undefined) return undefined;
  const isData = typeof source === 'object' && source !== null && !ArrayBuffer.isView(source);
  return isData ? fromText(JSON.stringify(source)) : scalarToBytes(source);
}

function from(source: unknown): VectorSet {
  const { $vectorSet, ...settings } = asRecord(source, '$vectorSet', 'quantization', 'm', 'dimensions', 'reduce');
  const entries = Object.entries(asRecord($vectorSet));
  if (entries.length === 0) throw new BadShape('a vector set needs an element');
  const set = new VectorSet(shapeOf(settings, partsOf(entries[0][1])));
  for (const [name, content] of entries) {
    const parts = partsOf(content);
    const embedding = dumpedEmbedding(parts, set.shape) ?? embeddingOf(parts.vector, set.shape);
    set.put({ name: nameToBytes(name), id: set.lastId + 1, embedding, attributes: attributesOf(parts.attributes) });
  }
  return set;
}

/** The numbers of VEMB do not always give back the stored bytes, so those are in a dump too. */
function elementToPlain(set: VectorSet, element: Element): PlainElement {
  const { norm, range } = element.embedding;
  return {
    vector: Array.from(set.vectorOf(element)),
    ...(element.attributes !== undefined && { attributes: scalarToPlain(element.attributes) }),
    raw: Buffer.from(set.rawOf(element)),
    norm,
    ...(set.shape.quantization === INT8 && { range }),
  };
}

function to(set: VectorSet): PlainVectorSet {
  const { dimensions, quantization, linkFactor, projection } = set.shape;
  return {
    $vectorSet: Object.fromEntries(set.elements.map((one, name) => [nameToPlain(name), elementToPlain(set, one)])),
    quantization: quantization.name,
    dimensions: projection?.inputDimensions ?? dimensions,
    ...(projection && { reduce: dimensions }),
    ...(linkFactor !== DEFAULT_LINK_FACTOR && { m: linkFactor }),
  };
}

export const vectorSetPlain: PlainForm<VectorSet> = { tags: ['$vectorSet'], from, to };
