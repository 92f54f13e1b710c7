import type { Bytes } from '../../../protocol/reply';
import type { Hash } from '../../../types/hash/hash';
import type { JsonDocument } from '../../../types/json/document';
import { printJson } from '../../../types/json/print';
import { isArray, isContainer, type Json } from '../../../types/json/value';
import { parseNumber } from '../arguments';
import { Selection, type Value } from '../results/values';
import type { Definition } from '../schema/definition';
import type { Doc } from './doc';
import { selector } from './json';

/** Gives a value of a document, or undefined if it has none. */
export type Reader = (doc: Pick<Doc, 'source' | 'key'>) => Value | undefined;

function fromJson(value: Json): Value {
  if (isContainer(value)) return printJson(value);
  return typeof value === 'string' || value === null ? value : Number(value);
}

function jsonReader(path: Bytes, givesAll: boolean): Reader {
  const select = selector(path);
  return ({ source }) => {
    const selected = select(source as JsonDocument);
    if (selected.length === 0) return undefined;
    const [first] = selected;
    if (!givesAll) return fromJson(first);
    const leading = isArray(first) ? first[0] : first;
    return leading === undefined ? undefined : new Selection(fromJson(leading), selected);
  };
}

/** Reads an attribute by its name, or else a path. With `givesAll`, a JSONPath gives all that it selects. */
export function fieldReader(definition: Pick<Definition, 'keyType' | 'fields'>, name: Bytes, givesAll = false): Reader {
  const field = definition.fields.find((known) => known.name === name);
  const path = field?.path ?? name;
  if (path === '__key') return ({ key }) => key;
  if (definition.keyType === 'JSON') return jsonReader(path, givesAll);
  if (field?.type !== 'NUMERIC') return ({ source }) => (source as Hash).fields.get(path);
  return ({ source }) => {
    const value = (source as Hash).fields.get(path);
    return value === undefined ? undefined : parseNumber(value);
  };
}
