// Where a real server sorts only a part of a list, ties come out as the quicksort of Bentley and McIlroy leaves them
// ("Engineering a Sort Function", 1993; see NOTICE). The two sizes here are the paper's.

export type Comparison<T> = (a: T, b: T) => number;

/** From its start up to its end. */
type Span = readonly [start: number, end: number];

const SMALL = 7;
const LARGE = 40;

class Quicksort<T> {
  constructor(
    private readonly items: T[],
    private readonly compare: Comparison<T>,
  ) {}

  /** Brings a span nearer to order, and gives the parts of it that are still unsorted. */
  refine([start, end]: Span): Span[] {
    if (end - start >= SMALL) return this.partition(start, end);
    this.items
      .slice(start, end)
      .sort(this.compare)
      .forEach((item, i) => (this.items[start + i] = item));
    return [];
  }

  /** The middle item, the median of three, or for a large span Tukey's ninther. */
  private pivotOf(start: number, end: number): number {
    const size = end - start;
    const middle = start + (size >> 1);
    if (size === SMALL) return middle;
    if (size <= LARGE) return this.median(start, middle, end - 1);
    const step = size >> 3;
    const around = (at: number): number => this.median(at - step, at, at + step);
    return this.median(around(start + step), around(middle), around(end - 1 - step));
  }

  private median(a: number, b: number, c: number): number {
    const order = (i: number, j: number): number => this.compare(this.items[i], this.items[j]);
    const direction = order(a, b) < 0 ? 1 : -1;
    if (direction * order(b, c) < 0) return b;
    return order(a, c) < 0 === direction > 0 ? c : a;
  }

  /** The paper's split-end partition: the pivot's equals gather at both ends, and then move to the middle. */
  private partition(start: number, end: number): Span[] {
    const { items, compare } = this;
    this.swap(start, this.pivotOf(start, end));
    const pivot = items[start];
    let lessStart = start + 1;
    let lessEnd = lessStart;
    let greaterStart = end;
    let greaterEnd = end;
    while (lessEnd < greaterStart) {
      const side = compare(items[lessEnd], pivot);
      if (side === 0) this.swap(lessStart++, lessEnd);
      if (side <= 0) lessEnd++;
      // This item is greater, so it changes places with the last one that is less, if there is any.
      while (side > 0 && --greaterStart > lessEnd) {
        const otherSide = compare(items[greaterStart], pivot);
        if (otherSide === 0) this.swap(greaterStart, --greaterEnd);
        else if (otherSide < 0) {
          this.swap(lessEnd++, greaterStart);
          break;
        }
      }
    }
    this.exchange(start, lessStart, lessEnd);
    this.exchange(greaterStart, greaterEnd, end);
    return [
      [start, start + lessEnd - lessStart],
      [end - (greaterEnd - greaterStart), end],
    ];
  }

  /** Lets the items before `border` and those after it change sides, moving as few as it can. */
  private exchange(start: number, border: number, end: number): void {
    const count = Math.min(border - start, end - border);
    for (let i = 0; i < count; i++) this.swap(start + i, end - count + i);
  }

  private swap(a: number, b: number): void {
    const item = this.items[a];
    this.items[a] = this.items[b];
    this.items[b] = item;
  }
}

/** The items that a sort would put from `start` up to `end`; `items` is reordered. A whole list is sorted stably. */
export function sortedSlice<T>(items: T[], compare: Comparison<T>, start: number, end: number): T[] {
  if (start === 0 && end >= items.length) return items.sort(compare);
  const quicksort = new Quicksort(items, compare);
  const unsorted: Span[] = [[0, items.length]];
  for (let span; (span = unsorted.pop());) {
    if (span[0] < end && span[1] > start) unsorted.push(...quicksort.refine(span));
  }
  return items.slice(start, end);
}
