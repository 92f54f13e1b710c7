import { boundary } from '../../../data/boundary';
import { detached } from '../../../protocol/bytes';
import type { Bytes } from '../../../protocol/reply';
import { SortedList } from './sorted-list';

/** For each id that a document had, its new one, or 0 if it is gone. */
export type Renumbering = Int32Array;

export const renumbered = (ids: readonly number[], newIds: Renumbering): number[] =>
  ids.map((id) => newIds[id]).filter((id) => id > 0);

/** The documents that have a word or a tag. Those that are gone stay in it until they are collected, as in Redis. */
export class Postings {
  /** In ascending order. */
  ids: number[] = [];

  constructor(readonly text: Bytes) {}

  renumber(newIds: Renumbering): void {
    this.ids = renumbered(this.ids, newIds);
  }
}

/** The words of an index, or the tags of one field. */
export class Vocabulary<T extends Postings> {
  private readonly byText = new Map<Bytes, T>();
  private readonly list = new SortedList<T>((a, b) => (a.text < b.text ? -1 : 1));

  constructor(private readonly kind: new (text: Bytes) => T) {}

  get size(): number {
    return this.byText.size;
  }

  /** How many pairs of an entry and a document it has. */
  get records(): number {
    return this.find('').reduce((sum, { ids }) => sum + ids.length, 0);
  }

  get(text: Bytes): T | undefined {
    return this.byText.get(text);
  }

  obtain(text: Bytes): T {
    let postings = this.byText.get(text);
    if (!postings) {
      postings = new this.kind(detached(text));
      this.byText.set(postings.text, postings);
      this.list.add(postings);
    }
    return postings;
  }

  /** In the order of their bytes, up to `limit` entries that begin with a prefix and pass a test. */
  find(prefix: Bytes, passes: (postings: T) => boolean = () => true, limit = Infinity): T[] {
    const all = this.list.read();
    const found: T[] = [];
    let at = boundary(all, ({ text }) => text < prefix);
    for (; at < all.length && found.length < limit && all[at].text.startsWith(prefix); at++) {
      if (passes(all[at])) found.push(all[at]);
    }
    return found;
  }

  renumber(newIds: Renumbering): void {
    this.list.keep((postings) => {
      postings.renumber(newIds);
      return postings.ids.length > 0 || !this.byText.delete(postings.text);
    });
  }
}
