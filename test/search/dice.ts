import { Random } from '../../src/data/random';

/** Seeded choices. */
export class Dice {
  private readonly random: Random;

  constructor(seed: number) {
    this.random = new Random(seed);
  }

  between(least: number, most: number): number {
    return least + this.random.below(most - least + 1);
  }

  chance(share: number): boolean {
    return this.random.below(1000) < 1000 * share;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.random.below(items.length)];
  }

  /** Runs one of the makers. */
  oneOf<T>(...makers: (() => T)[]): T {
    return this.pick(makers)();
  }

  some<T>(least: number, most: number, make: (i: number) => T): T[] {
    return Array.from({ length: this.between(least, most) }, (_, i) => make(i));
  }

  /** The words, or none. */
  maybe(share: number, ...words: (string | number)[]): string[] {
    return this.chance(share) ? words.map(String) : [];
  }
}
