import { cString } from '../../../data/c-string';
import { INT64_MAX, parseInt64 } from '../../../data/integer';
import { wrongArity } from '../../../kernel/commands/errors';
import { indexOfWord, isWord } from '../../../kernel/commands/module-commands';
import type { Bytes } from '../../../protocol/reply';
import { findAggregation, type Aggregation } from '../aggregations';
import { failure } from '../errors';
import type { Grouping, Query } from '../query';
import type { Time } from '../time';
import { doubleOr, integerOr, wordsAfter } from './series-options';

// Irregular: each option is searched for in all the arguments, and unknown words are ignored.

const MAX_FILTER_TIMES = 128;

const POSITIONS = new Map<string, Grouping['position']>([
  ['start', 'start'],
  ['-', 'start'],
  ['mid', 'mid'],
  ['~', 'mid'],
  ['end', 'end'],
  ['+', 'end'],
]);

export function parseTime(arg: Bytes): Time | undefined {
  const time = parseInt64(arg);
  return time !== undefined && time >= 0 ? time : undefined;
}

function readBound(arg: Bytes, symbol: '-' | '+'): Time {
  const time = parseTime(arg);
  if (time !== undefined) return time;
  if (cString(arg) !== symbol) throw failure(`wrong ${symbol === '-' ? 'from' : 'to'}Timestamp`);
  return symbol === '-' ? 0 : INT64_MAX;
}

/** COUNT is also the name of an aggregation and of a reducer. */
function readLimit(args: Bytes[]): number {
  let at = indexOfWord(args, 'count');
  if (at < 0) return Infinity;
  for (const option of ['aggregation', 'reduce']) {
    if (at > 0 && at === indexOfWord(args, option) + 1) at = indexOfWord(args, 'count', at + 1);
  }
  if (at < 0) return Infinity;
  if (at === args.length - 1) throw failure('COUNT argument is missing');
  const limit = integerOr(args[at + 1], 'COUNT');
  if (limit <= 0) throw failure('Invalid COUNT value');
  return Number(limit);
}

/** From the two words after AGGREGATION. */
export function readAggregation(name: Bytes, span?: Bytes): { aggregation: Aggregation; duration: Time } {
  const duration = integerOr(span, 'AGGREGATION');
  const aggregation = findAggregation(name);
  if (!aggregation) throw failure('Unknown aggregation type');
  if (duration <= 0) throw failure('bucketDuration must be greater than zero');
  return { aggregation, duration };
}

function wordAfter(args: Bytes[], at: number): Bytes {
  if (at === args.length - 1) throw wrongArity(args[0].toLowerCase());
  return args[at + 1];
}

function readGrouping(args: Bytes[], start: number): Grouping | undefined {
  const at = indexOfWord(args, 'aggregation');
  if (at < 0) return void readAlignment(args, start, false);
  const { aggregation, duration } = readAggregation(args[at + 1], args[at + 2]);
  const emptyAt = indexOfWord(args, 'empty');
  const positionAt = indexOfWord(args, 'buckettimestamp');
  if (emptyAt >= 0 && emptyAt !== at + 3 && emptyAt !== at + 5) {
    throw failure('EMPTY flag should be the 3rd or 5th flag after AGGREGATION flag');
  }
  if (positionAt >= 0 && positionAt !== at + 3 && positionAt !== at + 4) {
    throw failure('BUCKETTIMESTAMP flag should be the 3rd or 4th flag after AGGREGATION flag');
  }
  const position = positionAt < 0 ? 'start' : POSITIONS.get(wordAfter(args, positionAt).toLowerCase());
  if (!position) throw failure('unknown BUCKETTIMESTAMP parameter');
  const alignment = readAlignment(args, start, true);
  return { aggregation, duration, keepsEmpty: emptyAt >= 0, position, alignment, emptyCount: 0 };
}

function readAlignment(args: Bytes[], start: number, isGrouped: boolean): Time {
  const at = indexOfWord(args, 'align');
  if (at < 0) return 0;
  const word = wordAfter(args, at);
  const end = isWord(word, 'start') || word === '-' ? 'start' : isWord(word, 'end') || word === '+' ? 'end' : undefined;
  const alignment = parseTime(end === 'start' ? args[start] : end === 'end' ? args[start + 1] : word);
  if (!end && alignment === undefined) throw failure('unknown ALIGN parameter');
  if (!isGrouped) throw failure('ALIGN parameter can only be used with AGGREGATION');
  if (alignment === undefined) throw failure(`${end} alignment can only be used with explicit ${end} timestamp`);
  return alignment;
}

function readValues(words: Bytes[]): Query['values'] {
  if (words.length < 2) throw failure('FILTER_BY_VALUE one or more arguments are missing');
  return [doubleOr(words[0], 'MIN'), doubleOr(words[1], 'MAX')];
}

/** The list ends at the first word that is not a timestamp. */
function readTimes(words: Bytes[]): Time[] {
  const times = [...words.slice(0, MAX_FILTER_TIMES).map(parseTime), undefined];
  const given = times.slice(0, times.indexOf(undefined)) as Time[];
  if (given.length === 0) throw failure('FILTER_BY_TS one or more arguments are missing');
  return [...new Set(given)].sort((a, b) => (a < b ? -1 : 1));
}

/** The two bounds are at `start`. */
export function readQuery(args: Bytes[], start: number, isReversed: boolean): Query {
  const values = wordsAfter(args, 'filter_by_value');
  const times = wordsAfter(args, 'filter_by_ts');
  // The faults are reported in this order.
  return {
    from: readBound(args[start], '-'),
    to: readBound(args[start + 1], '+'),
    isReversed,
    limit: readLimit(args),
    grouping: readGrouping(args, start),
    values: values && readValues(values),
    times: times && readTimes(times),
  };
}
