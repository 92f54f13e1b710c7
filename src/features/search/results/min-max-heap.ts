/**
 * The min-max heap of Atkinson, Sack, Santoro and Strothotte. Groups have no age to settle their ties, so their order
 * in Redis is the one that this leaves them in.
 */
export class MinMaxHeap<T> {
  /** From place 1, with the item that would come last on top. */
  private readonly items: T[] = [undefined as T];

  constructor(private readonly isAhead: (a: T, b: T) => boolean) {}

  get size(): number {
    return this.items.length - 1;
  }

  get last(): T {
    return this.items[1];
  }

  add(item: T): void {
    let at = this.items.push(item) - 1;
    let isFrontLevel = Math.clz32(at) % 2 === 0;
    if (at > 1 && this.belongsAbove(at, at >> 1, !isFrontLevel)) {
      this.swap(at, (at >>= 1));
      isFrontLevel = !isFrontLevel;
    }
    while (at > 3 && this.belongsAbove(at, at >> 2, isFrontLevel)) this.swap(at, (at >>= 2));
  }

  replaceLast(item: T): void {
    this.items[1] = item;
    this.sink(1, false);
  }

  /** Empties it. */
  takeInOrder(): T[] {
    const { items } = this;
    const sorted: T[] = [];
    while (items.length > 1) {
      const first = items.length <= 3 ? items.length - 1 : this.isAhead(items[2], items[3]) ? 2 : 3;
      sorted.push(items[first]);
      this.swap(first, items.length - 1);
      items.pop();
      this.sink(first, true);
    }
    return sorted;
  }

  private belongsAbove(a: number, b: number, isFrontLevel: boolean): boolean {
    return this.isAhead(this.items[a], this.items[b]) === isFrontLevel;
  }

  private swap(a: number, b: number): void {
    const { items } = this;
    const item = items[a];
    items[a] = items[b];
    items[b] = item;
  }

  private sink(place: number, isFrontLevel: boolean): void {
    const end = this.items.length;
    for (let at = place; 2 * at < end;) {
      let next = 0;
      // The children that have none of their own, and then the grandchildren.
      for (let other = 2 * at; other < end && other < 4 * at + 4; other = other === 2 * at + 1 ? 4 * at : other + 1) {
        const isCandidate = other >= 4 * at || 2 * other >= end;
        if (isCandidate && (next === 0 || !this.belongsAbove(next, other, isFrontLevel))) next = other;
      }
      if (!this.belongsAbove(next, at, isFrontLevel)) return;
      this.swap(next, at);
      if (next < 4 * at) return;
      if (!this.belongsAbove(next, next >> 1, isFrontLevel)) this.swap(next, next >> 1);
      at = next;
    }
  }
}
