import type { Random } from '../../../data/random';
import { ReplyError, type Bytes, type Protocol } from '../../../protocol/reply';
import { fail } from '../arguments';
import { compileExpression, type Evaluate } from '../expression/compile';
import { parseExpression } from '../expression/parser';
import { wordsOf } from '../query/matchers';
import { Best } from './best';
import { group } from './groups';
import type { Prepared } from './prepare';
import { compileReducer } from './reducers';
import { CUT_SHORT, type Page } from './reply';
import { DEFAULT_LIMIT, type Arrangement, type Step } from './request';
import {
  byColumns,
  byScore,
  Columns,
  drain,
  loaderOf,
  matchesOf,
  Row,
  sortableOf,
  streamOf,
  wholeLoaderOf,
  type Getter,
  type Stream,
} from './rows';
import { sortGroups } from './sort-groups';
import { isTrue } from './values';

/** For a stage that must see all of its input before it gives a row. */
function afterAll(compute: () => Row[]): Stream<Row> {
  let rows: Stream<Row> | undefined;
  return () => (rows ??= streamOf(compute()))();
}

function sliced(rows: Stream<Row>, start: number, end: number): Stream<Row> {
  let drawn = 0;
  return () => {
    for (; drawn < start; drawn++) if (!rows()) return undefined;
    return drawn++ < end ? rows() : undefined;
  };
}

/** The pipeline of FT.AGGREGATE. Rows are drawn through it one at a time, which is what its totals show. */
export class Aggregation {
  isDone = false;
  private rows: Stream<Row>;
  private columns = new Columns();
  /** How many rows the index, or else the last GROUPBY, has given since the last page. */
  private total = 0;
  private isGrouped = false;
  private loadsWhole = false;
  private countsOnly = false;
  private needsTerms = false;

  constructor(
    private readonly prepared: Prepared,
    private readonly random: Random,
  ) {
    const { request, plan } = prepared;
    let source = this.matches();
    this.rows = () => {
      const row = source();
      if (row) this.total++;
      return row;
    };
    for (const name of plan.distances.keys()) this.columns.obtain(name);
    if (request.has('ADDSCORES')) {
      const place = this.columns.obtain('__score');
      this.each((row) => (row.values[place] = row.score));
    }
    for (const step of request.steps) this.add(step);
    if (request.cursor || plan.nearest) source = this.held(source);
  }

  /** An error in the first row is thrown. One in a later row only ends the results, as in Redis. */
  read(count: number, protocol: Protocol): Page {
    const rows: Row[] = [];
    let warning = this.prepared.plan.isCutShort ? CUT_SHORT : undefined;
    let totalAtFirst: number | undefined;
    this.total = 0;
    try {
      while (rows.length < count && !this.isDone) {
        const row = this.rows();
        totalAtFirst ??= this.total;
        if (row) rows.push(row);
        else this.isDone = true;
      }
    } catch (error) {
      this.isDone = true;
      if (rows.length === 0 || !(error instanceof ReplyError)) throw error;
      warning = error.message;
    }
    const total = protocol === 2 ? (totalAtFirst ?? 0) : this.total;
    return { total, rows: this.countsOnly ? [] : rows, names: this.columns.names, warning };
  }

  private matches(): Stream<Row> {
    const { request, plan, scorer } = this.prepared;
    const next = matchesOf(this.prepared);
    const isScored = request.has('ADDSCORES') || request.has('WITHSCORES');
    const isExplained = request.has('EXPLAINSCORE');
    return () => {
      const doc = next();
      if (!doc) return undefined;
      const row = new Row(doc, isScored ? scorer.score(doc) : 0);
      for (const distances of plan.distances.values()) row.values.push(distances.get(doc.id));
      if (isExplained) row.explanation = scorer.explain(doc);
      if (this.needsTerms) row.matchedTerms = wordsOf(plan.root).map(({ postings }) => postings.text);
      return row;
    };
  }

  /** Finds all the documents at once: for KNN, to give the nearest first, and for a cursor, which outlives the plan. */
  private held(source: Stream<Row>): Stream<Row> {
    const {
      index,
      plan: { nearest },
    } = this.prepared;
    const found = drain(source);
    const next = streamOf(nearest ? found.sort((a, b) => nearest.get(a.doc!.id)! - nearest.get(b.doc!.id)!) : found);
    return () => {
      let row = next();
      while (row && index.docs[row.doc!.id] !== row.doc) row = next();
      return row;
    };
  }

