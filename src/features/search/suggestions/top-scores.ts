/** The highest-scoring items of those offered. It is a binary heap, whose order shows among equal scores. */
export class TopScores<Item extends { readonly score: number }> {
  private readonly heap: Item[] = [];

  constructor(private readonly count: number) {}

  /** What an item has to beat. */
  get threshold(): number {
    return this.heap.length === this.count ? this.heap[0].score : -Infinity;
  }

  offer(item: Item): void {
    const { heap } = this;
    if (heap.length === this.count) {
      if (item.score <= heap[0].score) return;
      this.takeLowest();
    }
    let at = heap.length;
    for (; at > 0 && item.score <= heap[(at - 1) >> 1].score; at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
    heap[at] = item;
  }

  /** The highest first. */
  takeAll(): Item[] {
    return Array.from({ length: this.heap.length }, () => this.takeLowest()).reverse();
  }

  private takeLowest(): Item {
    const { heap } = this;
    const [lowest] = heap;
    const last = heap.pop()!;
    let at = 0;
    for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
      if (child + 1 < heap.length && heap[child + 1].score < heap[child].score) child++;
      if (heap[child].score >= last.score) break;
      heap[at] = heap[child];
    }
    if (heap.length > 0) heap[at] = last;
    return lowest;
  }
}
