// C's strftime and strptime, in its default locale and in UTC.
import type { Bytes } from '../../../protocol/reply';

const { floor } = Math;

const DAY = 86_400_000;
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const MONTHS = 'January February March April May June July August September October November December'.split(' ');

const SHORTHANDS: Partial<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  h: '%b',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
};

const DIRECTIVE = /%([-_0^]?)[EO]?([^])/g;

const spelledOut = (pattern: Bytes): Bytes =>
  pattern.replace(DIRECTIVE, (all, _, letter: string) => SHORTHANDS[letter] ?? all);

/** From 0. */
export const dayOfYear = (date: Date): number =>
  floor((+date - new Date(0).setUTCFullYear(date.getUTCFullYear())) / DAY);

const daysSinceMonday = (date: Date): number => (date.getUTCDay() + 6) % 7;

/** A week of ISO 8601 is in the year of its Thursday. */
const thursdayOf = (date: Date): Date => new Date(+date + (3 - daysSinceMonday(date)) * DAY);

type Part = string | readonly [value: number, width: number, padding?: string];

const PARTS: Partial<Record<string, (date: Date) => Part>> = {
  a: (date) => WEEKDAYS[date.getUTCDay()].slice(0, 3),
  A: (date) => WEEKDAYS[date.getUTCDay()],
  b: (date) => MONTHS[date.getUTCMonth()].slice(0, 3),
  B: (date) => MONTHS[date.getUTCMonth()],
  C: (date) => [floor(date.getUTCFullYear() / 100), 2],
  d: (date) => [date.getUTCDate(), 2],
  e: (date) => [date.getUTCDate(), 2, ' '],
  g: (date) => [thursdayOf(date).getUTCFullYear() % 100, 2],
  G: (date) => [thursdayOf(date).getUTCFullYear(), 1],
  H: (date) => [date.getUTCHours(), 2],
  I: (date) => [date.getUTCHours() % 12 || 12, 2],
  j: (date) => [dayOfYear(date) + 1, 3],
  k: (date) => [date.getUTCHours(), 2, ' '],
  l: (date) => [date.getUTCHours() % 12 || 12, 2, ' '],
  m: (date) => [date.getUTCMonth() + 1, 2],
  M: (date) => [date.getUTCMinutes(), 2],
  n: () => '\n',
  p: (date) => (date.getUTCHours() < 12 ? 'AM' : 'PM'),
  P: (date) => (date.getUTCHours() < 12 ? 'am' : 'pm'),
  s: (date) => [+date / 1000, 1],
  S: (date) => [date.getUTCSeconds(), 2],
  t: () => '\t',
  u: (date) => [daysSinceMonday(date) + 1, 1],
  U: (date) => [floor((dayOfYear(date) + 7 - date.getUTCDay()) / 7), 2],
  V: (date) => [floor(dayOfYear(thursdayOf(date)) / 7) + 1, 2],
  w: (date) => [date.getUTCDay(), 1],
  W: (date) => [floor((dayOfYear(date) + 7 - daysSinceMonday(date)) / 7), 2],
  y: (date) => [date.getUTCFullYear() % 100, 2],
  Y: (date) => [date.getUTCFullYear(), 1],
  z: () => '+0000',
  Z: () => 'GMT',
  '%': () => '%',
};

const PADDINGS: Partial<Record<string, string>> = { '-': '', _: ' ', 0: '0' };

/** Empty for a time that no date can hold. */
export function formatTime(seconds: number, pattern: Bytes): Bytes {
  const date = new Date(1000 * seconds);
  if (Number.isNaN(+date)) return '';
  return spelledOut(pattern).replace(DIRECTIVE, (all, flag: string, letter: string) => {
    const part = PARTS[letter]?.(date) ?? all;
    if (typeof part === 'string') return flag === '^' ? part.toUpperCase() : part;
    return `${part[0]}`.padStart(part[1], PADDINGS[flag] ?? part[2] ?? '0');
  });
}

const namesPattern = (names: string[]): RegExp =>
  new RegExp([...names, ...names.map((name) => name.slice(0, 3))].join('|'), 'iy');

/** For each directive that reads a number: the part that it gives, and its range. */
const NUMBERS: Partial<Record<string, readonly [part: string, min: number, max: number]>> = {
  d: ['d', 1, 31],
  e: ['d', 1, 31],
  H: ['H', 0, 23],
  k: ['H', 0, 23],
  I: ['I', 1, 12],
  l: ['I', 1, 12],
  j: ['j', 1, 366],
  m: ['m', 1, 12],
  M: ['M', 0, 59],
  s: ['s', 0, 1e15],
  S: ['S', 0, 61],
  u: ['', 1, 7],
  w: ['', 0, 6],
  y: ['y', 0, 99],
  Y: ['Y', 0, 9999],
};

// A zone is read and has no effect, as in Redis.
const WORDS: Partial<Record<string, RegExp>> = {
  a: namesPattern(WEEKDAYS),
  b: namesPattern(MONTHS),
  n: /\s*/y,
  p: /[ap]m/iy,
  t: /\s*/y,
  z: /\s*(Z|[-+]\d\d(:?\d\d)?)/y,
  '%': /%/y,
};

/** Null if the text does not begin as the pattern says. */
export function parseTime(text: Bytes, pattern: Bytes): number | null {
  const parts: Partial<Record<string, number>> = {};
  let at = 0;
  const read = (expected: RegExp): string | undefined => {
    expected.lastIndex = at;
    const found = expected.exec(text)?.[0];
    at += found?.length ?? 0;
    return found;
  };
  for (const [literal, letter] of spelledOut(pattern).matchAll(/%[-_0^]?[EO]?([^])|[^]/g)) {
    if (letter === undefined) {
      if (/\s/.test(literal)) read(/\s*/y);
      else if (text[at++] !== literal) return null;
    } else if (NUMBERS[letter]) {
      const [part, min, max] = NUMBERS[letter];
      const value = Number(read(new RegExp(` *\\d{1,${`${max}`.length}}`, 'y')));
      if (!(value >= min && value <= max)) return null;
      parts[part] = value;
    } else if (letter === 'Z') {
      read(/\s*\S*/y);
    } else {
      const kind = letter.toLowerCase();
      const word = WORDS[kind] && read(WORDS[kind])?.toLowerCase();
      if (word === undefined) return null;
      if (kind === 'b') parts.m = MONTHS.findIndex((name) => name.toLowerCase().startsWith(word)) + 1;
      if (kind === 'p') parts.p = word === 'pm' ? 12 : 0;
    }
  }
  const { y, I, p = 0, j, m = 1, M = 0, S = 0 } = parts;
  const year = parts.Y ?? (y === undefined ? 1900 : y + (y < 69 ? 2000 : 1900));
  const hour = I === undefined ? (parts.H ?? 0) : (I % 12) + p;
  return parts.s ?? new Date(0).setUTCFullYear(year, m - 1, parts.d ?? j ?? 0) / 1000 + 3600 * hour + 60 * M + S;
}
