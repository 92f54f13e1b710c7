import { compareIds, type StreamId } from './stream-id';

const PAGE_SIZE = 128;

/** How many of some sorted items have an id below `id`. */
export function countBelow(items: readonly StreamId[], id: StreamId): number {
  let low = 0;
  let high = items.length;
  // Most searches are for the newest ids.
  if (high === 0 || compareIds(items[high - 1], id) < 0) return high;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (compareIds(items[middle], id) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Items in the order of their ids, found by binary search. They lie in pages, so that a change moves few of them. */
export class IdIndex<T extends StreamId> {
  size = 0;
  /** No page is empty. */
  private readonly pages: T[][] = [];
  /** The id at `n` is at or above all of page `n`, and below all of the next. Searching these spares the cache. */
  private readonly fences: StreamId[] = [];

  get first(): T | undefined {
    return this.size === 0 ? undefined : this.pages[0][0];
  }

  get last(): T | undefined {
    if (this.size === 0) return undefined;
    const page = this.pages[this.pages.length - 1];
    return page[page.length - 1];
  }

  get(id: StreamId): T | undefined {
    if (this.size === 0) return undefined;
    const page = this.pages[countBelow(this.fences, id)];
    const item = page.at(countBelow(page, id));
    return item && compareIds(item, id) === 0 ? item : undefined;
  }

  atOrAfter(id: StreamId): T | undefined {
    if (this.size === 0) return undefined;
    const at = countBelow(this.fences, id);
    const page = this.pages[at];
    return page[countBelow(page, id)] ?? this.pages[at + 1]?.[0];
  }

  atOrBefore(id: StreamId): T | undefined {
    return this.get(id) ?? this.before(id);
  }

  before(id: StreamId): T | undefined {
    if (this.size === 0) return undefined;
    const at = countBelow(this.fences, id);
    const below = countBelow(this.pages[at], id);
    return below > 0 ? this.pages[at][below - 1] : this.pages[at - 1]?.at(-1);
  }

  /** The item's id must not be present yet. */
  add(item: T): void {
    const { pages, fences } = this;
    if (this.size++ === 0) pages.push([]);
    const at = countBelow(fences, item);
    const page = pages[at];
    const index = countBelow(page, item);
    if (index === page.length) page.push(item);
    else page.splice(index, 0, item);
    if (page.length <= PAGE_SIZE) return;
    pages.splice(at + 1, 0, page.splice(PAGE_SIZE / 2));
    const { ms, seq } = page[page.length - 1];
    fences.splice(at, 0, { ms, seq });
  }

  /** Removes the item with an id, if there is one, and gives it back. */
  delete(id: StreamId): T | undefined {
    if (this.size === 0) return undefined;
    const at = countBelow(this.fences, id);
    const page = this.pages[at];
    const index = countBelow(page, id);
    const item = page[index];
    if (index === page.length || compareIds(item, id) !== 0) return undefined;
    this.size--;
    if (page.length === 1) this.removePage(at);
    else if (index === 0) page.shift();
    else page.splice(index, 1);
    return item;
  }

  /** The items from `start` on. The index must not change meanwhile. */
  *from(start: StreamId): Generator<T, void> {
    if (this.size === 0) return;
    const { pages } = this;
    let at = countBelow(this.fences, start);
    for (let index = countBelow(pages[at], start); at < pages.length; at++, index = 0) {
      for (const page = pages[at]; index < page.length; index++) yield page[index];
    }
  }

  *[Symbol.iterator](): Generator<T, void> {
    for (const page of this.pages) yield* page;
  }

  private removePage(at: number): void {
    this.pages.splice(at, 1);
    this.fences.splice(at > 0 ? at - 1 : 0, 1);
  }
}
