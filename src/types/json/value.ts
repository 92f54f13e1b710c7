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

/** In a comparison, an integer past 63 bits is a float. */
export const asCompared = (value: Json): Json =>
  typeof value === 'bigint' && !isInteger(value) ? Number(value) : value;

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

/** Redis doubles a container's room as it fills, from four. */
const roomFor = (count: number): number => (count <= 4 ? 4 : 2 ** (32 - Math.clz32(count - 1)));

/** What a value takes beside the word that refers to it. */
function extraSizeOf(value: Json): number {
  if (typeof value === 'string') return value.length;
  if (typeof value === 'number') return 16;
  if (typeof value === 'bigint') return value >= -128 && value < 384 ? 0 : asIntN(24, value) === value ? 4 : 16;
  if (!isContainer(value)) return 0;
  const children = isArray(value) ? value : value.members;
  if (children.length === 0) return 0;
  let size = 16 + (isArray(value) ? 8 : 24) * roomFor(children.length);
  for (let i = 0; i < children.length; i++) size += extraSizeOf(children[i]);
  if (!isArray(value)) for (const name of value.names) size += name.length;
  return size;
}

/** The bytes that Redis counts for a value that it has just parsed. */
export const sizeOf = (value: Json): number => 8 + extraSizeOf(value);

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
