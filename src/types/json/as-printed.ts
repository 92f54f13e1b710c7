// Clients write JSON almost exactly as Redis prints it. To see that takes a fraction of the time that parsing takes.
// Each function gets the place where something starts, and gives the place after it, or OTHER.
import type { Bytes } from '../../protocol/reply';
import { EXACT_DIGITS, skipDigits } from './decimal';
import { skipRecords } from './records';
import { MAX_ARGUMENT_DEPTH, MAX_ARGUMENT_VALUES } from './value';

/** The text is wrong, or is spelt in another way. */
const OTHER = -1;

const QUOTE = 0x22;
const COMMA = 0x2c;
const ZERO = 0x30;
const NINE = 0x39;
/** So many digits always fit 64 bits. */
const INTEGER_DIGITS = 18;
/** Up to this many names, a search for a repeated one is as fast as a set. */
const FEW_NAMES = 16;
/** From this length, it pays to compile the expression for records. */
const LONG_TEXT = 2 ** 14;

/** Where the first few names of each open object start. */
const nameStarts = new Int32Array(FEW_NAMES * (MAX_ARGUMENT_DEPTH + 1));

/** If true, the text is a valid argument, and printing its value gives the same text. If false, nothing is known. */
export const isAsPrinted = (text: Bytes): boolean =>
  text.length < 2 * MAX_ARGUMENT_VALUES && skipValue(text, 0, 0) === text.length;

/** Passes over what cannot open or close an object. The count bounds the stack that it takes. */
const UP_TO_BRACE = /(?:[^"{}]+|"[^"\\]*"){0,256}/y;

/** Where the object that starts at a place ends, in a text that is known to be valid. */
export function endOfObject(text: Bytes, at: number): number {
  for (let depth = 0; ; at = UP_TO_BRACE.lastIndex) {
    const code = text.charCodeAt(at++);
    if (code === 0x7b) depth++;
    else if (code === 0x7d && --depth === 0) return at;
    else if (code === QUOTE) while (text[at++] !== '"') if (text[at - 1] === '\\') at++;
    UP_TO_BRACE.lastIndex = at;
    UP_TO_BRACE.test(text);
  }
}

function skipValue(text: Bytes, at: number, depth: number): number {
  const code = text.charCodeAt(at);
  if (code === QUOTE) return skipString(text, at);
  if (code <= NINE) return skipNumber(text, code === 0x2d ? at + 1 : at, code === 0x2d);
  if (code === 0x7b) return depth < MAX_ARGUMENT_DEPTH ? skipObject(text, at, depth + 1) : OTHER;
  if (code === 0x5b) return depth < MAX_ARGUMENT_DEPTH ? skipArray(text, at, depth + 1) : OTHER;
  const word = code === 0x74 ? 'true' : code === 0x66 ? 'false' : 'null';
  return text.startsWith(word, at) ? at + word.length : OTHER;
}

function skipArray(text: Bytes, at: number, depth: number): number {
  if (text.charCodeAt(at + 1) === 0x5d) return at + 2;
  const mayHaveRecords = text.length > LONG_TEXT && text[at + 1] === '{' && depth + 2 <= MAX_ARGUMENT_DEPTH;
  do at = skipValue(text, mayHaveRecords ? skipRecords(text, at + 1) : at + 1, depth);
  while (at !== OTHER && text.charCodeAt(at) === COMMA);
  return text.charCodeAt(at) === 0x5d ? at + 1 : OTHER;
}

function skipObject(text: Bytes, at: number, depth: number): number {
  if (text.charCodeAt(at + 1) === 0x7d) return at + 2;
  const first = FEW_NAMES * depth;
  let top = first;
  let laterNames: Set<Bytes> | undefined;
  do {
    const start = at + 1;
    const end = text.charCodeAt(start) === QUOTE ? skipString(text, start) : OTHER;
    if (text.charCodeAt(end) !== 0x3a) return OTHER;
    for (let i = first; i < top; i++) if (isRepeated(text, start, end, nameStarts[i])) return OTHER;
    if (top < first + FEW_NAMES) nameStarts[top++] = start;
    else if ((laterNames ??= new Set()).size === laterNames.add(text.slice(start, end)).size) return OTHER;
    at = skipValue(text, end + 1, depth);
  } while (at !== OTHER && text.charCodeAt(at) === COMMA);
  return text.charCodeAt(at) === 0x7d ? at + 1 : OTHER;
}

function isRepeated(text: Bytes, start: number, end: number, earlier: number): boolean {
  for (let at = end - 1; at > start; at--) {
    if (text.charCodeAt(at) !== text.charCodeAt(earlier + at - start)) return false;
  }
  return true;
}

function skipString(text: Bytes, at: number): number {
  for (let code = text.charCodeAt(++at); code >= 0x20; code = text.charCodeAt(++at)) {
    if (code === QUOTE) return at + 1;
    if (code === 0x5c && !'"\\bfnrt'.includes(text[++at])) break;
  }
  return OTHER;
}

function skipNumber(text: Bytes, start: number, isNegative: boolean): number {
  const isSmall = text.charCodeAt(start) === ZERO;
  const point = isSmall ? start + 1 : skipDigits(text, start);
  if (point === start || point - start > INTEGER_DIGITS) return OTHER;
  if (text.charCodeAt(point) !== 0x2e) return isSmall && isNegative ? OTHER : point;
  const end = skipDigits(text, point + 1);
  const isPadded = end > point + 2 && text.charCodeAt(end - 1) === ZERO;
  const needsExponent = isSmall && text.startsWith('.00000', point);
  return end === point + 1 || end - start > EXACT_DIGITS || isPadded || needsExponent ? OTHER : end;
}
