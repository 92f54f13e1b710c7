import { boundary } from '../../../data/boundary';

/** Up to this many new items are put in one by one, and more by sorting. */
const FEW = 64;

/** A list that is put in order only when it is read, so that adding costs next to nothing. */
export class SortedList<T> {
  private items: T[] = [];
  private ordered = 0;

  constructor(private readonly compare: (a: T, b: T) => number) {}

  add(item: T): void {
    this.items.push(item);
  }

  read(): readonly T[] {
    const { items, compare } = this;
    if (items.length - this.ordered > FEW) {
      items.sort(compare);
    } else if (items.length > this.ordered) {
      for (const item of items.splice(this.ordered)) {
        const at = boundary(items, (other) => compare(other, item) <= 0);
        items.splice(at, 0, item);
      }
    }
    this.ordered = items.length;
    return items;
  }

  keep(isKept: (item: T) => boolean): void {
    this.items = this.read().filter(isKept);
    this.ordered = this.items.length;
  }
}
