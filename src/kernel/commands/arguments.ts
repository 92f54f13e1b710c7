import { cString } from '../../data/c-string';
import { parseDouble } from '../../data/float';
import { INT32_MAX, INT64_MAX, parseInt64, type Int64 } from '../../data/integer';
import { parseLongDouble } from '../../data/long-double';
import type { Bytes } from '../../protocol/reply';
import type { Client } from '../client';
import { error, syntaxError } from './errors';
import { declareOptions, keyword, value } from './options';

const NOT_AN_INTEGER = 'value is not an integer or out of range';

export { cString, keyword };

export function int64(arg: Bytes, message = NOT_AN_INTEGER): Int64 {
  const value = parseInt64(arg);
  if (value === undefined) throw error(message);
  return value;
}

/** A 64-bit integer as a number, for an index or a count, where its exact value past 2^53 cannot matter. */
export const integer = (arg: Bytes, message?: string): number => Number(int64(arg, message));

/** With a message, that one answers both a malformed value and one out of range. */
export function integerBetween(arg: Bytes, min: Int64, max: Int64, message?: string): number {
  const value = int64(arg, message);
  if (value < min || value > max) throw error(message ?? `value is out of range, value must between ${min} and ${max}`);
  return Number(value);
}

export const int32 = (arg: Bytes, message?: string): number => integerBetween(arg, -INT32_MAX - 1, INT32_MAX, message);

export const nonNegative = (arg: Bytes, message = 'value is out of range, must be positive'): number =>
  integerBetween(arg, 0, INT64_MAX, message);

export const positive = (arg: Bytes, message?: string): number => integerBetween(arg, 1, INT64_MAX, message);

/** A count whose sign picks a direction, so the one integer with no opposite is refused. */
export const negatable = (arg: Bytes): number => integerBetween(arg, -INT64_MAX, INT64_MAX);

let takesHexadecimal = true;

/** Runs an action as a version does whose floats are decimal only. */
export function withDecimalFloats<T>(action: () => T): T {
  takesHexadecimal = false;
  try {
    return action();
  } finally {
    takesHexadecimal = true;
  }
}

export function float(arg: Bytes, message = 'value is not a valid float'): number {
  const value = takesHexadecimal || !/x/i.test(arg) ? parseDouble(arg) : undefined;
  if (value === undefined) throw error(message);
  return value;
}

/** A blocking command's timeout in seconds, as milliseconds; 0 is for ever. */
export function timeoutInSeconds(arg: Bytes, now: number): number {
  const seconds = parseDouble(arg) ?? (parseLongDouble(arg) && (Number(arg) || Number.MIN_VALUE));
  if (seconds === undefined) throw error('timeout is not a float or out of range');
  // Rounded first, since 0.007 × 1000 is a little over 7 in doubles.
  return checkTimeout(Math.ceil(Number((seconds * 1000).toPrecision(15))), now);
}

export function timeoutInMilliseconds(arg: Bytes, now: number): number {
  return checkTimeout(int64(arg, 'timeout is not an integer or out of range'), now);
}

function checkTimeout(milliseconds: Int64, now: number): number {
  if (milliseconds < 0) throw error('timeout is negative');
  if (milliseconds > INT64_MAX - BigInt(now)) throw error('timeout is out of range');
  return Number(milliseconds);
}

/** The slice `[start, end)` that Redis's inclusive indexes name, counting from the end where negative; may be empty. */
export function indexRange(first: number, last: number, length: number): [start: number, end: number] {
  const start = first < 0 ? Math.max(first + length, 0) : first;
  const end = Math.min(last < 0 ? last + length + 1 : last + 1, length);
  return start < end ? [start, end] : [0, 0];
}

/** One of some lower-case words, in any case; else a syntax error. */
export function oneOf<const Word extends string>(arg: Bytes, ...words: Word[]): Word {
  const word = keyword(arg) as Word;
  if (!words.includes(word)) throw syntaxError();
  return word;
}

export interface MultiPop<End> {
  readonly keys: Bytes[];
  readonly end: End;
  readonly count: number;
}

const POP_OPTIONS = declareOptions({
  count: value((arg) => positive(arg, 'count should be greater than 0'), { once: true }),
});

/** `numkeys key… END [COUNT count]` from an index on, as LMPOP and ZMPOP take. */
export function multiPop<const End extends string>(
  client: Client,
  args: Bytes[],
  index: number,
  ...ends: End[]
): MultiPop<End> {
  const endIndex = index + 1 + positive(args[index], 'numkeys should be greater than 0');
  if (endIndex >= args.length) throw syntaxError();
  const end = oneOf(args[endIndex], ...ends);
  const { count = 1 } = POP_OPTIONS.parse(client, args, endIndex + 1);
  return { keys: args.slice(index + 1, endIndex), end, count };
}
