import { cString } from '../../../data/c-string';
import type { Client } from '../../../kernel/client';
import type { Handler } from '../../../kernel/commands/define';
import { wrongArity } from '../../../kernel/commands/errors';
import { indexOfWord, isWord } from '../../../kernel/commands/module-commands';
import { keyed, map, ReplyError, set, type Bytes, type Reply } from '../../../protocol/reply';
import { Bucket, findAggregation, type Aggregation } from '../aggregations';
import { Catalog } from '../catalog';
import { seriesAt } from '../compaction';
import { failure, TO_THE_KEYS } from '../errors';
import { interleave } from '../interleave';
import { parseMatchers, type Matcher } from '../labels';
import type { Query } from '../query';
import type { Labels, TimeSeries } from '../series';
import type { Sample, Time } from '../time';
import { readQuery } from './query-options';
import { byName, newestOf, rangeOf, wantsLatest } from './read';
import { sampleMaker } from './samples';
import { wordsAfter } from './series-options';

/** Which labels a reply shows: all, or those named. */
type Shown = 'all' | Bytes[];

const NO_LABELS = keyed([]);
const MAX_SELECTED_LABELS = 50;
const ENDS_SELECTION = /^(withlabels|aggregation|filter|filter_by_value|filter_by_ts|count|groupby|reduce)$/i;
const NOT_REDUCERS: readonly Aggregation[] = ['first', 'last', 'twa'];

function readShown(args: Bytes[]): Shown {
  const showsAll = indexOfWord(args, 'withlabels') >= 0;
  const words = wordsAfter(args, 'selected_labels');
  if (!words) return showsAll ? 'all' : [];
  if (showsAll) throw failure('cannot accept WITHLABELS and SELECT_LABELS together');
  const end = words.findIndex((word) => ENDS_SELECTION.test(word));
  const names = end < 0 ? words : words.slice(0, end);
  if (names.length > MAX_SELECTED_LABELS) throw failure('reached max size for SELECT_LABELS');
  if (names.length === 0) throw failure('SELECT_LABELS should have at least 1 parameter');
  return names.map(cString);
}

/** A selected name matches in any case. */
function showLabels(labels: Labels, shown: Shown): Reply {
  if (shown === 'all') return keyed(labels.flat());
  if (shown.length === 0) return NO_LABELS;
  return keyed(
    shown.flatMap((wanted) => labels.find(([name]) => isWord(name, wanted.toLowerCase())) ?? [wanted, null]),
  );
}

const keysFor = ({ server, db }: Client, matchers: Matcher[]): Bytes[] =>
  server.get(Catalog).indexOf(db).find(matchers);

const isWanted = (matcher: Matcher): boolean => matcher.isWanted;

function seriesFor(client: Client, matchers: Matcher[]): TimeSeries[] {
  const keys = keysFor(client, matchers);
  // The user must be allowed even the keys that a negative matcher then rules out.
  const checked = matchers.every(isWanted) ? keys : keysFor(client, matchers.filter(isWanted));
  if (!checked.every((key) => client.mayUse(key, 'read'))) {
    throw new ReplyError(`NOPERM TSDB: current user doesn't have read ${TO_THE_KEYS}`);
  }
  // Redis opens each key twice, so each counts as two hits.
  for (let i = 0; i < keys.length; i++) client.db.inspect(keys[i]);
  const found: TimeSeries[] = [];
  for (let i = 0; i < keys.length; i++) {
    const series = seriesAt(client.db, keys[i]);
    if (series) found.push(series);
  }
  return found;
}

export const queryIndex: Handler = (client, args) => set(keysFor(client, parseMatchers(args.slice(1))));

export const getMany: Handler = (client, args) => {
  const filter = wordsAfter(args, 'filter');
  if (!filter) throw wrongArity('ts.mget');
  const shown = readShown(args);
  const isLatest = wantsLatest(args);
  const rows = seriesFor(client, parseMatchers(filter)).map((series) => [
    series.name,
    showLabels(series.options.labels, shown),
    newestOf(client, series, isLatest),
  ]);
  return byName(client, rows);
};

