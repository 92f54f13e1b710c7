import { scramble, TableOrder } from './table-order';

const { floor } = Math;

/** A small seedable generator (a Weyl sequence through an integer hash), so that a run can be replayed. */
export class Random {
  /** The same seed decides the order of whatever Redis keeps in a hash table. */
  readonly order: TableOrder;
  private state: number;

  constructor(seed: number = Math.random() * 2 ** 32) {
    this.state = seed | 0;
    this.order = new TableOrder(scramble(~seed));
  }

  /** A number in [0, 1). */
  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return (scramble(this.state) >>> 0) / 2 ** 32;
  }

  /** An integer in [0, bound). */
  below(bound: number): number {
    return floor(this.next() * bound);
  }

  /** `count` different integers in [0, bound), in O(count): a shuffle that only notes what it moved. */
  distinct(count: number, bound: number): number[] {
    const moved = new Map<number, number>();
    const picks: number[] = [];
    for (let last = bound - 1; picks.length < count; last--) {
      const pick = this.below(last + 1);
      picks.push(moved.get(pick) ?? pick);
      moved.set(pick, moved.get(last) ?? last);
    }
    return picks;
  }

  /** Lower-case hexadecimal digits, for ids. */
  hex(length: number): string {
    return Array.from({ length }, () => this.below(16).toString(16)).join('');
  }
}
