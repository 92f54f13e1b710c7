/** A binary heap with the lowest key on top. How it moves equal keys shows in Redis's replies, and is the same here. */
export class BinaryHeap<T> {
  private readonly items: T[] = [];
  private readonly keys: number[] = [];

  get size(): number {
    return this.items.length;
  }

  get top(): T {
    return this.items[0];
  }

  /** Infinity if it is empty. */
  get lowest(): number {
    return this.keys.length > 0 ? this.keys[0] : Infinity;
  }

  /** All that have the lowest key, each before those below it. */
  tied(at = 0, found: T[] = []): T[] {
    if (at >= this.size || this.keys[at] !== this.keys[0]) return found;
    found.push(this.items[at]);
    return this.tied(2 * at + 2, this.tied(2 * at + 1, found));
  }

  add(item: T, key: number): void {
    const { items, keys } = this;
    let at = items.length;
    for (let parent = (at - 1) >> 1; at > 0 && key <= keys[parent]; at = parent, parent = (at - 1) >> 1) {
      items[at] = items[parent];
      keys[at] = keys[parent];
    }
    items[at] = item;
    keys[at] = key;
  }

  takeTop(): T {
    const { top } = this;
    const last = this.items.pop()!;
    const key = this.keys.pop()!;
    if (this.size > 0) this.replaceTop(last, key);
    return top;
  }

  replaceTop(item: T, key: number): void {
    const { items, keys } = this;
    let at = 0;
    for (let child = 1; child < keys.length; at = child, child = 2 * at + 1) {
      if (child + 1 < keys.length && keys[child + 1] < keys[child]) child++;
      if (keys[child] >= key) break;
      items[at] = items[child];
      keys[at] = keys[child];
    }
    items[at] = item;
    keys[at] = key;
  }
}
