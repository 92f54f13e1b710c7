import { ReplyError, type Bytes } from '../../../protocol/reply';
import { distanceBetween } from '../../../types/geo/distance';
import { decodePosition, type Position } from '../../../types/geo/geohash';
import { fail } from '../arguments';
import { plain, Selection, toBytes, toNumber, type Value } from '../results/values';
import { parsePosition } from '../store/places';
import { lowerAscii, upperAscii } from '../text/words';
import { dayOfYear, formatTime, parseTime } from './time';

/** What an expression sees of one result. */
export interface Scope {
  readonly values: (Value | undefined)[];
  readonly matchedTerms?: Bytes[];
  /** An error that lets the expression go on. It fails the command only if it comes before the first result. */
  complaint?: Bytes;
}

type Run = (args: Value[], scope: Scope) => Value;

export interface Builtin {
  readonly least: number;
  readonly most: number;
  readonly run: Run;
}

const { floor, max, min, round, trunc } = Math;

const MAX_MATCHED_TERMS = 100;
const MAX_PIECES = 1024;

const takes = (least: number, most: number, run: Run): Builtin => ({ least, most, run });

/** Redis's error gives a number for the type, and quotes its own check. */
function refuseType(name: string, args: Value[], at: number, check: string): never {
  const type =
    typeof args[at] === 'number'
      ? 1
      : typeof args[at] === 'string'
        ? 3
        : args[at] === null
          ? 4
          : args[at] instanceof Selection
            ? 9
            : 6;
  return fail(`Invalid type (${type}) for argument ${at} in function '${name}'. VALIDATE_ARG__${check} was false.`);
}

function textAt(name: string, args: Value[], at: number, check = 'STRING(v, 0)'): Bytes {
  const value = args[at];
  return typeof value === 'string' ? value : refuseType(name, args, at, check);
}

const ofNumber = (operate: (value: number) => number): Builtin =>
  takes(1, 1, ([value]) => operate(toNumber(value) ?? NaN));

const ofText = (operate: (text: Bytes) => Bytes): Builtin =>
  takes(1, 1, ([value]) => {
    const text = plain(value);
    return typeof text === 'string' ? operate(text) : null;
  });

const ofTwoTexts = (name: string, operate: (a: Bytes, b: Bytes) => Value): Builtin =>
  takes(2, 2, (args) => operate(textAt(name, args, 0), textAt(name, args, 1)));

const ofTime = (operate: (date: Date, seconds: number) => number): Builtin =>
  takes(1, 1, ([value]) => {
    const seconds = toNumber(value) ?? -1;
    return seconds < 0 ? null : operate(new Date(1000 * floor(seconds || 0)), seconds);
  });

/** In seconds. Redis takes every fourth year for a leap year here, which shows for a time that is in milliseconds. */
function startOfDay(date: Date): number {
  const year = date.getUTCFullYear();
  return 86_400 * (365 * (year - 1970) + floor((year - 1969) / 4) + dayOfYear(date));
}

function substring(args: Value[]): Bytes {
  const text = plain(args[0]);
  const [offset, length] = [1, 2].map((at) => {
    const value = args[at];
    return typeof value === 'number' ? trunc(value) : refuseType('substr', args, at, 'TYPE(v, RSValue_Number)');
  });
  if (typeof text !== 'string') return fail('Invalid type for substr. Expected string');
  const start = max(0, min(offset < 0 ? text.length + offset : offset, text.length));
  return text.slice(start, length < 0 ? max(0, text.length + length) : start + length);
}

function format(args: Value[]): Bytes {
  let next = 1;
  return textAt('format', args, 0).replace(/%([^]?)/g, (_, letter: string) => {
    if (letter === '%') return '%';
    if (letter === '') fail('Bad format string!');
    if (next === args.length) fail('Not enough arguments for format');
    if (letter !== 's') fail('Unknown format specifier passed');
    const value = args[next++];
    return value === null ? '(null)' : toBytes(value);
  });
}

