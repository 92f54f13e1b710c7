import { globMatches } from '../../../data/glob';
import type { Uint64 } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import { cString, keyword } from '../../../kernel/commands/arguments';
import { error, syntaxError } from '../../../kernel/commands/errors';
import type { Bytes, Reply } from '../../../protocol/reply';
import { offsetBy, SparseArray } from '../array';
import { compileExpression } from '../regex/machine';
import { arrayIndex, indexReply, parseLimit } from './arguments';

const MAX_PREDICATES = 250;
const MAX_EXPRESSION_LENGTH = 2048;

/** With NOCASE it is given text in lower case. */
type Test = (value: Bytes) => boolean;
type Predicate = (pattern: Bytes, ignoresCase: boolean) => Test;

/** Of ASCII letters only. */
const lowerCase = (text: Bytes): Bytes => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

const plain =
  (matches: (pattern: Bytes, value: Bytes) => boolean): Predicate =>
  (written, ignoresCase) => {
    const pattern = ignoresCase ? lowerCase(written) : written;
    return (value) => matches(pattern, value);
  };

const PREDICATES = new Map<string, Predicate>([
  ['exact', plain((pattern, value) => value === pattern)],
  ['match', plain((pattern, value) => value.includes(pattern))],
  ['glob', plain(globMatches)],
  ['re', compileExpression],
]);

/** `+` stands for the last element, which is not known yet. */
function bound(arg: Bytes): Uint64 | undefined {
  const text = cString(arg);
  return text === '-' ? 0 : text === '+' ? undefined : arrayIndex(arg);
}

interface Search {
  readonly predicates: [Predicate, Bytes][];
  readonly words: Set<string>;
  limit: number;
}

/** Irregular: predicates of several kinds keep their order, and count towards one limit. */
function parseSearch(args: Bytes[]): Search {
  const search: Search = { predicates: [], words: new Set(), limit: Infinity };
  for (let at = 4; at < args.length; at++) {
    const word = keyword(args[at]);
    const predicate = PREDICATES.get(word);
    if (/^(and|or|withvalues|nocase)$/.test(word)) {
      if (word === 'or') search.words.delete('and');
      search.words.add(word);
    } else if (++at === args.length || (!predicate && word !== 'limit')) throw syntaxError();
    else if (!predicate) search.limit = parseLimit(args[at]);
    else if (search.predicates.push([predicate, args[at]]) > MAX_PREDICATES) {
      throw error(`too many predicates, maximum is ${MAX_PREDICATES}`);
    } else if (word === 're' && args[at].length > MAX_EXPRESSION_LENGTH) {
      throw error(`regular expression is too long, maximum is ${MAX_EXPRESSION_LENGTH} bytes`);
    }
  }
  if (search.predicates.length === 0) throw syntaxError();
  return search;
}

export function argrep({ db }: Client, args: Bytes[]): Reply {
  const [from, to] = [bound(args[2]), bound(args[3])];
  const { predicates, words, limit } = parseSearch(args);
  const ignoresCase = words.has('nocase');
  const tests = predicates.map(([predicate, pattern]) => predicate(pattern, ignoresCase));
  const found: Reply[] = [];
  const array = db.read(args[1], SparseArray);
  if (!array) return found;
  const last = offsetBy(array.length, -1);
  array.scan(from ?? last, to ?? last, (value, index) => {
    const text = ignoresCase ? lowerCase(value) : value;
    if (!tests[words.has('and') ? 'every' : 'some']((test) => test(text))) return true;
    return found.push(words.has('withvalues') ? [indexReply(index), value] : indexReply(index)) < limit;
  });
  return found;
}
