import type { Bytes } from '../../../protocol/reply';
import { Arguments, badArguments, fail, MISSING } from '../arguments';
import { parseProjections, type OptionReader, type Reduction, type Request } from './request';

const MAX_SORT_KEYS = 8;
const MAX_STEPS = 1000;
const DEFAULT_CURSOR_COUNT = 1000;

export const withoutAt = (word: Bytes): Bytes => (word.startsWith('@') ? word.slice(1) : word);

function readLoad(args: Arguments, { steps }: Request): void {
  if (args.take('*')) return void steps.push({ kind: 'load', fields: 'all' });
  const words = args.list((why) => badArguments('LOAD')(why === MISSING ? why : 'Expected number of fields or `*`'));
  steps.push({ kind: 'load', fields: parseProjections(words, 'LOAD', withoutAt) });
}

function readReduction(args: Arguments): Reduction {
  const name = args.next(() => 'Bad arguments for REDUCE: SUCCESS');
  const words = args.list(badArguments(name));
  if (args.take('AS')) return { name, args: words, alias: args.next(badArguments('AS')) };
  const alias = `__generated_alias${name}${words.map((word) => word.replace(/^@+/, '')).join(',')}`.toLowerCase();
  return { name, args: words, alias };
}

function readGroup(args: Arguments, request: Request): void {
  const complaint = badArguments('GROUPBY');
  const words = args.list(complaint);
  const bare = words.find((word) => !word.startsWith('@'));
  if (bare !== undefined) fail(complaint(`Unknown property \`${bare}\`. Did you mean \`@${bare}\`?`));
  const reductions: Reduction[] = [];
  while (args.take('REDUCE')) reductions.push(readReduction(args));
  request.addGroup(words.map(withoutAt), reductions);
}

function readSort(args: Arguments, { arrangement }: Request): void {
  if (arrangement.keys) fail('Multiple SORTBY steps are not allowed. Sort multiple fields in a single step');
  const keys: { name: Bytes; isDescending: boolean }[] = [];
  for (const word of args.list(badArguments('SORTBY'))) {
    if (word.startsWith('@')) {
      if (keys.length === MAX_SORT_KEYS) fail(`Cannot sort by more than ${MAX_SORT_KEYS} fields`);
      keys.push({ name: word.slice(1), isDescending: false });
    } else if (!/^(asc|desc)$/i.test(word)) {
      fail(`MISSING ASC or DESC after sort field (${word})`);
    } else if (keys.length > 0) {
      keys[keys.length - 1].isDescending = word.toUpperCase() === 'DESC';
    }
  }
  arrangement.keys = keys;
  if (args.take('MAX')) arrangement.limit = args.integer(badArguments('MAX')) || undefined;
}

function readApply(args: Arguments, { steps }: Request): void {
  const expression = args.next(badArguments('APPLY/FILTER'));
  steps.push({ kind: 'apply', expression, alias: args.take('AS') ? args.next(() => 'AS needs argument') : expression });
}

function readCursor(args: Arguments, request: Request): void {
  const longest = request.config['search-cursor-max-idle'];
  const cursor = (request.cursor = { count: DEFAULT_CURSOR_COUNT, idleLimit: longest });
  for (;;) {
    if (args.take('COUNT')) cursor.count = args.integer(badArguments('COUNT'), 1);
    else if (args.take('MAXIDLE')) cursor.idleLimit = Math.min(longest, args.integer(badArguments('MAXIDLE'), 1));
    else return;
  }
}

const limited =
  (read: OptionReader): OptionReader =>
  (args, request) => {
    if (request.steps.length >= MAX_STEPS) fail(`redis-double supports pipelines of up to ${MAX_STEPS} steps`);
    read(args, request);
    request.hasPipeline = true;
  };

/** The options that only FT.AGGREGATE has. */
export const AGGREGATE_STEPS: Record<string, OptionReader> = {
  LOAD: limited(readLoad),
  GROUPBY: limited(readGroup),
  APPLY: limited(readApply),
  FILTER: limited((args, { steps }) =>
    steps.push({ kind: 'filter', expression: args.next(badArguments('APPLY/FILTER')) }),
  ),
  SORTBY: readSort,
  WITHCURSOR: readCursor,
};
