import { EXHAUSTED, wordsOf } from '../query/matchers';
import type { Prepared } from './prepare';
import { Row, type Getter } from './rows';

/** The first stage of an aggregation: a row for each document that matches. Its options are set before it is read. */
export class Source {
  /** How many rows it has given. */
  count = 0;
  /** Set if no later stage keeps a row or leaves a column unfilled, so that one row can serve for all. */
  reusesRow = false;
  needsTerms = false;
  private readonly places: number[] = [];
  private readonly getters: Getter[] = [];
  private readonly isScored: boolean;
  private readonly isExplained: boolean;
  private readonly shared = new Row();
  private id = 0;

  constructor(private readonly prepared: Prepared) {
    const { request } = prepared;
    this.isScored = request.has('ADDSCORES') || request.has('WITHSCORES');
    this.isExplained = request.has('EXPLAINSCORE');
  }

  fill(place: number, get: Getter): void {
    this.places.push(place);
    this.getters.push(get);
  }

  next(): Row | undefined {
    const { prepared, places, getters } = this;
    const { root } = prepared.plan;
    let doc;
    while (!doc) {
      if (this.id === EXHAUSTED || (this.id = root.next()) === EXHAUSTED) return undefined;
      doc = prepared.index.docs[this.id];
    }
    const row = this.reusesRow ? this.shared : new Row();
    row.doc = doc;
    if (this.isScored) row.score = prepared.scorer.score(doc);
    if (this.isExplained) row.explanation = prepared.scorer.explain(doc);
    if (this.needsTerms) row.matchedTerms = wordsOf(root).map(({ postings }) => postings.text);
    for (let i = 0; i < getters.length; i++) row.values[places[i]] = getters[i](doc);
    this.count++;
    return row;
  }
}
