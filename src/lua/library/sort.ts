import { failure } from '../machine';
import { rawSet, type Table } from '../table';
import type { Value } from '../values';

// A script sees where ties land and every call of its order function, so this is Lua 5.1's sort (see NOTICE):
// Sedgewick's quicksort on the median of three, which finishes the smaller side first.

type Order = (a: Value, b: Value) => boolean;

class Sorter {
  constructor(
    private readonly table: Table,
    private readonly isBefore: Order,
  ) {}

  sort(): void {
    /** The first and last index of each part that is still to do. */
    const parts = [1, this.table.length];
    while (parts.length > 0) {
      const last = parts.pop() as number;
      const first = parts.pop() as number;
      if (last > first) this.putInOrder(first, last);
      if (last - first < 2) continue;
      const middle = (first + last) >>> 1;
      if (!this.putInOrder(first, middle)) this.putInOrder(middle, last);
      if (last - first < 3) continue;
      const border = this.partition(first, middle, last);
      if (border - first < last - border) parts.push(border + 1, last, first, border - 1);
      else parts.push(first, border - 1, border + 1, last);
    }
  }

  /** Whether the two had to change places. */
  private putInOrder(left: number, right: number): boolean {
    const leftValue = this.table.get(left);
    const rightValue = this.table.get(right);
    if (!this.isBefore(rightValue, leftValue)) return false;
    rawSet(this.table, left, rightValue);
    rawSet(this.table, right, leftValue);
    return true;
  }

  /** Splits a part around its middle value, and tells where that ends up. */
  private partition(first: number, middle: number, last: number): number {
    const pivot = this.table.get(middle);
    const shelf = last - 1;
    this.swap(middle, shelf);
    let left = this.scan(first, 1, last, pivot);
    let right = this.scan(shelf, -1, first, pivot);
    while (left <= right) {
      this.swap(left, right);
      left = this.scan(left, 1, last, pivot);
      right = this.scan(right, -1, first, pivot);
    }
    this.swap(shelf, left);
    return left;
  }

  /** The next index in a direction whose value may belong on the pivot's other side. A sound order finds one in time. */
  private scan(from: number, step: 1 | -1, bound: number, pivot: Value): number {
    for (let index = from + step; ; index += step) {
      const value = this.table.get(index);
      if (!(step > 0 ? this.isBefore(value, pivot) : this.isBefore(pivot, value))) return index;
      if ((index - bound) * step > 0) throw failure('invalid order function for sorting');
    }
  }

  private swap(a: number, b: number): void {
    const value = this.table.get(a);
    rawSet(this.table, a, this.table.get(b));
    rawSet(this.table, b, value);
  }
}

export const sortTable = (table: Table, isBefore: Order): void => new Sorter(table, isBefore).sort();
