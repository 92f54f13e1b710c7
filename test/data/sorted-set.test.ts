import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/data/random';
import { SortedSet } from '../../src/types/sorted-set/sorted-set';

const LIMITS = { 'zset-max-listpack-entries': 128, 'zset-max-listpack-value': 64 };

type Entry = [member: string, score: number];

const inOrder = (model: Map<string, number>): Entry[] =>
  [...model].sort((a, b) => a[1] - b[1] || (a[0] < b[0] ? -1 : 1));

function entries(zset: SortedSet, start = 0, end = zset.size, reverse = false): Entry[] {
  const found: Entry[] = [];
  zset.visitRange(start, end, (member, score) => found.push([member, score]), reverse);
  return found;
}

function expectSame(zset: SortedSet, model: Map<string, number>, random: Random) {
  const expected = inOrder(model);
  expect(zset.size).toBe(model.size);
  expect(entries(zset).join()).toBe(expected.join());
  expect(expected.every(([member, score], rank) => zset.rank(member) === rank && zset.score(member) === score)).toBe(
    true,
  );
  const start = random.below(model.size + 1);
  const end = start + random.below(model.size - start + 1);
  expect(entries(zset, start, end).join()).toBe(expected.slice(start, end).join());
  expect(entries(zset, start, end, true).join()).toBe(expected.slice(start, end).reverse().join());
  const bound = expected[start]?.[1] ?? Infinity;
  expect(zset.countWhile((_, score) => score < bound)).toBe(expected.filter(([, score]) => score < bound).length);
}

describe('SortedSet', () => {
  test('agrees with a sorted array while it grows and shrinks through three levels', () => {
    const round = fc.record({
      writes: fc.constantFrom(1, 70, 900, 6000),
      deleteShare: fc.constantFrom(0, 0.3, 0.95),
      scores: fc.constantFrom(1, 20, 1e6),
      cut: fc.constantFrom(0, 0.02, 0.9, 1),
    });
    const property = fc.property(fc.integer(), fc.array(round, { minLength: 3, maxLength: 6 }), (seed, rounds) => {
      const random = new Random(seed);
      const initial = Array.from({ length: [0, 65, 9000][random.below(3)] }, (): Entry => [
        `m${random.below(7000)}`,
        random.below(50),
      ]);
      const zset = SortedSet.from(initial, LIMITS);
      const model = new Map(initial);
      for (const { writes, deleteShare, scores, cut } of rounds) {
        for (let i = 0; i < writes; i++) {
          const member = `m${random.below(7000)}`;
          const score = random.below(scores) / 4;
          const isDelete = random.next() < deleteShare;
          const reported = isDelete ? zset.delete(member) : !zset.set(member, score, LIMITS);
          if (reported !== model.has(member)) throw new Error(`Wrong answer for ${member}`);
          if (isDelete) model.delete(member);
          else model.set(member, score);
        }
        expectSame(zset, model, random);
        const length = Math.floor(model.size * cut);
        const start = random.below(model.size - length + 1);
        zset.deleteRange(start, start + length);
        for (const [member] of inOrder(model).slice(start, start + length)) model.delete(member);
        expectSame(zset, model, random);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test('searches by member once the entries with other scores are gone', () => {
    const zset = new SortedSet();
    for (let i = 1000; i < 2000; i++) zset.set(`m${i}`, 2000 - i, LIMITS);
    for (let i = 1000; i < 2000; i++) zset.set(`m${i}`, 500, LIMITS);
    for (let i = 1000; i < 2000; i++) expect(zset.countWhile((member) => member < `m${i}`)).toBe(i - 1000);
  });

  test('looks at few entries to find a rank', () => {
    const zset = new SortedSet();
    for (let i = 0; i < 50_000; i++) zset.set(`m${i}`, i, LIMITS);
    let looks = 0;
    expect(zset.countWhile((_, score) => ++looks > 0 && score < 31_234)).toBe(31_234);
    expect(looks).toBeLessThan(25);
  });

  test('a clone shares nothing', () => {
    const zset = new SortedSet();
    for (let i = 0; i < 300; i++) zset.set(`m${i}`, i, LIMITS);
    const before = entries(zset);
    const copy = zset.clone();
    zset.deleteRange(10, 290);
    expect(entries(copy)).toEqual(before);
    expect([copy.score('m100'), copy.encoding]).toEqual([100, 'skiplist']);
  });
});
