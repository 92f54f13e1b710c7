import { filterFromBytes, filterToBytes } from '../types/bloom/chunks';
import { BLOOM_DEFAULTS, BloomFilter } from '../types/bloom/filter';
import { JsonDocument } from '../types/json/document';
import type { StoredValue } from '../data/value';
import { toBuffer, toText } from '../protocol/bytes';
import type { PlainValue } from './shapes';
import { asRecord, scalarToBytes } from '../data/plain/text';

/** A document comes as text where JavaScript would lose something of it: a `1.0`, or the order of its keys. */
export function moduleToPlain(value: StoredValue): PlainValue {
  if (value instanceof BloomFilter) return { $bloom: filterToBytes(value) };
  const document = value as JsonDocument;
  const plain = document.toPlain();
  const text = document.toText();
  return JsonDocument.fromPlain(plain).toText() === text ? { $json: plain } : { $jsonText: toText(text) };
}

export function moduleFromPlain(tag: string, source: unknown): StoredValue {
  const content = asRecord(source, tag)[tag];
  if (tag === '$json') return JsonDocument.fromPlain(content);
  if (tag === '$jsonText') return JsonDocument.fromText(scalarToBytes(content));
  if (!Array.isArray(content)) return filterFromBytes(toBuffer(scalarToBytes(content)));
  const filter = BloomFilter.create(BLOOM_DEFAULTS);
  for (const item of content) filter.add(scalarToBytes(item));
  return filter;
}
