import type { Bytes } from '../../protocol/reply';
import type { Client } from '../../state/client';
import type { KeyReference } from '../../state/key-specs';
import { integer, keyword, Options } from '../arguments';
import { syntaxError } from '../errors';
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

export function parseSortOptions(client: Client, args: Bytes[], mayStore: boolean): SortOptions {
  const parsed: SortOptions = { descending: false, alpha: false, sorts: true, gets: [], offset: 0, count: -1 };
  for (const options = new Options(args, 2); options.remaining > 0;) {
    const option = options.keyword();
    if (option === 'asc' || option === 'desc') parsed.descending = option === 'desc';
    else if (option === 'alpha') parsed.alpha = true;
    else if (option === 'store' && mayStore) parsed.destination = options.value();
    else if (option === 'get') {
      const pattern = options.value();
      checkReach(client, args, 'GET', pattern);
      parsed.gets.push(parsePattern(pattern));
    } else if (option === 'by') {
      const pattern = options.value();
      parsed.by = parsePattern(pattern);
      if (parsed.by.kind === 'key') checkReach(client, args, 'BY', pattern);
      else parsed.sorts = false;
    } else if (option === 'limit' && options.remaining >= 2) {
      parsed.offset = Math.max(integer(options.value()), 0);
      parsed.count = integer(options.value());
    } else throw syntaxError();
  }
  return parsed;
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
