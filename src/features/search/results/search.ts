import type { Random } from '../../../data/random';
import type { TableOrder } from '../../../data/table-order';
import type { Bytes, Protocol } from '../../../protocol/reply';
import { fail } from '../arguments';
import type { Node } from '../query/nodes';
import { Best } from '../../../data/best';
import { Aggregation } from './aggregate';
import { decorate } from './decorate';
import type { Prepared } from './prepare';
import { CUT_SHORT, type Page, type Pages } from './reply';
import { DEFAULT_LIMIT, type ShownField } from './request';
import {
  byColumns,
  byScore,
  Columns,
  loaderOf,
  matchesOf,
  needsLoading,
  Row,
  sortableOf,
  wholeLoaderOf,
  withoutHidden,
  type Getter,
} from './rows';
import { toNumber } from './values';

const SCORED_KINDS = ['word', 'affix', 'fuzzy', 'pattern'];

const hasText = ({ content, children, weight }: Node): boolean =>
  SCORED_KINDS.includes(content.kind) ||
  (content.kind !== 'tag' &&
    (weight === 1 || (content.kind !== 'and' && content.kind !== 'phrase')) &&
    children.some(hasText));

function sortGetter(prepared: Prepared, name: Bytes): Getter {
  const distances = prepared.plan.distances.get(name);
  if (distances) return ({ id }) => distances.get(id);
  if (!prepared.index.attribute(name)) fail(`Property \`${name}\` not loaded nor in schema`);
  return sortableOf(prepared, name) ?? loaderOf(prepared, name);
}

type ShortCut = 'none' | 'no total' | 'by number' | 'unsorted';

/**
 * Dialect 4 and WITHOUTCOUNT spare work. They give no total, drop the documents that lack the number that is sorted by,
 * and leave unsorted what has neither such a number nor words to score, whatever SORTBY says.
 */
function shortCutOf({ index, request, query, plan }: Prepared): ShortCut {
  if (request.counts ?? request.dialect < 4) return 'none';
  if (plan.nearest) return 'no total';
  const name = request.arrangement.keys?.[0].name;
  if (name !== undefined && index.attribute(name)?.field.type === 'NUMERIC') return 'by number';
  return query && hasText(query) ? 'no total' : 'unsorted';
}

/** The rows of the page that was asked for, as yet with no value but the one that they are sorted by. */
function select(
  prepared: Prepared,
  shortCut: ShortCut,
  sortPlace: number | undefined,
  protocol: Protocol,
): { total: number; rows: Row[] } {
  const { request, scorer } = prepared;
  const { keys, offset, limit = DEFAULT_LIMIT } = request.arrangement;
  const key = sortPlace === undefined ? undefined : keys![0];
  const end = Math.min(offset + limit, request.maxResults);
  const valueOf = key && sortGetter(prepared, key.name);
  const next = matchesOf(prepared);
  const counts = shortCut === 'none';
  const isUnsorted = shortCut === 'unsorted';
  const needsNumber = shortCut === 'by number' && prepared.query?.content.kind !== 'range';
  const isScored = shortCut !== 'by number' && request.isScored;
  const isExplained = request.flags.EXPLAINSCORE;

  const compare = isUnsorted
    ? () => 0
    : key
      ? byColumns([{ place: sortPlace!, isDescending: key.isDescending }])
      : byScore;
  const best = new Best<Row>(end, compare);
  let total = 0;
  let row = new Row();
  for (let doc = next(); doc && !(isUnsorted && total === end); doc = next()) {
    if (valueOf) {
      const value = (row.values[sortPlace!] = valueOf(doc));
      if (needsNumber && toNumber(value) === undefined) continue;
    }
    total++;
    if (end === 0) continue;
    row.doc = doc;
    if (isScored) row.score = scorer.score(doc);
    if (!best.offer(row)) continue;
    row.sortKey = key && row.values[sortPlace!];
    if (isExplained) row.explanation = scorer.explain(doc);
    row = new Row();
  }
  const rows = best.inOrder().slice(offset);
  return { rows, total: counts ? total : isUnsorted && protocol === 2 ? Math.min(rows.length, 1) : rows.length };
}

