import type { Client } from '../../kernel/client';
import { integer, keyword } from '../../kernel/commands/arguments';
import type { KeyReference } from '../../kernel/commands/key-specs';
import { declareOptions, flag, lastOf, repeated, value, values } from '../../kernel/commands/options';
import type { Bytes } from '../../protocol/reply';
import { checkReach, parsePattern, type Pattern } from './pattern';

export interface SortOptions {
  descending: boolean;
  alpha: boolean;
  /** False once a BY has had no star, as in `BY nosort`. */
  sorts: boolean;
  by?: Pattern;
  readonly gets: Pattern[];
  offset: number;
  /** Negative for no limit. */
  count: number;
  destination?: Bytes;
}

function parseGet([text]: Bytes[], client: Client, args: Bytes[]): Pattern {
  checkReach(client, args, 'GET', text);
  return parsePattern(text);
}

function parseBy([text]: Bytes[], client: Client, args: Bytes[]): Pattern {
  const pattern = parsePattern(text);
  if (pattern.kind === 'key') checkReach(client, args, 'BY', text);
  return pattern;
}

const READING = {
  order: lastOf({ asc: flag(), desc: flag() }),
  alpha: flag(),
  get: repeated(values(1, parseGet)),
  by: repeated(values(1, parseBy)),
  limit: values(2, ([offset, count]) => [Math.max(integer(offset), 0), integer(count)]),
};
const SORT_RO_OPTIONS = declareOptions(READING);
const SORT_OPTIONS = declareOptions({ ...READING, store: value() });

export function parseSortOptions(client: Client, args: Bytes[], mayStore: boolean): SortOptions {
  const parser: typeof SORT_OPTIONS = mayStore ? SORT_OPTIONS : SORT_RO_OPTIONS;
  const {
    order,
    alpha = false,
    get = [],
    by = [],
    limit: [offset, count] = [0, -1],
    store,
  } = parser.parse(client, args, 2, args);
  const sorts = by.every(({ kind }) => kind === 'key');
  return { descending: order === 'desc', alpha, sorts, by: by.at(-1), gets: get, offset, count, destination: store };
}

/** The source, and the last destination that is named. */
export function findSortKeys(args: Bytes[]): KeyReference[] {
  const found: KeyReference[] = [{ index: 1, flags: ['RO', 'access'] }];
  for (let i = 2; i < args.length - 1; i++) {
    const option = keyword(args[i]);
    if (option === 'limit') i += 2;
    else if (option === 'by' || option === 'get') i++;
    else if (option === 'store') found[1] = { index: ++i, flags: ['OW', 'update'] };
  }
  return found;
}