function split(args: Value[]): Value {
  const [text, separators = ',', padding = ' '] = args.map((_, at) => textAt('split', args, at));
  const pieces: Bytes[] = [];
  for (let start = 0, at = 0; at <= text.length && pieces.length < MAX_PIECES; at++) {
    if (at < text.length && !separators.includes(text[at])) continue;
    let end = at;
    while (start < end && padding.includes(text[start])) start++;
    while (start < end && padding.includes(text[end - 1])) end--;
    if (start < end) pieces.push(text.slice(start, end));
    start = at + 1;
  }
  return pieces;
}

function countOccurrences(text: Bytes, part: Bytes): number {
  if (part === '') return text.length + 1;
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) count++;
  return count;
}

function positionIn(text: Bytes, scope: Scope): Position | undefined {
  try {
    return parsePosition(text);
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
    scope.complaint ??= error.message;
    return undefined;
  }
}

/** Each of the two places is a text, a SORTABLE field's geohash, or two numbers. */
function geoDistance(args: Value[], scope: Scope): number {
  const one = (value: Value): Position | undefined =>
    typeof value === 'string'
      ? positionIn(value, scope)
      : typeof value === 'number'
        ? decodePosition(value)
        : undefined;
  const two = (at: number): Position | undefined => {
    const [longitude, latitude] = [toNumber(args[at]), toNumber(args[at + 1])];
    return longitude === undefined || latitude === undefined ? undefined : { longitude, latitude };
  };
  const first = plain(args[0]);
  const startsWithTwo = args.length === 4 || (args.length === 3 && typeof first === 'number' && Math.abs(first) <= 180);
  const from = startsWithTwo ? two(0) : one(args[0]);
  const at = startsWithTwo ? 2 : 1;
  const to = args.length - at === 2 ? two(at) : one(args[at]);
  return from && to ? round(100 * distanceBetween(from, to)) / 100 : NaN;
}

function timeAsText(args: Value[]): Value {
  const pattern = args.length > 1 ? textAt('time', args, 1, 'TYPE(v, RSValue_String)') : '%FT%TZ';
  const seconds = toNumber(args[0]);
  return (seconds !== undefined && formatTime(trunc(seconds || 0), pattern)) || null;
}

function matchedTerms([limit]: Value[], scope: Scope): Value {
  const count = min(trunc(toNumber(limit) ?? 0), MAX_MATCHED_TERMS);
  return scope.matchedTerms?.length ? scope.matchedTerms.slice(0, count > 0 ? count : MAX_MATCHED_TERMS) : null;
}

export const FUNCTIONS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries({
    abs: ofNumber(Math.abs),
    ceil: ofNumber(Math.ceil),
    exp: ofNumber(Math.exp),
    floor: ofNumber(floor),
    log: ofNumber(Math.log),
    log2: ofNumber(Math.log2),
    sqrt: ofNumber(Math.sqrt),

    contains: ofTwoTexts('contains', countOccurrences),
    format: takes(1, 65535, format),
    lower: ofText(lowerAscii),
    split: takes(1, 3, split),
    startswith: ofTwoTexts('startswith', (text, start) => +text.startsWith(start)),
    strlen: takes(1, 1, (args) => textAt('strlen', args, 0).length),
    substr: takes(3, 3, substring),
    upper: ofText(upperAscii),

    day: ofTime(startOfDay),
    dayofmonth: ofTime((date) => date.getUTCDate()),
    dayofweek: ofTime((date) => date.getUTCDay()),
    dayofyear: ofTime(dayOfYear),
    hour: ofTime((date) => startOfDay(date) + 3600 * date.getUTCHours()),
    minute: ofTime((_, seconds) => 60 * floor(seconds / 60)),
    month: ofTime((date) => startOfDay(date) - 86_400 * (date.getUTCDate() - 1)),
    monthofyear: ofTime((date) => date.getUTCMonth()),
    parsetime: ofTwoTexts('parsetime', parseTime),
    timefmt: takes(1, 2, timeAsText),
    year: ofTime((date) => date.getUTCFullYear()),

    exists: takes(1, 1, () => 1),
    geodistance: takes(2, 4, geoDistance),
    matched_terms: takes(0, 1, matchedTerms),
    to_number: takes(
      1,
      1,
      ([value]) =>
        toNumber(value) ??
        fail(`to_number: cannot convert string '${typeof plain(value) === 'string' ? toBytes(value) : '(null)'}'`),
    ),
    to_str: takes(1, 1, ([value]) => toBytes(value)),
  }),
);
