import { fromText, toText } from '../../../protocol/bytes';
import type { Bytes } from '../../../protocol/reply';

export const DEFAULT_STOP_WORDS: ReadonlySet<Bytes> = new Set(
  `a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to
  was will with`.split(/\s+/),
);

const PLAIN = 0;
const SEPARATOR = 1;
/** A byte that keeps a word from being indexed as it stands. */
const IRREGULAR = 2;
const BACKSLASH = 92;

const CLASSES = Uint8Array.from({ length: 256 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (' \t,./(){}[]:;~!@#$%^&*-=+|\'`"<>?'.includes(character)) return SEPARATOR;
  return /[a-z\d_]/.test(character) ? PLAIN : IRREGULAR;
});

export const isSeparatorAt = (text: Bytes, at: number): boolean => CLASSES[text.charCodeAt(at)] === SEPARATOR;

export const lowerAscii = (text: Bytes): Bytes => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
export const upperAscii = (text: Bytes): Bytes => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());

/** Each letter by itself, so a final sigma stays a plain one. */
export function lowerFully(bytes: Bytes): Bytes {
  if (!/[\x80-\xff]/.test(bytes)) return bytes.toLowerCase();
  const text = toText(bytes);
  return fromText(text) === bytes ? fromText(text.replaceAll('Σ', 'σ').toLowerCase()) : lowerAscii(bytes);
}

/** As words and tags are held. One that would grow, as with a Turkish `İ`, keeps all its capitals. */
export function lowerCase(bytes: Bytes): Bytes {
  const lowered = lowerFully(bytes);
  return lowered.length > bytes.length ? bytes : lowered;
}

/** For sorting. It goes further than lower case: `ß` becomes `ss`. */
export function foldCase(bytes: Bytes): Bytes {
  const lowered = lowerFully(bytes);
  const text = toText(lowered);
  if (text.length === lowered.length) return lowered;
  return fromText(text.replace(/[^\0-\x7fı]/gu, (letter) => letter.toUpperCase().toLowerCase()));
}

/** Drops each backslash that stands before punctuation or a space, as a query has them. */
export const unescape = (text: Bytes): Bytes =>
  text.includes('\\') ? text.replace(/\\([\t-\r -/:-@[-`{-~])/g, '$1') : text;

// eslint-disable-next-line no-control-regex
const DROPPED = /\\([^])|[\\\x00-\x1f\x7f]/g;

/** A backslash keeps the byte after it in the word. A line break, like any control character, just vanishes. */
const normalize = (word: Bytes): Bytes => lowerCase(word.replace(DROPPED, '$1'));

/** Visits the words of a text as they are indexed, stop words included, with where each begins. */
export function forEachWord(text: Bytes, visit: (word: Bytes, start: number) => void): void {
  const zero = text.indexOf('\0');
  const length = zero < 0 ? text.length : zero;
  for (let at = 0; at < length; at++) {
    const start = at;
    let isRegular = true;
    for (; at < length; at++) {
      const code = text.charCodeAt(at);
      const kind = CLASSES[code];
      if (kind === PLAIN) continue;
      if (kind === SEPARATOR) break;
      isRegular = false;
      if (code === BACKSLASH && at + 1 < length) at++;
    }
    if (at === start) continue;
    const word = isRegular ? text.slice(start, at) : normalize(text.slice(start, at));
    if (word !== '') visit(word, start);
  }
}

// eslint-disable-next-line no-control-regex
const NEEDS_CARE = /[\\\x00-\x08\n-\x1f\x7f-\xff]/;

/** The same words, for one that does not ask where they begin. */
export function wordsIn(text: Bytes): readonly Bytes[] {
  if (!NEEDS_CARE.test(text)) return text.toLowerCase().match(/\w+/g) ?? [];
  const words: Bytes[] = [];
  forEachWord(text, (word) => words.push(word));
  return words;
}
