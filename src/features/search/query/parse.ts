import type { Bytes } from '../../../protocol/reply';
import { fail } from '../arguments';
import { Dialect1 } from './dialect-1';
import { Dialect2 } from './dialect-2';
import { Lexer, RULES_1, RULES_2 } from './lexer';
import type { Parsed } from './nodes';
import type { QueryContext } from './parser';

const MAX_QUERY_LENGTH = 2 ** 20;

export function parseQuery(text: Bytes, dialect: number, context: QueryContext): Parsed {
  if (text.length > MAX_QUERY_LENGTH) fail(`redis-double supports queries of up to ${MAX_QUERY_LENGTH} bytes`);
  if (dialect === 1) return new Dialect1(new Lexer(text, RULES_1), context).parse();
  return new Dialect2(new Lexer(text, RULES_2), context).parse();
}
