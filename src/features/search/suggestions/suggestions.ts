import type { StoredValue } from '../../../data/value';
import { fromText, toText } from '../../../protocol/bytes';
import type { Bytes } from '../../../protocol/reply';
import { fail } from '../arguments';
import { BinaryHeap } from '../results/binary-heap';
import { firstRow, nextRow } from '../text/likeness';
import { Branch } from './trie';

const { abs, exp, fround, min, sqrt } = Math;

/** The score of an entry that is just what was typed. */
const EXACT_SCORE = 2 ** 31;

/** In characters. Redis passes over a longer one without a word. */
const MAX_LENGTH = 255;

export interface Suggestion {
  readonly text: Bytes;
  readonly score: number;
  readonly payload?: Bytes;
}

/** Bytes that are not UTF-8 become lone surrogates, so that no two texts share a place. */
function lettersOf(text: Bytes): string {
  const letters = toText(text);
  return fromText(letters) === text
    ? letters
    : text.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
}

export const fitsSuggestion = (text: Bytes): boolean => text !== '' && toText(text).length <= MAX_LENGTH;

/** How what was typed compares with the beginning of an entry. */
interface Progress {
  readonly row: readonly number[];
  /** The fewest edits that make some beginning out of it. */
  readonly edits: number;
  /** Whether an entry that ends here is a completion. As in Redis, that lapses while a longer beginning is awaited. */
  readonly isClose: boolean;
}

/** The value of a key that FT.SUGADD makes. */
export class Suggestions implements StoredValue {
  readonly type = 'trietype0';
  readonly encoding = 'raw';
  private readonly byText = new Map<Bytes, Suggestion>();
  private readonly trie = new Branch<Suggestion>('', 0);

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
    if (!fitsSuggestion(text)) fail(`a suggestion has 1 to ${MAX_LENGTH} characters`);
    const entry = { text, score: fround(score), payload: payload || this.get(text)?.payload };
    this.byText.set(text, entry);
    this.trie.put(lettersOf(text), entry.score, entry);
    return this;
  }

  delete(text: Bytes): boolean {
    this.trie.remove(lettersOf(text));
    return this.byText.delete(text);
  }

  /** The best completions. A score falls with each edit, and with the length that is left to type. */
  complete(typed: Bytes, count: number, isFuzzy: boolean): Suggestion[] {
    const prefix = toText(typed).toLowerCase();
    const allowed = +isFuzzy;
    const best = new BinaryHeap<Suggestion>();
    const isAlive = (row: readonly number[]): boolean => row.some((distance) => distance <= allowed);
    const step = ({ row, edits, isClose }: Progress, label: string, highest: number): Progress | undefined => {
      // Redis passes over what scores too little as it stands, even an entry that is just what was typed.
      if (best.size === count && highest < best.lowest) return undefined;
      for (const letter of label.toLowerCase().split('')) {
        if (!isAlive(row)) break;
        const wasClose = row[prefix.length] <= allowed;
        row = nextRow(prefix, row, letter.charCodeAt(0));
        isClose = wasClose || row[prefix.length] <= allowed;
        edits = min(edits, row[prefix.length]);
      }
      return isClose || isAlive(row) ? { row, edits, isClose } : undefined;
    };
    const start = { row: firstRow(prefix), edits: prefix === '' ? allowed : Infinity, isClose: false };
    this.trie.walk<Progress>(start, step, ({ text, score, payload }, { edits, isClose }) => {
      if (!isClose) return;
      const letters = toText(text);
      // Redis compares the first half alone.
      const isExact = letters.length === prefix.length && letters.startsWith(prefix.slice(0, (prefix.length + 1) >> 1));
      const near = fround((isExact ? EXACT_SCORE : score) * exp(-2 * edits));
      const found = { text, payload, score: fround(near / sqrt(1 + abs(letters.length - typed.length))) };
      if (best.size === count && found.score > best.lowest) best.takeTop();
      if (best.size < count) best.add(found, found.score);
    });
    return Array.from({ length: best.size }, () => best.takeTop()).reverse();
  }

  clone(): Suggestions {
    return this.entries.reduce((copy, entry) => copy.set(entry), new Suggestions());
  }

  memoryUsage(): number {
    return this.entries.reduce((sum, { text, payload = '' }) => sum + 32 + 2 * text.length + payload.length, 0);
  }
}
