import { parseLenientDouble } from '../../data/float';
import type { Config } from '../../kernel/config/definitions';
import type { NativeForm } from '../../kernel/value-types';
import { formatDouble } from '../../protocol/double';
import type { Bytes } from '../../protocol/reply';
import { damaged } from '../../rdb/codes';
import { countGroups, repeatedElement } from '../../rdb/collections';
import { FIRST_VERSION_WITH, TYPE, type Begin } from '../../rdb/format';
import type { Input } from '../../rdb/input';
import { packListpack, readListpack } from '../../rdb/listpack';
import type { Output } from '../../rdb/output';
import { packZiplist, readZiplist } from '../../rdb/ziplist';
import { SortedSet } from './sorted-set';

/** A score as text has a one-byte length; these lengths stand for the scores that have no digits. */
const SPECIAL_SCORES: Record<number, number | undefined> = { 253: NaN, 254: Infinity, 255: -Infinity };

function addScored(set: SortedSet, member: Bytes, score: number | undefined, limits: Config): void {
  if (score === undefined || Number.isNaN(score)) throw damaged('a score is not a number');
  if (!set.set(member, score, limits)) throw repeatedElement();
}

function readTextScore(input: Input): number | undefined {
  const length = input.byte();
  return SPECIAL_SCORES[length] ?? parseLenientDouble(input.rawText(length));
}

function readSortedSet(input: Input, readScore: (input: Input) => number | undefined, limits: Config): SortedSet {
  const set = new SortedSet();
  const size = input.length();
  set.expectSize(size, limits);
  for (let i = 0; i < size; i++) addScored(set, input.string(), readScore(input), limits);
  return set;
}

/** From `[member, score…]`. */
function sortedSetOf(elements: Bytes[], limits: Config): SortedSet {
  const set = new SortedSet();
  set.expectSize(countGroups(elements, 2), limits);
  for (let i = 0; i < elements.length; i += 2) addScored(set, elements[i], parseLenientDouble(elements[i + 1]), limits);
  return set;
}

function writeSortedSet(output: Output, set: SortedSet, begin: Begin, rdbVersion: number): void {
  if (set.encoding === 'listpack') {
    const elements: Bytes[] = [];
    set.forEach((member, score) => elements.push(member, formatDouble(score)));
    const hasListpacks = rdbVersion >= FIRST_VERSION_WITH.listpacks;
    begin(hasListpacks ? TYPE.sortedSetListpack : TYPE.sortedSetZiplist);
    return output.blob((hasListpacks ? packListpack : packZiplist)(elements));
  }
  begin(TYPE.sortedSet);
  output.number(set.size);
  const write = (member: Bytes, score: number): void => {
    output.string(member);
    output.double(score);
  };
  set.visitRange(0, set.size, write, true);
}

export const sortedSetRdb: NativeForm<SortedSet> = {
  layouts: {
    [TYPE.sortedSetOfText]: (input, limits) => readSortedSet(input, readTextScore, limits),
    [TYPE.sortedSet]: (input, limits) => readSortedSet(input, () => input.double(), limits),
    [TYPE.sortedSetZiplist]: (input, limits) => sortedSetOf(readZiplist(input.blob()), limits),
    [TYPE.sortedSetListpack]: (input, limits) => sortedSetOf(readListpack(input.blob()), limits),
  },
  write: writeSortedSet,
};