interface Request {
  readonly query: Query;
  readonly isLatest: boolean;
  readonly shown: Shown;
}

/** RESP3 says more about where a row's samples come from. */
const notes = ({ protocol }: Client, lists: Record<string, Bytes[]>): Reply[] =>
  protocol === 2 ? [] : Object.entries(lists).map((entry) => map(entry));

function seriesRow(client: Client, series: TimeSeries, { query, isLatest, shown }: Request): Reply[] {
  return [
    series.name,
    showLabels(series.options.labels, shown),
    ...notes(client, { aggregators: query.grouping ? [query.grouping.aggregation] : [] }),
    rangeOf(client, series, query, isLatest, sampleMaker(client)),
  ];
}

/** One sample for each time that any member has one. */
function reduce(client: Client, members: TimeSeries[], reducer: Aggregation, { query, isLatest }: Request): Reply[] {
  // Each member is read forward, which shows in `first` and `last`. Its next sample has a say in the order of ties.
  const forward = { ...query, isReversed: false, limit: query.isReversed || isLatest ? Infinity : query.limit + 1 };
  const lists = members.map((series) =>
    rangeOf(client, series, forward, isLatest, (time, value): Sample => [time, value]),
  );
  const buckets = new Map<Time, Bucket>();
  for (const [time, value] of interleave(lists)) {
    if (!buckets.has(time)) buckets.set(time, new Bucket(reducer));
    if (!Number.isNaN(value)) buckets.get(time)!.add(time, value);
  }
  const make = sampleMaker(client);
  return [...buckets]
    .sort(([a], [b]) => (a < b === query.isReversed ? 1 : -1))
    .slice(0, query.limit)
    .map(([time, bucket]) => make(time, bucket.count > 0 ? bucket.result() : NaN));
}

function groupRows(client: Client, all: TimeSeries[], label: Bytes, reducer: Aggregation, request: Request): Reply[][] {
  const groups = new Map<Bytes, TimeSeries[]>();
  for (const series of all) {
    const found = series.options.labels.find(([name]) => name === label);
    if (!found) continue;
    const value = cString(found[1]);
    if (!groups.has(value)) groups.set(value, []);
    groups.get(value)!.push(series);
  }
  return [...groups.keys()].sort().map((value) => {
    const members = groups.get(value)!;
    const sources = members.map(({ name }) => name);
    const labels: Labels = [
      [label, value],
      ['__reducer__', reducer],
      ['__source__', sources.join()],
    ];
    const isBrief = client.protocol === 3 && request.shown === 'all';
    return [
      `${label}=${value}`,
      showLabels(isBrief ? labels.slice(0, 1) : labels, request.shown),
      ...notes(client, { reducers: [reducer], sources }),
      reduce(client, members, reducer, request),
    ];
  });
}

export const rangeMany =
  (isReversed: boolean): Handler =>
  (client, args) => {
    const query = readQuery(args, 1, isReversed);
    const [filterAt, groupAt] = [indexOfWord(args, 'filter'), indexOfWord(args, 'groupby')];
    if (filterAt < 0) throw failure('missing FILTER argument');
    const request = { query, isLatest: wantsLatest(args), shown: readShown(args) };
    if (groupAt >= 0 && groupAt < filterAt) throw failure('GROUPBY should always come after filter');
    const filter = args.slice(filterAt + 1, groupAt < 0 ? undefined : groupAt);
    if (filter.length === 0) throw failure('missing labels for filter argument');
    const matchers = parseMatchers(filter);
    if (groupAt < 0)
      return byName(
        client,
        seriesFor(client, matchers).map((series) => seriesRow(client, series, request)),
      );
    if (args.length !== groupAt + 4 || indexOfWord(args, 'reduce') !== groupAt + 2)
      throw wrongArity(args[0].toLowerCase());
    const reducer = findAggregation(args[groupAt + 3]);
    if (!reducer || NOT_REDUCERS.includes(reducer)) throw failure('Invalid reducer type');
    return byName(client, groupRows(client, seriesFor(client, matchers), args[groupAt + 1], reducer, request));
  };
