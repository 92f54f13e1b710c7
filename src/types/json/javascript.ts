import { Members } from './object';
import { fromText, toText } from '../../protocol/bytes';
import { isArray, isContainer, isString, MAX_DOCUMENT_DEPTH, wholeNumber, type Json } from './value';

/** JSON as JavaScript holds it. An integer that a number cannot hold exactly is a bigint. */
export type PlainJson = null | boolean | number | bigint | string | PlainJson[] | { [name: string]: PlainJson };

export function toPlain(value: Json): PlainJson {
  if (isString(value)) return toText(value);
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (!isContainer(value)) return value;
  if (isArray(value)) return value.map(toPlain);
  return Object.fromEntries(value.map((member, name) => [toText(name), toPlain(member)]));
}

/** Converts as a client's `JSON.stringify` would, but takes bigints and throws where that would lose a value. */
export function fromPlain(source: unknown, depth = 0): Json {
  const value = hasToJson(source) ? source.toJSON() : source;
  if (value === null || typeof value === 'boolean') return value;
  if (typeof value === 'string') return fromText(value);
  if (typeof value === 'number' && Number.isFinite(value)) return Number.isSafeInteger(value) ? BigInt(value) : value;
  if (typeof value === 'bigint' && wholeNumber(value) === value) return value;
  if (typeof value !== 'object') throw new TypeError(`redis-double: JSON cannot hold ${String(value)}`);
  if (depth === MAX_DOCUMENT_DEPTH)
    throw new RangeError(`redis-double: JSON nests at most ${MAX_DOCUMENT_DEPTH} levels deep`);
  if (Array.isArray(value)) return Array.from(value, (item) => fromPlain(item, depth + 1));
  const kind = Object.prototype.toString.call(value);
  if (kind !== '[object Object]') throw new TypeError(`redis-double: JSON cannot hold ${kind}`);
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Members.from(members.map(([name, member]) => [fromText(name), fromPlain(member, depth + 1)]));
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === 'object' && value !== null && 'toJSON' in value && typeof value.toJSON === 'function';
}
