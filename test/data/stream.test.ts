import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Stream } from '../../src/types/stream/stream';
import { compareIds, formatId, idAfter, idBefore, parseId, type StreamId } from '../../src/data/stream-id';
import { IdIndex } from '../../src/data/id-index';
import { countRadixNodes } from '../../src/types/stream/radix';

const SEEDED = { seed: 8, numRuns: 100 };
const at = (ms: number) => ({ ms, seq: 0 });
const times = (items: Iterable<StreamId>) => [...items].map(({ ms }) => ms);

const half = fc.oneof(
  fc.bigInt(0n, 2n ** 64n - 1n),
  fc.constantFrom(0n, 1n, 256n, 2n ** 53n - 1n, 2n ** 53n, 2n ** 64n - 1n),
);
const wide = fc.tuple(half, half).map(([ms, seq]) => (ms << 64n) | seq);
const idOf = (value: bigint) => parseId(`${value >> 64n}-${BigInt.asUintN(64, value)}`)!;

describe('stream ids', () => {
  it('order and step as 128-bit integers', () => {
    fc.assert(
      fc.property(wide, wide, (a, b) => {
        expect(compareIds(idOf(a), idOf(b))).toBe(Math.sign(Number(a - b)));
        expect(idAfter(idOf(a))).toEqual(a === 2n ** 128n - 1n ? undefined : idOf(a + 1n));
        expect(idBefore(idOf(a))).toEqual(a === 0n ? undefined : idOf(a - 1n));
        expect(parseId(formatId(idOf(a)))).toEqual(idOf(a));
      }),
      { ...SEEDED, numRuns: 500 },
    );
  });

  it('make as many radix nodes as a trie whose unbranched runs are joined', () => {
    const nodesOf = (keys: string[], isInRun = false): number => {
      if (keys[0] === '') return 1;
      const branches = [...new Set(keys.map((key) => key.slice(0, 2)))];
      const below = (byte: string) => keys.filter((key) => key.startsWith(byte)).map((key) => key.slice(2));
      if (branches.length === 1) return Number(!isInRun) + nodesOf(below(branches[0]), true);
      return branches.reduce((sum, byte) => sum + nodesOf(below(byte)), 1);
    };
    fc.assert(
      fc.property(fc.uniqueArray(wide), (values) => {
        const ids = values.map(idOf).sort(compareIds);
        expect(countRadixNodes(ids)).toBe(nodesOf(values.map((value) => value.toString(16).padStart(32, '0'))));
      }),
      SEEDED,
    );
  });
});

describe('IdIndex', () => {
  it('agrees with a sorted array over many pages', () => {
    const toggles = fc.array(fc.nat(1500), { minLength: 1500, maxLength: 2500 });
    fc.assert(
      fc.property(toggles, (values) => {
        const index = new IdIndex();
        const present = new Set<number>();
        for (const value of values) {
          if (present.delete(value)) index.delete(at(value));
          else {
            present.add(value);
            index.add(at(value));
          }
        }
        // Whole pages go, at the front and in the middle, and an id returns to each gap.
        for (let value = 0; value < 1000; value++) {
          if (value % 600 < 400 && present.delete(value)) index.delete(at(value));
        }
        for (const value of [200, 800]) {
          present.add(value);
          index.add(at(value));
        }
        const sorted = [...present].sort((a, b) => a - b);
        const probes = Array.from({ length: 1502 }, (_, probe) => probe);
        expect([times(index), index.size, index.last?.ms]).toEqual([sorted, sorted.length, sorted.at(-1)]);
        expect(times(index.from(at(700)))).toEqual(sorted.filter((ms) => ms >= 700));
        expect(probes.map((p) => index.before(at(p))?.ms)).toEqual(probes.map((p) => sorted.findLast((ms) => ms < p)));
        expect(probes.map((p) => index.atOrAfter(at(p))?.ms)).toEqual(probes.map((p) => sorted.find((ms) => ms >= p)));
      }),
      { ...SEEDED, numRuns: 5 },
    );
  });
});

describe('Stream', () => {
  it('agrees with an array under deletion and trimming, whatever the size of its nodes', () => {
    const step = fc.tuple(fc.constantFrom('add', 'add', 'add', 'delete', 'maxlen', 'minid'), fc.nat(30), fc.nat(30));
    fc.assert(
      fc.property(fc.nat(5), fc.array(step, { size: 'medium' }), (maxEntries, steps) => {
        const stream = new Stream();
        let model: number[] = [];
        let last = 0;
        for (const [kind, a, b] of steps) {
          const before = model;
          const copy = stream.clone();
          if (kind === 'add') {
            stream.append(at(++last), ['f', 'v'], { maxEntries, maxBytes: 0 });
            model = [...model, last];
          } else if (kind === 'delete') {
            expect(stream.delete(at(a))).toBe(model.includes(a));
            model = model.filter((ms) => ms !== a);
          } else {
            stream.trim({ threshold: kind === 'maxlen' ? a : at(a), isApproximate: false, limit: Infinity });
            model = model.filter((ms, i) => (kind === 'maxlen' ? model.length - i <= a : ms >= a));
          }
          const between = model.filter((ms) => ms >= a && ms <= b);
          expect(times(stream.range(at(a), at(b), 4))).toEqual(between.slice(0, 4));
          expect(times(stream.reverseRange(at(a), at(b), 4))).toEqual(between.reverse().slice(0, 4));
          expect([stream.length, stream.firstEntry?.ms, stream.lastEntry?.ms]).toEqual([
            model.length,
            model[0],
            model.at(-1),
          ]);
          expect(times(copy.range())).toEqual(before);
        }
      }),
      SEEDED,
    );
  });
});
