import { EXHAUSTED, wordsOf } from '../query/matchers';
import type { Doc } from '../store/doc';
import type { Prepared } from './prepare';
import { drain, matchesOf, Row, type Column, type Getter, type Table } from './rows';
import type { Value } from './values';

/** It spares a call for each document where it can, which counts until V8 has optimised the code. */
function columnOf(docs: readonly Doc[], get: Getter): Column {
  const { kept } = get;
  if (kept === undefined) return docs.map(get);
  const column = new Array<Value | undefined>(docs.length);
  for (let i = 0; i < docs.length; i++) column[i] = docs[i].values?.[kept] ?? get(docs[i]);
  return column;
}

/** The first stage of an aggregation: a row for each document that matches. Its options are set before it is read. */
export class Source {
  /** How many rows it has given. */
  count = 0;
  needsTerms = false;
  private readonly places: number[] = [];
  private readonly getters: Getter[] = [];
  private readonly isScored: boolean;
  private readonly isExplained: boolean;
  private id = 0;

  constructor(private readonly prepared: Prepared) {
    const { request } = prepared;
    this.isScored = request.isScored;
    this.isExplained = request.flags.EXPLAINSCORE;
  }

  fill(place: number, get: Getter): void {
    this.places.push(place);
    this.getters.push(get);
  }

  /** All that it has to give, without making a row. */
  table(): Table {
    const { index, plan } = this.prepared;
    const docs =
      plan.root.type === 'WILDCARD' ? (index.docs.filter(Boolean) as Doc[]) : drain(matchesOf(this.prepared));
    const columns: Column[] = [];
    this.places.forEach((place, i) => (columns[place] = columnOf(docs, this.getters[i])));
    return { size: docs.length, columns };
  }

  next(): Row | undefined {
    const { prepared, places, getters } = this;
    const { root } = prepared.plan;
    let doc;
    while (!doc) {
      if (this.id === EXHAUSTED || (this.id = root.next()) === EXHAUSTED) return undefined;
      doc = prepared.index.docs[this.id];
    }
    const row = new Row(doc);
    if (this.isScored) row.score = prepared.scorer.score(doc);
    if (this.isExplained) row.explanation = prepared.scorer.explain(doc);
    if (this.needsTerms) row.matchedTerms = wordsOf(root).map(({ postings }) => postings.text);
    for (let i = 0; i < getters.length; i++) row.values[places[i]] = getters[i](doc);
    this.count++;
    return row;
  }
}
