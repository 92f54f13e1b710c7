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
    if (this.cutoff === undefined ? this.count === 0 : !(this.compare(item, this.cutoff) < 0)) return false;
    if (this.items.push(item) >= 2 * this.count) this.cutoff = this.inOrder().at(-1);
    return true;
  }

  inOrder(): T[] {
    const { items } = this;
    items.sort(this.compare);
    if (items.length > this.count) items.length = this.count;
    return items;
  }
}
