import type { Bytes } from '../../../protocol/reply';
import { NearestMatcher, wordsOf, type Matcher, type WordMatcher } from '../query/matchers';
import { coarseRarity } from '../query/scorers';
import { isSearchableText } from '../schema/definition';
import type { Doc } from '../store/doc';
import { applyDecoration, type Hit } from '../text/highlight';
import { forEachWord } from '../text/words';
import type { Prepared } from './prepare';
import type { ShownField } from './request';
import type { Columns, Row } from './rows';

function wordsByPosition(root: Matcher, doc: Doc): Map<number, WordMatcher> {
  root.rewind();
  // A KNN search keeps the reasons that it saw as it went through its filter.
  if (root instanceof NearestMatcher) while (root.id < doc.id) root.next();
  else root.seek(doc.id);
  const byPosition = new Map<number, WordMatcher>();
  for (const word of wordsOf(root).reverse()) {
    for (const position of word.term?.positionsAt(word.place) ?? []) byPosition.set(position, word);
  }
  return byPosition;
}

/** The words that matched, in each TEXT field. */
function findHits({ index, plan }: Prepared, doc: Doc): Map<Bytes, Hit[]> {
  const byPosition = wordsByPosition(plan.root, doc);
  const hits = new Map<Bytes, Hit[]>();
  let position = 0;
  for (const attribute of index.attributes.filter(({ field }) => isSearchableText(field))) {
    const found: Hit[] = [];
    const [text] = (attribute.itemsOf(doc.source) ?? []) as Bytes[];
    if (text === undefined) continue;
    const visit = (written: Bytes, start: number): void => {
      const word = index.text.stopWords.has(written) ? undefined : byPosition.get(++position);
      if (word) found.push({ start, position, term: word, score: coarseRarity(index, word) });
    };
    if (text === '' && attribute.field.flags.has('INDEXEMPTY')) visit(text, 0);
    else forEachWord(text, visit);
    hits.set(attribute.field.name, found);
  }
  return hits;
}

/** Applies HIGHLIGHT and SUMMARIZE to a row's values. */
export function decorate(
  prepared: Prepared,
  { doc, values }: Row,
  columns: Columns,
  shown: readonly ShownField[],
): void {
  const hits = findHits(prepared, doc!);
  const { decoration } = prepared.request;
  const names = shown.length > 0 ? shown.map(({ name }) => name) : [...columns.names];
  for (const name of names) {
    const place = columns.obtain(name);
    const value = values[place];
    const own = prepared.request.shown.get(name);
    if (typeof value === 'string')
      values[place] = applyDecoration(value, hits.get(name) ?? [], { ...decoration, ...own });
  }
}
