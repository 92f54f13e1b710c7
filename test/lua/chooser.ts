import { Random } from '../../src/data/random';

/** The seeded choices that the generators make. */
export class Chooser extends Random {
  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }

  /** One of some alternatives that are separated by spaces. */
  word(words: string): string {
    return this.pick(words.split(' '));
  }

  oneOf(...makers: (() => string)[]): string {
    return this.pick(makers)();
  }

  some(most: number, make: () => string, separator = ''): string {
    return Array.from({ length: this.below(most + 1) }, make).join(separator);
  }

  /** Deletes, repeats or inserts a few pieces. */
  damage(text: string, insertions: readonly string[]): string {
    let damaged = text;
    for (let edits = 1 + this.below(2); edits > 0; edits--) {
      const at = this.below(damaged.length + 1);
      const inserted = this.pick(['', damaged.slice(at, at + 3), this.pick(insertions), this.pick(insertions)]);
      damaged = damaged.slice(0, at) + inserted + damaged.slice(at + this.pick([0, 0, 1, 4, 50]));
    }
    return damaged;
  }
}

/** Bytes as a Lua literal. */
export const literal = (bytes: string) =>
  `"${bytes.replace(/[^ !#-[\]-~]/g, (char) => `\\${`${char.charCodeAt(0)}`.padStart(3, '0')}`)}"`;
