import { toText } from '../../protocol/bytes';
import type { Bytes } from '../../protocol/reply';

export type Pattern = (text: Bytes) => boolean;

/**
 * The test behind a filter's `=~`. RE2 has the syntax that Redis documents, such as `(?i)`, and takes linear time
 * where a RegExp could backtrack for ever. As in Redis, a malformed expression matches nothing.
 */
export function compilePattern(source: Bytes): Pattern {
  const { RE2JS, RE2JSSyntaxException } = require('re2js') as typeof import('re2js');
  try {
    const expression = RE2JS.compile(toText(source));
    return (text) => expression.test(toText(text));
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return () => false;
    throw error;
  }
}
