/** Up to this many are kept in order all the time. More are sorted now and then. */
const FEW = 32;

/** Keeps the first `count` items in some order, out of any number, in time that grows with that number alone. */
export class Best<T> {
  private readonly items: T[] = [];
  /** An item that comes after this one is not among them. */
  cutoff?: T = undefined;

  constructor(
    private readonly count: number,
    private readonly compare: (a: T, b: T) => number,
  ) {}

  /** Returns whether it kept the item, for now. */
  offer(item: T): boolean {
    const { items, count, compare, cutoff } = this;
    if (cutoff === undefined ? count === 0 : !(compare(item, cutoff) < 0)) return false;
    if (count > FEW) {
      if (items.push(item) >= 2 * count) this.cutoff = this.inOrder()[count - 1];
      return true;
    }
    let at = cutoff === undefined ? items.length : count - 1;
    for (; at > 0 && compare(item, items[at - 1]) < 0; at--) items[at] = items[at - 1];
    items[at] = item;
    if (items.length === count) this.cutoff = items[count - 1];
    return true;
  }

  inOrder(): T[] {
    const { items, count } = this;
    if (count > FEW) items.sort(this.compare);
    if (items.length > count) items.length = count;
    return items;
  }
}
