import type { Value } from '../../../data/value';
import type { Client } from '../../../kernel/client';
import { error } from '../../../kernel/commands/errors';
import { ReplyError, type Bytes, type Reply } from '../../../protocol/reply';
import { JsonDocument } from '../document';
import { inError } from '../errors';
import type { JsonPath, Step } from '../path';
import { isSingle, select, type Match } from '../select';
import { jsonTypeOf, requireFewCopies, sizeOf, type Json } from '../value';
import type { Arguments } from './arguments';

export type JsonHandler = (client: Client, args: Arguments) => Reply;

export const missingKey = (): ReplyError => error("could not perform this operation on a key that doesn't exist");

/** Some errors show a legacy path as it was given, and some as a JSONPath. */
export const missingPath = (shown: Bytes, or?: string): ReplyError =>
  error(`Path '${inError(shown)}' does not exist${or ? ` or ${or}` : ''}`);

export const wrongKind = (expected: string, found: Bytes): ReplyError =>
  new ReplyError(`WRONGTYPE wrong type of path value - expected ${expected} but found ${inError(found)}`);

export const unexpectedType = (expected: string, found: Json): ReplyError => wrongKind(expected, jsonTypeOf(found));

export function asDocument(value: Value | undefined): JsonDocument | undefined {
  if (value === undefined || value instanceof JsonDocument) return value;
  throw new ReplyError('Existing key has wrong Redis type');
}

export const readDocument = ({ db }: Client, key: Bytes): JsonDocument | undefined => asDocument(db.readAny(key));

const valueOf = (match: Match): Json => match.value;

export const valuesAt = (document: JsonDocument, path: JsonPath): Json[] =>
  select(document.root, path.steps).map(valueOf);

const mayRepeat = (step: Step): boolean =>
  step.kind === 'descendants' || ((step.kind === 'names' || step.kind === 'indexes') && !isSingle(step));

/** The same, for a reply that spells each value out. With `..` or a union, that can be far more than the document. */
export function valuesToShow(document: JsonDocument, path: JsonPath): Json[] {
  const values = valuesAt(document, path);
  if (values.length < 2 || !path.steps.some(mayRepeat)) return values;
  let bytes = 0;
  for (let i = 1; i < values.length; i++) requireFewCopies((bytes += sizeOf(values[i])));
  return values;
}

/** The commands that read one type differ in how they say that there is nothing to read. */
export interface Inspection<T extends Json> {
  readonly is: (value: Json) => value is T;
  readonly answer: (value: T) => Reply;
  readonly noKey?: (path: JsonPath) => Reply;
  /** For a legacy path. Without it the reply is null, also where the path is malformed. */
  readonly noMatch?: (path: JsonPath) => ReplyError;
  readonly otherType: (path: JsonPath, found: Json) => ReplyError;
}

function nullIfLegacy(path: JsonPath): null {
  if (!path.isLegacy) throw missingKey();
  return null;
}

/** A JSONPath gets an answer for each match, null for one of another type; a legacy path, for its first. */
export function inspect<T extends Json>(stored: Value | undefined, path: JsonPath, inspection: Inspection<T>): Reply {
  const { is, answer, noKey = nullIfLegacy, noMatch, otherType } = inspection;
  const document = asDocument(stored);
  if (!document) return noKey(path);
  if (!path.isLegacy) return valuesAt(document, path).map((value) => (is(value) ? answer(value) : null));
  const value = noMatch || path.isValid ? valuesAt(document, path).at(0) : undefined;
  if (value === undefined) {
    if (noMatch) throw noMatch(path);
    return null;
  }
  if (!is(value)) throw otherType(path, value);
  return answer(value);
}
