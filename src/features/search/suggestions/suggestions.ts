import type { StoredValue } from '../../../data/value';
import { toText } from '../../../protocol/bytes';
import type { Bytes } from '../../../protocol/reply';
import { Best } from '../results/best';
import { boundary, SortedList } from '../store/sorted-list';
import { firstRow, nextRow } from '../text/likeness';

const { abs, exp, fround, min, sqrt } = Math;

/** The score of an entry that is just what was typed. */
const EXACT_SCORE = 2 ** 31;

export interface Suggestion {
  readonly text: Bytes;
  score: number;
  payload?: Bytes;
}

interface Entry extends Suggestion {
  /** As characters, in lower case. */
  readonly folded: string;
}

const fold = (text: Bytes): string => toText(text).toLowerCase();

/** The fewest edits that make a beginning of the text out of what was typed. It gives up beyond one. */
function editsToBeginning(typed: string, text: string): number {
  let least = Infinity;
  let row = firstRow(typed);
  for (let at = 0; at < text.length && row.some((edits) => edits <= 1); at++) {
    row = nextRow(typed, row, text.charCodeAt(at));
    least = min(least, row[typed.length]);
  }
  return least;
}

/** The value of a key that FT.SUGADD makes. */
export class Suggestions implements StoredValue {
  readonly type = 'trietype0';
  readonly encoding = 'raw';
  private readonly byText = new Map<Bytes, Entry>();
  private readonly list = new SortedList<Entry>((a, b) => (a.folded < b.folded ? -1 : +(a.folded > b.folded)));

  get size(): number {
    return this.byText.size;
  }

  get isEmpty(): boolean {
    return this.size === 0;
  }

  get entries(): Suggestion[] {
    return [...this.byText.values()];
  }

  get(text: Bytes): Suggestion | undefined {
    return this.byText.get(text);
  }

  /** An entry that is there keeps its payload unless it is given another. */
  set({ text, score, payload }: Suggestion): this {
    let entry = this.byText.get(text);
    if (!entry) {
      this.byText.set(text, (entry = { text, score, payload, folded: fold(text) }));
      this.list.add(entry);
    }
    entry.score = fround(score);
    entry.payload = payload || entry.payload;
    return this;
  }

  delete(text: Bytes): boolean {
    const entry = this.byText.get(text);
    if (entry) this.list.remove(entry);
    return this.byText.delete(text);
  }

  /** The best completions. A score falls with each edit, and with the length that is left to type. */
  complete(typed: Bytes, count: number, isFuzzy: boolean): Suggestion[] {
    const prefix = fold(typed);
    const all = this.list.read();
    const start = isFuzzy ? 0 : boundary(all, ({ folded }) => folded < prefix);
    const end = isFuzzy ? all.length : boundary(all, ({ folded }) => folded.startsWith(prefix), start);
    const best = new Best<Suggestion>(count, (a, b) => b.score - a.score);
    for (const { text, folded, score, payload } of all.slice(start, end)) {
      const edits = isFuzzy ? editsToBeginning(prefix, folded) : 0;
      if (edits > 1) continue;
      // Redis compares the first half alone.
      const isExact =
        folded.length === prefix.length && toText(text).startsWith(prefix.slice(0, (prefix.length + 1) >> 1));
      const near = fround((isExact ? EXACT_SCORE : score) * exp(-2 * edits));
      best.offer({ text, payload, score: fround(near / sqrt(1 + abs(folded.length - typed.length))) });
    }
    return best.inOrder();
  }

  clone(): Suggestions {
    return this.entries.reduce((copy, entry) => copy.set(entry), new Suggestions());
  }

  memoryUsage(): number {
    return this.entries.reduce((sum, { text, payload = '' }) => sum + 32 + 2 * text.length + payload.length, 0);
  }
}