function checkDecorated({ index, request, plan }: Prepared, shown: readonly ShownField[]): void {
  const isListed = request.returned !== undefined;
  const { tags, summary } = request.decoration;
  for (const field of shown) {
    if (index.attribute(field.path) || (!isListed && plan.distances.has(field.name))) continue;
    if (!isListed) fail(`No such property \`${field.name}\``);
    if (field.tags ?? field.summary ?? tags ?? summary) fail(`Property \`${field.name}\` is not in schema`);
  }
}

/** Sets up the columns of the content. What it returns gives rows their values, and names those that are shown. */
function contentLoader(
  prepared: Prepared,
  columns: Columns,
  sortName: Bytes | undefined,
  order: TableOrder,
): (rows: readonly Row[]) => Page['names'] {
  const { request, plan } = prepared;
  const isSortLoaded = sortName !== undefined && !sortableOf(prepared, sortName);
  const isListed = request.returned !== undefined;
  const shown: ShownField[] = [];
  request.shown.forEach((field) => (field.isReturned || !isListed) && shown.push(field));
  if (shown.length > 0) checkDecorated(prepared, shown);
  /** By the place of the column that each fills. */
  const getters: Getter[] = [];
  if (!request.hasPipeline) plan.distances.forEach((distances) => getters.push(({ id }) => distances.get(id)));
  for (const { name, path } of shown) {
    const isWanted = isListed && needsLoading(prepared, columns, name);
    const place = columns.obtain(name);
    if (isWanted) getters[place] = loaderOf(prepared, path);
  }
  const loadWhole = isListed ? undefined : wholeLoaderOf(prepared, columns, order);

  return (rows) => {
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      for (let place = 0; place < getters.length; place++)
        if (getters[place]) row.values[place] = getters[place](row.doc!);
      loadWhole?.(row);
      if (isSortLoaded) row.sortKey = row.values[columns.find(sortName)!];
      if (request.isDecorated) decorate(prepared, row, columns, shown);
    }
    const names = isListed
      ? columns.names.map((name) => (request.shown.get(name)?.isReturned ? name : undefined))
      : columns.names;
    return withoutHidden(prepared, names);
  };
}

/** After LOAD or APPLY, the rows come through the steps of an aggregation. */
function searchInSteps(prepared: Prepared, protocol: Protocol, random: Random): Page {
  const { request } = prepared;
  const { keys, limit } = request.arrangement;
  const steps = new Aggregation(prepared, random);
  const hasContent = limit !== 0 && !request.flags.NOCONTENT;
  const load = hasContent && contentLoader(prepared, steps.columns, keys?.[0].name, random.order);
  const page = steps.read(request.maxResults, protocol);
  return load ? { ...page, names: load(page.rows) } : page;
}

/** Runs FT.SEARCH. */
export function search(prepared: Prepared, protocol: Protocol, random: Random): Page {
  const { request, plan } = prepared;
  if (request.hasPipeline) return searchInSteps(prepared, protocol, random);
  const columns = new Columns();
  plan.distances.forEach((_, name) => columns.compute(name));
  const shortCut = shortCutOf(prepared);
  // With `LIMIT 0 0` Redis does not even look at the names that would be sorted by or shown.
  const countsOnly = request.arrangement.limit === 0;
  const sortName = countsOnly || shortCut === 'unsorted' ? undefined : request.arrangement.keys?.[0].name;
  const { total, rows } = select(
    prepared,
    shortCut,
    sortName === undefined ? undefined : columns.obtain(sortName),
    protocol,
  );
  const names =
    countsOnly || request.flags.NOCONTENT ? [] : contentLoader(prepared, columns, sortName, random.order)(rows);
  return { total, rows, names, warning: plan.isCutShort ? CUT_SHORT : undefined };
}

/** FT.SEARCH with a cursor. Only its first page has the total. */
export class SearchPages implements Pages {
  isDone = false;
  private start = 0;

  constructor(private readonly whole: Page) {}

  read(count: number): Page {
    const { whole, start } = this;
    const rows = whole.rows.slice(start, (this.start += count));
    this.isDone = rows.length < count;
    return { ...whole, rows, total: start === 0 ? whole.total : 0 };
  }
}