  private each(change: (row: Row) => unknown): void {
    const { rows } = this;
    this.rows = () => {
      const row = rows();
      if (row) change(row);
      return row;
    };
  }

  private fill(name: Bytes, get: Getter): number {
    const place = this.columns.obtain(name);
    this.each((row) => (row.values[place] = get(row.doc!)));
    return place;
  }

  /** A SORTABLE attribute is always at hand. Any other is fetched only where it `mayLoad`. */
  private placeOf(name: Bytes, mayLoad: boolean): number | undefined {
    const { prepared, columns } = this;
    const place = columns.find(name);
    if (place !== undefined || this.isGrouped || !prepared.index.attribute(name)) return place;
    if (this.loadsWhole && prepared.index.definition.keyType === 'HASH') return columns.obtain(name);
    const get = sortableOf(prepared, name) ?? (mayLoad ? loaderOf(prepared, name) : undefined);
    return get && this.fill(name, get);
  }

  private compile(expression: Bytes): Evaluate {
    this.needsTerms ||= /matched_terms/i.test(expression);
    const placeOf = (name: Bytes): number =>
      this.placeOf(name, false) ?? fail(`Property \`${name}\` not loaded nor in pipeline`);
    return compileExpression(parseExpression(expression), placeOf);
  }

  private add(step: Step): void {
    if (step.kind === 'load') this.load(step);
    else if (step.kind === 'group') this.group(step);
    else if (step.kind === 'arrange') this.arrange(step);
    else if (step.kind === 'filter') this.filter(this.compile(step.expression));
    else this.apply(this.compile(step.expression), step.alias);
  }

  private load({ fields }: Step & { kind: 'load' }): void {
    const { prepared, columns } = this;
    if (this.isGrouped) fail('LOAD cannot be applied after projectors or reducers');
    if (fields === 'all') {
      this.loadsWhole = true;
      return this.each(wholeLoaderOf(prepared, columns, this.random.order));
    }
    for (const { name, path } of fields) {
      if (columns.find(name) === undefined || sortableOf(prepared, name)) this.fill(name, loaderOf(prepared, path));
    }
  }

  private apply(evaluate: Evaluate, alias: Bytes): void {
    const place = this.columns.obtain(alias);
    this.each((row) => (row.values[place] = evaluate(row)));
  }

  private filter(evaluate: Evaluate): void {
    const { rows } = this;
    this.rows = () => {
      let row = rows();
      while (row && !isTrue(evaluate(row))) row = rows();
      return row;
    };
  }

  private group({ names, reductions }: Step & { kind: 'group' }): void {
    const columns = new Columns();
    const claim = (name: Bytes): unknown =>
      columns.find(name) === undefined ? columns.obtain(name) : fail(`Property \`${name}\` specified more than once`);
    const places = names.map((name) => {
      const place = this.placeOf(name, true) ?? fail(`No such property \`${name}\``);
      claim(name);
      return place;
    });
    const reducers = reductions.map((reduction) => {
      const reducer = compileReducer(reduction, (name) => this.placeOf(name, true), this.random);
      claim(reduction.alias);
      return reducer;
    });
    const { rows } = this;
    this.rows = afterAll(() => {
      const groups = group(rows, places, reducers);
      this.total = groups.length;
      return groups;
    });
    this.columns = columns;
    this.isGrouped = true;
  }

  private arrange({ keys, offset, limit = DEFAULT_LIMIT }: Arrangement): void {
    const columns = keys?.map(({ name, isDescending }) => ({
      place: this.placeOf(name, true) ?? fail(`Property \`${name}\` not loaded nor in schema`),
      isDescending,
    }));
    this.countsOnly ||= limit === 0;
    const { rows } = this;
    if (this.isGrouped && columns?.length && limit > 0) {
      const { isDescending } = columns[columns.length - 1];
      this.rows = afterAll(() => sortGroups(rows, offset + limit, byColumns(columns), isDescending).slice(offset));
    } else if (columns || limit === 0) {
      this.rows = afterAll(() => {
        const best = new Best<Row>(offset + limit, columns?.length ? byColumns(columns) : byScore);
        for (let row = rows(); row; row = rows()) best.offer(row);
        return best.inOrder().slice(offset);
      });
    } else {
      this.rows = sliced(rows, offset, offset + limit);
    }
    if (columns?.length) this.each((row) => (row.sortKey = row.values[columns[0].place]));
  }
}
