import { double, map, status, type Bytes, type Protocol, type Reply } from '../../../protocol/reply';
import { printJson } from '../../../types/json/print';
import { isArray, isObject, type Json } from '../../../types/json/value';
import type { Request } from './request';
import type { Names, Row } from './rows';
import { formatDigits, formatNumber, plain, Selection, type Value } from './values';

/** What one reply holds. */
export interface Page {
  readonly total: number;
  readonly rows: readonly Row[];
  readonly names: Names;
  readonly warning?: Bytes;
}

const [ATTRIBUTES, FORMAT, RESULTS, TOTAL, WARNING] = 'attributes format results total_results warning'
  .split(' ')
  .map(status);
const [ID, SCORE, PAYLOAD, SORT_KEY, CONTENT, VALUES] = 'id score payload sortkey extra_attributes values'
  .split(' ')
  .map(status);

function expanded(value: Json): Reply {
  if (isArray(value)) return value.map(expanded);
  if (isObject(value)) return map([...value].flatMap(([name, member]) => [name, expanded(member)]));
  return typeof value === 'number' ? double(value) : typeof value === 'boolean' ? +value : value;
}

function valueReply(value: Value, request: Request, isInList = false): Reply {
  if (typeof value === 'string' || value === null) return value;
  const isExpanded = request.format === 'EXPAND';
  if (value instanceof Selection) {
    if (!request.selectsAll && !isInList && !value.isCopy) return valueReply(value.first, request);
    return isExpanded ? expanded(value.all) : printJson(value.all);
  }
  if (typeof value !== 'number') return value.map((item) => valueReply(item, request, true));
  return !isExpanded ? formatNumber(value) : Number.isSafeInteger(value) ? value : double(value);
}

function contentOf({ values }: Row, { names }: Page, request: Request): Reply[] {
  const content: Reply[] = [];
  for (let place = 0; place < values.length; place++) {
    const name = names[place];
    const value = values[place];
    if (name !== undefined && value !== undefined)
      content.push(name, typeof value === 'string' ? value : valueReply(value, request));
  }
  return content;
}

function sortKeyOf({ sortKey = null }: Row): Reply {
  const value = plain(sortKey);
  return typeof value === 'number' ? `#${formatDigits(value, 17)}` : typeof value === 'string' ? `$${value}` : null;
}

/** The reply to FT.SEARCH or FT.AGGREGATE, which has another shape in each protocol. */
export function pageReply(page: Page, request: Request, protocol: Protocol): Reply {
  const { rows, total, warning } = page;
  const { WITHSCORES, WITHPAYLOADS, WITHSORTKEYS, NOCONTENT } = request.flags;
  const results: Reply[] = protocol === 2 ? [total] : [];
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const items: Reply[] = request.isSearch ? [ID, row.doc!.key] : [];
    if (WITHSCORES) items.push(SCORE, row.explanation ? [double(row.score), row.explanation] : double(row.score));
    if (WITHPAYLOADS) items.push(PAYLOAD, row.doc?.payload ?? null);
    if (WITHSORTKEYS) items.push(SORT_KEY, sortKeyOf(row));
    if (!NOCONTENT) items.push(CONTENT, map(contentOf(row, page, request)));
    if (protocol === 2) {
      for (let at = 1; at < items.length; at += 2) results.push(items[at]);
    } else {
      items.push(VALUES, []);
      results.push(map(items));
    }
  }
  if (protocol === 2) return results;
  const format = status(request.format === 'EXPAND' ? 'EXPAND' : 'STRING');
  const warnings = warning === undefined ? [] : [status(warning)];
  return map([ATTRIBUTES, [], FORMAT, format, RESULTS, results, TOTAL, total, WARNING, warnings]);
}

/** A map whose names are simple strings. What is undefined is left out. */
export function labelled(entries: Record<string, Reply | undefined>): Reply & { items: Reply[] } {
  const items: Reply[] = [];
  for (const name in entries) if (entries[name] !== undefined) items.push(status(name), entries[name]);
  return { kind: 'map', items };
}

/** What a cursor reads. */
export interface Pages {
  readonly isDone: boolean;
  read(count: number, protocol: Protocol): Page;
}

export const CUT_SHORT = 'Max prefix expansions limit was reached';
