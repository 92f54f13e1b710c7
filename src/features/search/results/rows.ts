import type { Bytes, Reply } from '../../../protocol/reply';
import type { Hash } from '../../../types/hash/hash';
import type { TableOrder } from '../../../data/table-order';
import type { Scope } from '../expression/functions';
import { EXHAUSTED } from '../query/matchers';
import type { Doc } from '../store/doc';
import { fieldReader } from '../store/reading';
import type { Prepared } from './prepare';
import { compareValues, refuseText, type Value } from './values';

/** One result on its way to the reply. After GROUPBY it has no document. */
export class Row implements Scope {
  matchedTerms?: Bytes[] = undefined;
  complaint?: Bytes = undefined;
  /** The value that it was sorted by, which its content may show in another form. */
  sortKey?: Value = undefined;
  explanation?: Reply = undefined;

  constructor(
    public doc?: Doc,
    public score = 0,
    readonly values: (Value | undefined)[] = [],
  ) {}
}

/** Gives the next one, or undefined at the end. */
export type Stream<T> = () => T | undefined;

export function streamOf<T>(items: readonly T[]): Stream<T> {
  let at = 0;
  return () => items[at++];
}

export function drain<T>(stream: Stream<T>): T[] {
  const items: T[] = [];
  for (let item = stream(); item; item = stream()) items.push(item);
  return items;
}

export type Column = readonly (Value | undefined)[];

/** Rows as GROUPBY takes them: a column at each of the places that it reads. */
export interface Table {
  readonly size: number;
  readonly columns: readonly Column[];
}

export function tableOf(rows: Stream<Row>, places: readonly number[]): Table {
  const columns: (Value | undefined)[][] = [];
  for (const place of places) columns[place] = [];
  let size = 0;
  for (let row = rows(); row; row = rows(), size++) {
    for (let i = 0; i < places.length; i++) columns[places[i]][size] = row.values[places[i]];
  }
  return { size, columns };
}

/** By the place of their values. One that is not shown has none. */
export type Names = readonly (Bytes | undefined)[];

/** The names of a row's values. A reply shows them in this order. */
export class Columns {
  readonly names: Bytes[] = [];
  /** By place. */
  readonly isComputed: boolean[] = [];
  private readonly places = new Map<Bytes, number>();

  find(name: Bytes): number | undefined {
    return this.places.get(name);
  }

  obtain(name: Bytes): number {
    let place = this.places.get(name);
    if (place === undefined) this.places.set(name, (place = this.names.push(name) - 1));
    return place;
  }

  /** Obtains one that the query works out. A field of the same name is not loaded over it. */
  compute(name: Bytes): number {
    const place = this.obtain(name);
    this.isComputed[place] = true;
    return place;
  }
}

/** A column that has the name of the field for a document's score, language or payload is in no reply. */
export function withoutHidden({ index: { definition } }: Prepared, names: Names): Names {
  const { scoreField, languageField, payloadField } = definition;
  if ((scoreField ?? languageField ?? payloadField) === undefined) return names;
  return names.map((name) =>
    name === scoreField || name === languageField || name === payloadField ? undefined : name,
  );
}

export interface Getter {
  (doc: Doc): Value | undefined;
  /** Set if it gives the document's own value at this place, whenever there is one. */
  readonly kept?: number;
}

const keptOr = (kept: number, otherwise?: Getter): Getter =>
  Object.assign((doc: Doc) => doc.values?.[kept] ?? otherwise?.(doc), { kept });

/** The matching documents, with the plan's matcher standing on each in turn. */
export function matchesOf({ index: { docs }, plan: { root } }: Prepared): Stream<Doc> {
  return () => {
    for (let { id } = root; id !== EXHAUSTED && (id = root.next()) !== EXHAUSTED;) if (docs[id]) return docs[id];
    return undefined;
  };
}

/** Whether the index holds a SORTABLE attribute in another form than a reply shows. */
function isHeldOtherwise({ index, request }: Prepared, name: Bytes): boolean {
  const attribute = index.attribute(name);
  if (!attribute?.field.flags.has('SORTABLE')) return false;
  return !attribute.keepsOriginal || (index.definition.keyType === 'JSON' && !request.selectsAll);
}

/** A column that is there already is not loaded over, unless it has the index's form of a value. */
export function needsLoading(prepared: Prepared, columns: Columns, name: Bytes): boolean {
  const place = columns.find(name);
  return place === undefined || (!columns.isComputed[place] && isHeldOtherwise(prepared, name));
}

/** Reads an attribute or a path from the key itself, unless the index holds it just as it is. */
export function loaderOf(prepared: Prepared, path: Bytes): Getter {
  const { index, request } = prepared;
  const attribute = index.attribute(path);
  const read = fieldReader(index.definition, path, request.selectsAll);
  if (!attribute?.keepsValue || isHeldOtherwise(prepared, path)) return read;
  // A document that is older than the attribute has no value for it.
  return keptOr(attribute.place, attribute.field.flags.has('SORTABLE') ? undefined : read);
}

/** The value that the index holds for a SORTABLE attribute. Undefined for any other name. */
export function sortableOf({ index }: Prepared, name: Bytes): Getter | undefined {
  const attribute = index.attribute(name);
  return attribute?.field.flags.has('SORTABLE') ? keptOr(attribute.place) : undefined;
}

/** Puts a whole document in a row: each field of a hash, or the root of a JSON document. */
export function wholeLoaderOf(prepared: Prepared, columns: Columns, order: TableOrder): (row: Row) => void {
  const { definition } = prepared.index;
  if (definition.keyType === 'JSON') {
    const root = loaderOf(prepared, '$');
    return ({ doc, values }) => (values[columns.obtain('$')] = root(doc!));
  }
  const { names, isComputed } = columns;
  /** By slot, for the hash before. Most have the same fields in the same slots. */
  const places: number[] = [];
  return ({ doc, values }) => {
    const hash = doc!.source as Hash;
    const { bySlot } = hash.fields;
    for (let slot = 0; 2 * slot < bySlot.length; slot++) {
      const name = bySlot[2 * slot];
      if (slot === places.length || name !== names[places[slot]]) {
        // A hash's own order is slow to work out, and matters only for a name that has no column yet.
        if (columns.find(name) === undefined) hash.list(order, (_, one) => columns.obtain(one));
        places[slot] = columns.find(name)!;
      }
      const place = places[slot];
      if (isComputed[place]) values[place] ??= sortableOf(prepared, name)?.(doc!);
      else values[place] = bySlot[2 * slot + 1];
    }
  };
}

export interface SortColumn {
  readonly place: number;
  readonly isDescending: boolean;
}

const idOf = ({ doc }: Row): number => doc?.id ?? 0;

export const byScore = (a: Row, b: Row): number => b.score - a.score || (a.doc?.id ?? 0) - (b.doc?.id ?? 0);

/** A row that lacks a value comes last either way. Ties go by age, in the direction of the last column. */
export function byColumns(columns: readonly SortColumn[]): (a: Row, b: Row) => number {
  const tieSign = columns[columns.length - 1].isDescending ? -1 : 1;
  return (a, b) => {
    for (let i = 0; i < columns.length; i++) {
      const { place, isDescending } = columns[i];
      const x = a.values[place];
      const y = b.values[place];
      if (x === undefined || y === undefined) {
        if (x !== y) return x === undefined ? 1 : -1;
      } else {
        const order = typeof x === 'number' && typeof y === 'number' ? x - y || 0 : compareValues(x, y, refuseText);
        if (order !== 0) return isDescending ? -order : order;
      }
    }
    return tieSign * (idOf(a) - idOf(b));
  };
}
