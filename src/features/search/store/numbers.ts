import { boundary } from '../../../data/boundary';
import type { Bytes } from '../../../protocol/reply';
import { isNumber, type Json } from '../../../types/json/value';
import { fail, parseNumber } from '../arguments';
import { eachOf, type FieldStore } from './field-store';
import { SortedList } from './sorted-list';
import type { Renumbering } from './vocabulary';

export interface Range {
  readonly min: number;
  readonly max: number;
  readonly excludesMin?: boolean;
  readonly excludesMax?: boolean;
}

/** All the entries in the order of their values, and the part of them that lies in a range. */
export interface Span {
  readonly entries: readonly number[];
  readonly start: number;
  readonly end: number;
}

/** Each value is an entry. Entries are numbered as they came, which is in the order of their documents. */
export class NumberStore implements FieldStore<number> {
  ids: number[] = [];
  values: number[] = [];
  private byValue = this.newOrder();

  get records(): number {
    return this.ids.length;
  }

  fromHash(value: Bytes): number[] {
    return [parseNumber(value) ?? fail(`Invalid numeric value: '${value}'`)];
  }

  fromJson(selected: Json[]): number[] {
    return eachOf(selected, isNumber, 'NUMERIC fields can only contain numeric or nulls').map(Number);
  }

  add(id: number, values: number[]): void {
    for (let i = 0; i < values.length; i++) {
      this.byValue.add(this.ids.length);
      this.ids.push(id);
      this.values.push(values[i]);
    }
  }

  renumber(newIds: Renumbering): void {
    const { ids, values } = this;
    [this.ids, this.values, this.byValue] = [[], [], this.newOrder()];
    ids.forEach((id, entry) => newIds[id] > 0 && this.add(newIds[id], [values[entry]]));
  }

  span({ min, max, excludesMin, excludesMax }: Range): Span {
    const { values } = this;
    const entries = this.byValue.read();
    const start = boundary(entries, (entry) => (excludesMin ? values[entry] <= min : values[entry] < min));
    const end = boundary(entries, (entry) => (excludesMax ? values[entry] < max : values[entry] <= max), start);
    return { entries, start, end };
  }

  /** Whether a range reaches between the least value and the greatest. */
  overlaps({ min, max }: Range): boolean {
    const entries = this.byValue.read();
    return entries.length > 0 && this.values[entries[0]] <= max && this.values[entries[entries.length - 1]] >= min;
  }

  private newOrder(): SortedList<number> {
    return new SortedList((a, b) => (this.values[a] < this.values[b] ? -1 : this.values[a] > this.values[b] ? 1 : 0));
  }
}
