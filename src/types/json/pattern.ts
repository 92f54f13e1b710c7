import { toText } from '../../protocol/bytes';
import type { Bytes } from '../../protocol/reply';

export type Pattern = (text: Bytes) => boolean;

const ESCAPE_OR_CLASS = String.raw`\\[^]|\[\^?\]?(?:\[:\w+:]|\\[^]|[^\\\]])*]`;
const LAYOUT = /(\\[^])|\s+|#.*/g;
const SPELLINGS = new RegExp(String.raw`(${ESCAPE_OR_CLASS}|\(\?)|([*+?][*+]+)|\{[ \d,]+}`, 'g');

/** Respells what Redis takes and RE2 does not: the flags `u` and `x` at the start, `a++`, and spaces in a count. */
function forRe2(source: string): string {
  const [opening = '', flags = ''] = /^\(\?([imsuxU]+)\)/.exec(source) ?? [];
  const rest = source.slice(opening.length);
  const known = flags.replace(/[ux]/g, '');
  const body = (flags.includes('x') ? rest.replace(LAYOUT, '$1') : rest).replace(
    SPELLINGS,
    (text, kept?: string, repeats?: string) =>
      kept ?? (!repeats ? text.replaceAll(' ', '') : /[*?]/.test(repeats) ? '*' : '+'),
  );
  return known ? `(?${known})${body}` : body;
}

/**
 * The test behind a filter's `=~`. RE2 has the syntax that Redis documents, such as `(?i)`, and takes linear time
 * where a RegExp could backtrack for ever. As in Redis, a malformed expression matches nothing.
 */
export function compilePattern(source: Bytes): Pattern {
  const { RE2JS, RE2JSSyntaxException } = require('re2js') as typeof import('re2js');
  try {
    const expression = RE2JS.compile(forRe2(toText(source)));
    return (text) => expression.test(toText(text));
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return () => false;
    throw error;
  }
}
