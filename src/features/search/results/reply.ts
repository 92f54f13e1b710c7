import { double, map, status, type Bytes, type Protocol, type Reply } from '../../../protocol/reply';
import { printJson } from '../../../types/json/print';
import { isArray, isObject, type Json } from '../../../types/json/value';
import type { Request } from './request';
import type { Row } from './rows';
import { formatDigits, formatNumber, plain, Selection, type Value } from './values';

/** What one reply holds. */
export interface Page {
  readonly total: number;
  readonly rows: readonly Row[];
  /** By the place of their values. One that is not shown has none. */
  readonly names: readonly (Bytes | undefined)[];
  readonly warning?: Bytes;
}

const [ID, SCORE, PAYLOAD, SORT_KEY, CONTENT, VALUES] = [
  'id',
  'score',
  'payload',
  'sortkey',
  'extra_attributes',
  'values',
].map(status);

function expanded(value: Json): Reply {
  if (isArray(value)) return value.map(expanded);
  if (isObject(value)) return map([...value].flatMap(([name, member]) => [name, expanded(member)]));
  return typeof value === 'number' ? double(value) : typeof value === 'boolean' ? +value : value;
}

function valueReply(value: Value, request: Request): Reply {
  if (typeof value === 'string' || value === null) return value;
  const isExpanded = request.format === 'EXPAND';
  if (value instanceof Selection && !request.selectsAll) return valueReply(value.first, request);
  if (value instanceof Selection) return isExpanded ? expanded(value.all) : printJson(value.all);
  if (typeof value !== 'number') return value.map((item) => valueReply(item, request));
  return !isExpanded ? formatNumber(value) : Number.isSafeInteger(value) ? value : double(value);
}

function contentOf({ values }: Row, { names }: Page, request: Request): Reply[] {
  const content: Reply[] = [];
  for (let place = 0; place < values.length; place++) {
    const name = names[place];
    const value = values[place];
    if (name !== undefined && value !== undefined) content.push(name, valueReply(value, request));
  }
  return content;
}

function sortKeyOf({ sortKey = null }: Row): Reply {
  const value = plain(sortKey);
  return typeof value === 'number' ? `#${formatDigits(value, 17)}` : typeof value === 'string' ? `$${value}` : null;
}

/** The reply to FT.SEARCH or FT.AGGREGATE, which has another shape in each protocol. */
export function pageReply(page: Page, request: Request, protocol: Protocol): Reply {
  const isExpanded = request.format === 'EXPAND';
  const parts: [label: Reply, of: (row: Row) => Reply][] = [];
  if (request.isSearch) parts.push([ID, (row) => row.doc!.key]);
  if (request.has('WITHSCORES')) {
    parts.push([SCORE, ({ score, explanation }) => (explanation ? [double(score), explanation] : double(score))]);
  }
  if (request.has('WITHPAYLOADS')) parts.push([PAYLOAD, (row) => row.doc?.payload ?? null]);
  if (request.has('WITHSORTKEYS')) parts.push([SORT_KEY, sortKeyOf]);
  if (!request.has('NOCONTENT')) parts.push([CONTENT, (row) => map(contentOf(row, page, request))]);

  if (protocol === 2) {
    const reply: Reply[] = [page.total];
    for (const row of page.rows) for (const part of parts) reply.push(part[1](row));
    return reply;
  }
  const results = page.rows.map((row) => {
    const items: Reply[] = [];
    for (const part of parts) items.push(part[0], part[1](row));
    items.push(VALUES, []);
    return map(items);
  });
  return labelled({
    attributes: [],
    format: status(isExpanded ? 'EXPAND' : 'STRING'),
    results,
    total_results: page.total,
    warning: page.warning === undefined ? [] : [status(page.warning)],
  });
}

/** A map whose names are simple strings. What is undefined is left out. */
export function labelled(entries: Record<string, Reply | undefined>): Reply & { items: Reply[] } {
  const items: Reply[] = [];
  for (const name in entries) if (entries[name] !== undefined) items.push(status(name), entries[name]);
  return { kind: 'map', items };
}

export const CUT_SHORT = 'Max prefix expansions limit was reached';
