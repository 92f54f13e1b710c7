import type { Bytes } from '../protocol/reply';
import { IS_X64 } from './processor';

const STAR = 42;
const DASH = 45;
const QUESTION = 63;
const OPEN = 91;
const BACKSLASH = 92;
const CLOSE = 93;
const CARET = 94;

/** Redis gives up on a match that would need more stars than this. */
const MAX_STARS = 1000;

/** After this much work on the tokens between two stars, a search with a dearer start and a better bound takes over. */
const RETRY_BUDGET = 4096;

/** Range ends compare as C's char, which has a sign on x86 and none on Arm. */
const CHAR_SHIFT = IS_X64 ? 24 : 0;
const asChar = (code: number): number => (code << CHAR_SHIFT) >> CHAR_SHIFT;

/** Tries the class that opens at `start` on one byte, as `matchToken` does. */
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
  return found === isNegated ? -at : at;
}

/** Tries the one-byte token at `at`; gives the index after it, negated if it does not match. */
function matchToken(pattern: Bytes, at: number, code: number): number {
  const token = pattern.charCodeAt(at);
  if (token === QUESTION) return at + 1;
  if (token === OPEN) return matchClass(pattern, at, code);
  if (token === BACKSLASH && at + 1 < pattern.length) return pattern.charCodeAt(at + 1) === code ? at + 2 : -at - 2;
  return token === code ? at + 1 : -at - 1;
}

/**
 * The first index from `from` on where the tokens that follow a star match, or -1. It tries all places at once, with
 * a bit for each token (the shift-and method). Tokens that end the pattern can only match at the end of the text.
 */
function findTokens(pattern: Bytes, start: number, text: Bytes, from: number): number {
  const tokens: number[] = [];
  let end = start;
  for (; end < pattern.length && pattern.charCodeAt(end) !== STAR; end = Math.abs(matchToken(pattern, end, 0))) {
    if (tokens.push(end) > text.length - from) return -1;
  }
  const last = tokens.length - 1;
  if (end === pattern.length) {
    const index = text.length - tokens.length;
    return tokens.every((at, i) => matchToken(pattern, at, text.charCodeAt(index + i)) > 0) ? index : -1;
  }
  const matched = new Int32Array((last >> 5) + 1);
  const masks: (Int32Array | undefined)[] = new Array(256);
  const maskFor = (code: number): Int32Array => {
    const mask = new Int32Array(matched.length);
    tokens.forEach((at, i) => (mask[i >> 5] |= Number(matchToken(pattern, at, code) > 0) << i));
    return mask;
  };
  for (let index = from; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const mask = (masks[code] ??= maskFor(code));
    for (let word = 0, carry = 1; word < matched.length; word++) {
      const bits = matched[word];
      matched[word] = ((bits << 1) | carry) & mask[word];
      carry = bits >>> 31;
    }
    if (matched[last >> 5] & (1 << last)) return index - last;
  }
  return -1;
}

/**
 * Matches as KEYS does. Only the latest star is ever retried, and the cost is at worst pattern × text / 32.
 * As in Redis, the empty text matches only the empty pattern; callers treat a lone `*` themselves.
 */
export function globMatches(pattern: Bytes, text: Bytes): boolean {
  if (text === '') return pattern === '';
  let at = 0;
  let retryAt = -1;
  let retryIndex = 0;
  let stars = 0;
  let wasted = 0;
  for (let index = 0; index < text.length;) {
    if (pattern.charCodeAt(at) === STAR) {
      while (pattern.charCodeAt(at) === STAR) at++;
      if (at === pattern.length) return true;
      if (++stars > MAX_STARS) return false;
      retryAt = at;
      retryIndex = index;
      wasted = 0;
    }
    at = at < pattern.length ? matchToken(pattern, at, text.charCodeAt(index)) : -at;
    if (at > 0) index++;
    else if (retryAt < 0) return false;
    else {
      wasted += -at - retryAt;
      retryIndex = wasted > RETRY_BUDGET ? findTokens(pattern, retryAt, text, retryIndex + 1) : retryIndex + 1;
      if (retryIndex < 0) return false;
      at = retryAt;
      index = retryIndex;
    }
  }
  while (pattern.charCodeAt(at) === STAR) at++;
  return at === pattern.length;
}

/** The filter of KEYS and the SCAN family. */
export function globFilter(pattern: Bytes): (text: Bytes) => boolean {
  return pattern === '*' ? () => true : (text) => globMatches(pattern, text);
}
