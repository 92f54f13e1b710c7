import type { Bytes, Protocol } from '../../../protocol/reply';
import { fail } from '../arguments';
import { expand } from '../query/expand';
import { ALL_FIELDS, distanceColumnOf, Node, type Parsed } from '../query/nodes';
import { parseQuery } from '../query/parse';
import { checkCircle, checkRange } from '../query/parser';
import { Plan } from '../query/plan';
import { makeScorer, type Scorer } from '../query/scorers';
import { isSearchableText } from '../schema/definition';
import type { Attribute } from '../store/attribute';
import type { SearchIndex } from '../store/search-index';
import { languageNamed } from '../text/languages';
import type { Request } from './request';

const NO_STOP_WORDS = new Set<string>();

/** A request, with its query bound to an index. */
export interface Prepared {
  readonly index: SearchIndex;
  readonly request: Request;
  readonly query: Parsed;
  readonly plan: Plan;
  readonly scorer: Scorer;
}

function checkFormat({ definition }: SearchIndex, request: Request, protocol: Protocol): void {
  if (request.format !== 'EXPAND') return;
  if (protocol === 2) fail('EXPAND format is only supported with RESP3');
  if (definition.keyType !== 'JSON') fail('EXPAND format is only supported with JSON');
}

function checkFilter(index: SearchIndex, { content }: Node, dialect: number): void {
  if (dialect < 2 || (content.kind !== 'range' && content.kind !== 'circle')) return;
  const type = content.kind === 'range' ? 'numeric' : 'geo';
  const unknown = type === 'geo' ? `Unknown Field, field: ${content.field}` : `Unknown Field '${content.field}'`;
  const { field } = index.attribute(content.field) ?? fail(unknown);
  if (field.type !== type.toUpperCase()) fail(`Field is not a ${type} field, field: ${content.field}`);
}

/** The filters of a KNN search apply before it. */
function withFilters(root: Node, filters: readonly Node[]): Node {
  if (filters.length === 0) return root;
  const { content, children } = root;
  if (content.kind === 'vector' && content.count !== undefined) {
    root.children = [children[0] ? withFilters(children[0], filters) : new Node({ kind: 'and' }, [...filters])];
    return root;
  }
  if (content.kind !== 'and') return new Node({ kind: 'and' }, [...filters, root]);
  root.children = [...filters, ...children];
  return root;
}

const refuseEmpty = (): never =>
  fail('Use `INDEXEMPTY` in field creation in order to index and query for empty strings');

const hasEmptyWord = ({ content, children }: Node): boolean =>
  (content.kind === 'word' && content.text === '') || children.some(hasEmptyWord);

const textsIn = ({ attributes }: SearchIndex, fields: bigint): Attribute[] =>
  attributes.filter(({ field, bit }) => field.type === 'TEXT' && fields & bit);

/** Redis takes a field's place among the TEXT fields for its place in the schema, so it may look at another field. */
function unorderedAmong(index: SearchIndex, fields: bigint): Attribute | undefined {
  const texts = index.attributes.filter(({ field }) => isSearchableText(field));
  return texts.find(
    ({ isUnordered, place }) => isUnordered && (fields === ALL_FIELDS || (texts[place]?.bit ?? 0n) & fields),
  );
}

/** `columns` gathers the names that distances are given. */
function check(node: Node, index: SearchIndex, request: Request, columns: Bytes[]): void {
  const { content, children, fields } = node;
  switch (content.kind) {
    case 'range':
      return checkRange(content.field, content.range);
    case 'circle':
      return checkCircle(content.circle);
    case 'tag':
      // Redis overlooks this fault unless it scores or decorates.
      if (!request.isScored && !request.isDecorated) return;
      if (children.some(hasEmptyWord) && !index.attribute(content.field)?.field.flags.has('INDEXEMPTY')) refuseEmpty();
      return;
    case 'word':
      if (content.text !== '' || fields === ALL_FIELDS) return;
      if (!textsIn(index, fields).some(({ field }) => field.flags.has('INDEXEMPTY'))) refuseEmpty();
      return;
    case 'vector': {
      const column = distanceColumnOf(content);
      if (column === undefined) break;
      if (index.attribute(column)) fail(`Property \`${column}\` already exists in schema`);
      if (columns.includes(column)) fail(`Property \`${column}\` specified more than once`);
      columns.push(column);
      break;
    }
    case 'and':
    case 'phrase': {
      const isTested = request.slop >= 0 || request.flags.INORDER || node.slop >= 0 || node.isInOrder;
      const unordered = isTested && unorderedAmong(index, fields);
      if (unordered)
        fail(`slop/inorder are not supported for field with undefined ordering \`${unordered.field.name}\``);
    }
  }
  for (let i = 0; i < children.length; i++) check(children[i], index, request, columns);
}

function maskOf({ attributes }: SearchIndex, names: readonly Bytes[]): bigint {
  const named = attributes.filter(({ field }) => names.includes(field.name) && isSearchableText(field));
  return named.reduce((mask, { bit }) => mask | bit, 0n);
}

/** The query, checked against the schema, with the request's filters and each word's expansions. */
function bind(index: SearchIndex, request: Request, protocol: Protocol): Parsed {
  const { definition } = index;
  const { dialect, parameters, inKeys } = request;
  if (request.isDecorated && definition.keyType === 'JSON')
    fail('HIGHLIGHT/SUMMARIZE is not supported with JSON indexes');
  if (request.isDecorated && definition.flags.has('NOHL')) {
    fail('Cannot use HIGHLIGHT/SUMMARIZE because NOOFSETS was specified at index level');
  }
  const language =
    request.language === undefined
      ? definition.language
      : (languageNamed(request.language) ?? fail('No such language'));
  checkFormat(index, request, protocol);
  for (const filter of request.filters) checkFilter(index, filter, dialect);
  index.dialectsUsed.add(dialect);

  const stopWords = request.flags.NOSTOPWORDS ? NO_STOP_WORDS : index.text.stopWords;
  let query = parseQuery(request.query, dialect, { index, stopWords, parameters });
  if (query) {
    query = withFilters(
      query,
      inKeys ? [new Node({ kind: 'keys', keys: inKeys }), ...request.filters] : request.filters,
    );
    check(query, index, request, []);
    if (!request.flags.VERBATIM) query = expand(query, index, language, request.expander);
  }
  return query;
}

export function prepare(index: SearchIndex, request: Request, protocol: Protocol): Prepared {
  const { config, dialect, slop, inFields } = request;
  const query = bind(index, request, protocol);
  const fields = inFields.length === 0 ? ALL_FIELDS : maskOf(index, inFields);
  const plan = new Plan(index, query, { config, dialect, slop, isInOrder: request.flags.INORDER, fields });
  const scorer = makeScorer(index, plan.root, {
    name: request.scorer,
    payload: request.payload,
    stretch: request.stretch,
  });
  return { index, request, query, plan, scorer };
}
