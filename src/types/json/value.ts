import { Members } from './object';
import { ReplyError, type Bytes } from '../../protocol/reply';

/**
 * A JSON value. Integers are bigints and floats are numbers, so `1` and `1.0` stay apart. Strings and member names
 * are UTF-8 bytes.
 */
export type Json = null | boolean | bigint | number | Bytes | Json[] | JsonObject;
export type JsonObject = Members<Json>;

export type JsonType = 'null' | 'boolean' | 'integer' | 'number' | 'string' | 'array' | 'object';

/** How many arrays and objects may nest in an argument. The innermost value is then at Redis's limit, level 128. */
export const MAX_ARGUMENT_DEPTH = 127;

/** How deep edits may make a document. Redis sets no limit; this one bounds every recursion over a value. */
export const MAX_DOCUMENT_DEPTH = 512;

/** Two bytes of text can take a hundred of heap, and running out of that cannot be caught. */
export const MAX_ARGUMENT_VALUES = 10_000_000;

const MAX_COPIED_MB = 128;

const { asIntN, asUintN } = BigInt;

export const isArray: (value: Json) => value is Json[] = Array.isArray;
export const isObject = (value: Json): value is JsonObject => value instanceof Members;
export const isContainer = (value: Json): value is Json[] | JsonObject => typeof value === 'object' && value !== null;
export const isString = (value: Json): value is Bytes => typeof value === 'string';
export const isBoolean = (value: Json): value is boolean => typeof value === 'boolean';
export const isNumber = (value: Json): value is bigint | number =>
  typeof value === 'bigint' || typeof value === 'number';

/** Whether arithmetic treats the value as an integer. Larger unsigned ones keep their digits until then. */
export const isInteger = (value: Json): value is bigint => typeof value === 'bigint' && asIntN(64, value) === value;

/** A whole number as it is stored: exactly if it fits 64 bits, signed or not, and otherwise as a float. */
export const wholeNumber = (value: bigint): bigint | number =>
  asIntN(64, value) === value || asUintN(64, value) === value ? value : Number(value);

export function jsonTypeOf(value: Json): JsonType {
  if (value === null) return 'null';
  if (isNumber(value)) return typeof value === 'bigint' ? 'integer' : 'number';
  if (isContainer(value)) return isArray(value) ? 'array' : 'object';
  return isString(value) ? 'string' : 'boolean';
}

export function cloneJson(value: Json): Json {
  if (!isContainer(value)) return value;
  return isArray(value) ? value.map(cloneJson) : new Members(value.shareNames(), value.members.map(cloneJson));
}

/** Deep equality, in which the order of members does not count and an integer never equals a float. */
export function equalJson(a: Json, b: Json): boolean {
  if (isArray(a)) return isArray(b) && a.length === b.length && a.every((item, index) => equalJson(item, b[index]));
  if (!isObject(a) || !isObject(b)) return a === b;
  const isShared = (name: Bytes, slot: number): boolean => {
    const other = b.get(name);
    return other !== undefined && equalJson(a.members[slot], other);
  };
  return a.size === b.size && a.names.every(isShared);
}

/** The levels of arrays and objects in a value: 0 for a scalar. */
export function depthOf(value: Json): number {
  if (!isContainer(value)) return 0;
  let deepest = 0;
  for (const child of isArray(value) ? value : value.members) deepest = Math.max(deepest, depthOf(child));
  return deepest + 1;
}

/** An estimate of the bytes that Redis would use: a word a value, plus text and container headers. */
export function sizeOf(value: Json): number {
  if (isString(value)) return 8 + value.length;
  if (!isContainer(value)) return 8;
  let size = 24;
  if (isArray(value)) for (const item of value) size += sizeOf(item);
  else value.forEach((member, name) => (size += sizeOf(name) + sizeOf(member)));
  return size;
}

/** A path with many matches multiplies a value, so a small command could otherwise use up the heap. */
export function requireFewCopies(bytes: number): void {
  if (bytes > MAX_COPIED_MB * 2 ** 20) {
    throw new ReplyError(`ERR redis-double copies at most ${MAX_COPIED_MB} MB of JSON for the matches of one path`);
  }
}

/** Applies an RFC 7396 merge patch, in place where the target is an object. The result shares nothing with the patch. */
export function mergePatch(target: Json, patch: Json): Json {
  if (!isObject(patch)) return cloneJson(patch);
  const merged: JsonObject = isObject(target) ? target : new Members();
  patch.forEach((member, name) => {
    if (member === null) merged.delete(name);
    else merged.set(name, mergePatch(merged.get(name) ?? null, member));
  });
  return merged;
}
