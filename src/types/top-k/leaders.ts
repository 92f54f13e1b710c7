import type { Bytes } from '../../protocol/reply';

/** The k items with the highest counts, as a binary heap whose root has the lowest. A vacant place counts 0. */
export class Leaders {
  readonly counts: Uint32Array;
  /** By place. It is sparse, so that a large k costs nothing until it is used. */
  readonly items: (Bytes | undefined)[] = [];
  readonly places = new Map<Bytes, number>();

  constructor(k: number) {
    this.counts = new Uint32Array(k);
  }

  /** Gives the item that had to leave to make room, if one did. */
  offer(item: Bytes, count: number): Bytes | undefined {
    if (count < this.counts[0]) return undefined;
    const place = this.places.get(item);
    const expelled = place === undefined ? this.items[0] : undefined;
    if (expelled !== undefined) this.places.delete(expelled);
    this.sink(place ?? 0, item, count);
    return expelled;
  }

  /** The places that are taken, the highest count first. Equal counts are in the order of their places. */
  ranked(): number[] {
    const { counts } = this;
    return Array.from(this.places.values()).sort((a, b) => counts[b] - counts[a] || a - b);
  }

  put(place: number, item: Bytes | undefined, count: number): void {
    this.counts[place] = count;
    this.items[place] = item;
    if (item !== undefined) this.places.set(item, place);
  }

  /** Which of two equal counts is expelled first depends on how ties are broken here. */
  private sink(start: number, item: Bytes, count: number): void {
    const { counts } = this;
    let place = start;
    for (let child = 2 * place + 1; child < counts.length; child = 2 * place + 1) {
      if (counts[child + 1] < counts[child]) child++;
      if (place === start ? counts[child] > count : counts[child] >= count) break;
      this.put(place, this.items[child], counts[child]);
      place = child;
    }
    this.put(place, item, count);
  }
}
