/**
 * The min-max heap of Atkinson, Sack, Santoro and Strothotte. Where nothing else settles a tie, as among groups, the
 * order in Redis is the one that this leaves.
 */
export class MinMaxHeap<T> {
  /** From place 1, with the least on top. */
  private readonly items: T[] = [undefined as T];

  constructor(private readonly compare: (a: T, b: T) => number) {}

  get size(): number {
    return this.items.length - 1;
  }

  get least(): T {
    return this.items[1];
  }

  get greatest(): T {
    return this.items[this.placeOfGreatest];
  }

  add(item: T): void {
    let at = this.items.push(item) - 1;
    let isMaxLevel = Math.clz32(at) % 2 === 0;
    if (at > 1 && this.belongsAbove(at, at >> 1, !isMaxLevel)) {
      this.swap(at, (at >>= 1));
      isMaxLevel = !isMaxLevel;
    }
    while (at > 3 && this.belongsAbove(at, at >> 2, isMaxLevel)) this.swap(at, (at >>= 2));
  }

  replaceLeast(item: T): void {
    this.items[1] = item;
    this.sink(1, false);
  }

  replaceGreatest(item: T): void {
    const at = this.placeOfGreatest;
    this.items[at] = item;
    if (at > 1 && this.belongsAbove(at, 1, false)) this.swap(at, 1);
    this.sink(at, true);
  }

  /** Empties it. */
  takeFrom(end: 'least' | 'greatest'): T[] {
    const { items } = this;
    const sorted: T[] = [];
    while (items.length > 1) {
      const at = end === 'least' ? 1 : this.placeOfGreatest;
      sorted.push(items[at]);
      this.swap(at, items.length - 1);
      items.pop();
      this.sink(at, at > 1);
    }
    return sorted;
  }

  private get placeOfGreatest(): number {
    return this.size < 3 ? this.size : this.belongsAbove(2, 3, false) ? 3 : 2;
  }

  private belongsAbove(a: number, b: number, isMaxLevel: boolean): boolean {
    const order = this.compare(this.items[a], this.items[b]);
    return isMaxLevel ? order > 0 : order < 0;
  }

  private swap(a: number, b: number): void {
    const { items } = this;
    const item = items[a];
    items[a] = items[b];
    items[b] = item;
  }

  private sink(place: number, isMaxLevel: boolean): void {
    const end = this.items.length;
    for (let at = place; 2 * at < end;) {
      let next = 0;
      // The children that have none of their own, and then the grandchildren.
      for (let other = 2 * at; other < end && other < 4 * at + 4; other = other === 2 * at + 1 ? 4 * at : other + 1) {
        const isCandidate = other >= 4 * at || 2 * other >= end;
        if (isCandidate && (next === 0 || !this.belongsAbove(next, other, isMaxLevel))) next = other;
      }
      if (!this.belongsAbove(next, at, isMaxLevel)) return;
      this.swap(next, at);
      if (next < 4 * at) return;
      if (this.belongsAbove(next, next >> 1, !isMaxLevel)) this.swap(next, next >> 1);
      at = next;
    }
  }
}
