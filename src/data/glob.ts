import type { Bytes } from '../protocol/reply';

const STAR = 42;
const DASH = 45;
const QUESTION = 63;
const OPEN = 91;
const BACKSLASH = 92;
const CLOSE = 93;
const CARET = 94;

/** Redis gives up on a match that would need more stars than this. */
const MAX_STARS = 1000;

/** Range ends compare as C's char, which has a sign on x86 and none on Arm. */
const CHAR_SHIFT = process.arch === 'x64' ? 24 : 0;
const asChar = (code: number): number => (code << CHAR_SHIFT) >> CHAR_SHIFT;

/** Tries the class that opens at `start` on one byte; gives the index after the class, or -1. */
function matchClass(pattern: Bytes, start: number, code: number): number {
  let at = start + 1;
  const isNegated = pattern.charCodeAt(at) === CARET;
  if (isNegated) at++;
  let found = false;
  for (; at < pattern.length; at++) {
    const first = pattern.charCodeAt(at);
    if (first === BACKSLASH && at + 1 < pattern.length) {
      if (pattern.charCodeAt(++at) === code) found = true;
    } else if (first === CLOSE) {
      at++;
      break;
    } else if (at + 2 < pattern.length && pattern.charCodeAt(at + 1) === DASH) {
      at += 2;
      const fromFirst = asChar(code) - asChar(first);
      const fromLast = asChar(code) - asChar(pattern.charCodeAt(at));
      if (fromFirst * fromLast <= 0) found = true;
    } else if (first === code) {
      found = true;
    }
  }
  return found === isNegated ? -1 : at;
}

/** Tries the one-byte token at `at`; gives the index after it, or -1. */
function matchToken(pattern: Bytes, at: number, code: number): number {
  const token = pattern.charCodeAt(at);
  if (token === QUESTION) return at + 1;
  if (token === OPEN) return matchClass(pattern, at, code);
  if (token === BACKSLASH && at + 1 < pattern.length) return pattern.charCodeAt(at + 1) === code ? at + 2 : -1;
  return token === code ? at + 1 : -1;
}

/**
 * Matches as KEYS does. Only the latest star is ever retried, so the cost is at most pattern × text.
 * As in Redis, the empty text matches only the empty pattern; callers treat a lone `*` themselves.
 */
export function globMatches(pattern: Bytes, text: Bytes): boolean {
  if (text === '') return pattern === '';
  let at = 0;
  let retryAt = -1;
  let retryIndex = 0;
  let stars = 0;
  for (let index = 0; index < text.length;) {
    if (pattern.charCodeAt(at) === STAR) {
      while (pattern.charCodeAt(at) === STAR) at++;
      if (at === pattern.length) return true;
      if (++stars > MAX_STARS) return false;
      retryAt = at;
      retryIndex = index;
    }
    at = at < pattern.length ? matchToken(pattern, at, text.charCodeAt(index)) : -1;
    if (at >= 0) index++;
    else if (retryAt < 0) return false;
    else {
      at = retryAt;
      index = ++retryIndex;
    }
  }
  while (pattern.charCodeAt(at) === STAR) at++;
  return at === pattern.length;
}

/** The filter of KEYS and the SCAN family. */
export function globFilter(pattern: Bytes): (text: Bytes) => boolean {
  return pattern === '*' ? () => true : (text) => globMatches(pattern, text);
}
