import type { Random } from '../../../data/random';
import { ReplyError, type Bytes, type Protocol } from '../../../protocol/reply';
import { fail } from '../arguments';
import { compileExpression, type Evaluate } from '../expression/compile';
import { parseExpression } from '../expression/parser';
import { Best } from '../../../data/best';
import { groupsOf } from './groups';
import type { Prepared } from './prepare';
import { compileReducer } from './reducers';
import { CUT_SHORT, type Page, type Pages } from './reply';
import { DEFAULT_LIMIT, type Arrangement, type Step } from './request';
import {
  byColumns,
  byScore,
  Columns,
  drain,
  loaderOf,
  needsLoading,
  type Row,
  sortableOf,
  streamOf,
  tableOf,
  wholeLoaderOf,
  withoutHidden,
  type Getter,
  type Stream,
} from './rows';
import { sortGroups } from './sort-groups';
import { Source } from './source';
import { isTrue, Selection } from './values';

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

type Filling = [place: number, get: Getter];

/** The pipeline of FT.AGGREGATE. Rows are drawn through it one at a time, which is what its totals show. */
export class Aggregation implements Pages {
  isDone = false;
  columns = new Columns();
  private readonly source: Source;
  private rows: Stream<Row>;
  /** How many groups the last GROUPBY has made, on the page where it ran. */
  private total?: number = undefined;
  private isGrouped = false;
  private loadsWhole = false;
  private countsOnly = false;
  /** Whether the rows come straight from the source. */
  private isDirect = true;
  private lastFilling?: { stage: Stream<Row>; fields: Filling[] } = undefined;
  private complaint?: Bytes = undefined;

  constructor(
    private readonly prepared: Prepared,
    private readonly random: Random,
  ) {
    const { request, plan } = prepared;
    const source = (this.source = new Source(prepared));
    this.rows = () => source.next();
    plan.distances.forEach((distances, name) => source.fill(this.columns.compute(name), ({ id }) => distances.get(id)));
    const find = request.cursor || plan.nearest ? this.hold() : undefined;
    if (request.flags.ADDSCORES) {
      const place = this.columns.obtain('__score');
      this.each((row) => (row.values[place] = row.score));
    }
    for (const step of request.steps) this.add(step);
    find?.();
  }

  /** An error in the first row is thrown. One in a later row only ends the results, as in Redis. */
  read(count: number, protocol: Protocol): Page {
    const rows: Row[] = [];
    let warning = this.prepared.plan.isCutShort ? CUT_SHORT : undefined;
    let totalAtFirst: number | undefined;
    this.total = undefined;
    this.source.count = 0;
    try {
      while (rows.length < count && !this.isDone) {
        const row = this.rows();
        if (totalAtFirst === undefined && this.complaint !== undefined) fail(this.complaint);
        totalAtFirst ??= this.total ?? this.source.count;
        if (row) rows.push(row);
        else this.isDone = true;
      }
    } catch (error) {
      this.isDone = true;
      if (rows.length === 0 || !(error instanceof ReplyError)) throw error;
      warning = error.message;
    }
    const total = protocol === 2 ? (totalAtFirst ?? 0) : (this.total ?? this.source.count);
    return {
      total,
      rows: this.countsOnly ? [] : rows,
      names: withoutHidden(this.prepared, this.columns.names),
      warning,
    };
  }

  /** Gives what finds all the documents at once: for KNN, to put the nearest first, and for a cursor, which outlives the plan. */
  private hold(): () => void {
    const {
      index,
      plan: { nearest },
    } = this.prepared;
    const { rows } = this;
    let next: Stream<Row>;
    this.append(() => {
      let row = next();
      while (row && index.docs[row.doc!.id] !== row.doc) row = next();
      if (row) this.source.count++;
      return row;
    });
    return () => {
      const found = drain(rows);
      const byId = new Map(nearest && found.map((row) => [row.doc!.id, row]));
      next = streamOf(nearest ? [...nearest.keys()].flatMap((id) => byId.get(id) ?? []) : found);
    };
  }

  private append(rows: Stream<Row>): void {
    this.rows = rows;
    this.isDirect = false;
  }

  private each(change: (row: Row) => unknown): void {
    const { rows } = this;
    this.append(() => {
      const row = rows();
      if (row) change(row);
      return row;
    });
  }

  private fill(name: Bytes, get: Getter): number {
    const place = this.columns.obtain(name);
    if (this.isDirect) this.source.fill(place, get);
    else this.fillingStage().push([place, get]);
    return place;
  }

  /** Fields that are loaded one after another share a stage, as each stage deepens the stack. */
  private fillingStage(): Filling[] {
    if (this.lastFilling?.stage === this.rows) return this.lastFilling.fields;
    const fields: Filling[] = [];
    this.each((row) => {
      for (const [place, get] of fields) row.values[place] = get(row.doc!);
    });
    this.lastFilling = { stage: this.rows, fields };
    return fields;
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
    this.source.needsTerms ||= /matched_terms/i.test(expression);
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
      if (needsLoading(prepared, columns, name)) this.fill(name, loaderOf(prepared, path));
    }
  }

  private apply(evaluate: Evaluate, alias: Bytes): void {
    const place = this.columns.compute(alias);
    this.each((row) => {
      const value = evaluate(row);
      row.values[place] = value instanceof Selection ? new Selection(value.first, value.all, true) : value;
      this.complaint ??= row.complaint;
    });
  }

  private filter(evaluate: Evaluate): void {
    const { rows } = this;
    this.append(() => {
      let row = rows();
      for (; row; row = rows()) {
        const passes = isTrue(evaluate(row));
        this.complaint ??= row.complaint;
        if (passes) break;
      }
      return row;
    });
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
    const read = [...places];
    const placeOf = (name: Bytes): number | undefined => {
      const place = this.placeOf(name, true);
      if (place !== undefined) read.push(place);
      return place;
    };
    const reducers = reductions.map((reduction) => {
      const reducer = compileReducer(reduction, placeOf, this.random);
      claim(reduction.alias);
      return reducer;
    });
    const { rows, isDirect } = this;
    this.append(
      afterAll(() => {
        const groups = groupsOf(isDirect ? this.source.table() : tableOf(rows, read), places, reducers);
        this.total = groups.length;
        return groups;
      }),
    );
    this.columns = columns;
    this.isGrouped = true;
  }

  private arrange({ keys, offset, limit = DEFAULT_LIMIT }: Arrangement): void {
    // With `LIMIT 0 0` Redis does not look at the names.
    const columns = (limit === 0 ? [] : keys)?.map(({ name, isDescending }) => ({
      place: this.placeOf(name, true) ?? fail(`Property \`${name}\` not loaded nor in schema`),
      isDescending,
    }));
    this.countsOnly ||= limit === 0;
    const { rows } = this;
    if (this.isGrouped && columns?.length) {
      const { isDescending } = columns[columns.length - 1];
      this.append(afterAll(() => sortGroups(rows, offset + limit, byColumns(columns), isDescending).slice(offset)));
    } else if (columns || this.prepared.request.isSearch) {
      this.append(
        afterAll(() => {
          const best = new Best<Row>(offset + limit, columns?.length ? byColumns(columns) : byScore);
          for (let row = rows(); row; row = rows()) best.offer(row);
          return best.inOrder().slice(offset);
        }),
      );
    } else {
      this.append(sliced(rows, offset, offset + limit));
    }
    if (columns?.length) this.each((row) => (row.sortKey = row.values[columns[0].place]));
  }
}
