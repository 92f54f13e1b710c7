import { parseLenientDouble } from '../data/float';
import { Hash } from '../types/hash/hash';
import { parseInt64 } from '../data/integer';
import { List } from '../types/list/list';
import { MemberSet } from '../types/set/set';
import { SortedSet } from '../types/sorted-set/sorted-set';
import type { Bytes } from '../protocol/reply';
import { damaged } from './codes';
import { LIST_NODE, type EncodingLimits } from './format';
import type { Input } from './input';
import { readListpack } from './listpack';

/** The latest time at which a hash field can expire. */
const MAX_FIELD_EXPIRY = 2 ** 48 - 1;

/** A score as text has a one-byte length; these lengths stand for the scores that have no digits. */
const SPECIAL_SCORES: Record<number, number | undefined> = { 253: NaN, 254: Infinity, 255: -Infinity };

const repeated = (): Error => damaged('an element appears twice');

function countGroups(elements: Bytes[], size: number): number {
  if (elements.length % size !== 0) throw damaged('an element lacks its value');
  return elements.length / size;
}

/** A count, then that many groups of strings. */
export function readStrings(input: Input, groupSize = 1): Bytes[] {
  const strings: Bytes[] = [];
  input.repeat(() => {
    for (let i = 0; i < groupSize; i++) strings.push(input.string());
  });
  return strings;
}

export function readListNode(input: Input): Bytes[] {
  const kind = input.length();
  if (kind === LIST_NODE.element) return [input.string()];
  if (kind === LIST_NODE.listpack) return readListpack(input.blob());
  throw damaged('a list is malformed');
}

export function readList(input: Input, readNode: (input: Input) => Bytes[], limits: EncodingLimits): List {
  const list = new List();
  input.repeat(() => readNode(input).forEach((element) => list.push('right', element, limits)));
  return list;
}

export function setOf(members: Bytes[], limits: EncodingLimits, encoding: MemberSet['encoding'] = 'intset'): MemberSet {
  const set = new MemberSet();
  set.encoding = encoding;
  for (const member of members) if (!set.add(member, limits)) throw repeated();
  return set;
}

function addScored(set: SortedSet, member: Bytes, score: number | undefined, limits: EncodingLimits): void {
  if (score === undefined || Number.isNaN(score)) throw damaged('a score is not a number');
  if (!set.set(member, score, limits)) throw repeated();
}

export function readTextScore(input: Input): number | undefined {
  const length = input.byte();
  return SPECIAL_SCORES[length] ?? parseLenientDouble(input.rawText(length));
}

export function readSortedSet(
  input: Input,
  readScore: (input: Input) => number | undefined,
  limits: EncodingLimits,
): SortedSet {
  const set = new SortedSet();
  const size = input.length();
  set.expectSize(size, limits);
  for (let i = 0; i < size; i++) addScored(set, input.string(), readScore(input), limits);
  return set;
}

/** From `[member, score…]`. */
export function sortedSetOf(elements: Bytes[], limits: EncodingLimits): SortedSet {
  const set = new SortedSet();
  set.expectSize(countGroups(elements, 2), limits);
  for (let i = 0; i < elements.length; i += 2) addScored(set, elements[i], parseLenientDouble(elements[i + 1]), limits);
  return set;
}

/** From `[field, value…]`, or from larger groups that start so. */
export function hashOf(elements: Bytes[], limits: EncodingLimits, groupSize = 2): Hash {
  const hash = new Hash();
  countGroups(elements, groupSize);
  for (let i = 0; i < elements.length; i += groupSize) {
    if (!hash.set(elements[i], elements[i + 1], limits)) throw repeated();
  }
  return hash;
}

/** From `[field, value, expiry…]`, where 0 is no expiry. */
export function expiringHashOf(elements: Bytes[], limits: EncodingLimits): Hash {
  const hash = hashOf(elements, limits, 3);
  // Backward, since a field goes ahead of those that expire with it.
  for (let i = elements.length - 3; i >= 0; i -= 3) {
    const at = parseInt64(elements[i + 2]);
    if (at === undefined || at < 0 || at > MAX_FIELD_EXPIRY) throw damaged("a field's expiry is out of range");
    if (at !== 0) hash.setExpiry(elements[i], at);
  }
  return hash;
}

/** The earliest expiry comes first, and each field's is counted from the millisecond before it. */
export function readExpiringFields(input: Input): Bytes[] {
  const base = Number(input.signed(8)) - 1;
  const elements: Bytes[] = [];
  input.repeat(() => {
    const offset = input.length();
    elements.push(input.string(), input.string(), `${offset && base + offset}`);
  });
  return elements;
}
