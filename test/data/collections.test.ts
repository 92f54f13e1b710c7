import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Deadlines } from '../../src/data/deadlines';
import { Deque } from '../../src/data/deque';
import { Dict } from '../../src/data/dict';
import { List } from '../../src/types/list/list';
import { Random } from '../../src/data/random';

const RUNS = { seed: 1, numRuns: 200 };
const key = fc.nat(40).map(String);
const many = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 120, size: 'max' });

test('a scan meets every entry that stays, whatever comes and goes', () => {
  const property = fc.property(
    many(key),
    many(fc.tuple(fc.boolean(), key)),
    fc.integer({ min: 1, max: 5 }),
    fc.integer(),
    (initial, edits, count, seed) => {
      const { order } = new Random(seed);
      const dict = new Dict<number>();
      for (const name of initial) dict.set(name, 1);
      const unmet = new Set(initial);
      let cursor = 0;
      do {
        cursor = dict.scan(order, cursor, count, (name) => void unmet.delete(name));
        for (const [adds, name] of edits.splice(0, 3)) {
          if (adds) dict.set(name, 1);
          else if (dict.delete(name)) unmet.delete(name);
        }
      } while (cursor !== 0);
      expect(unmet).toEqual(new Set());
    },
  );
  fc.assert(property, RUNS);
});

test('a large dict stays exact while its keys come and go', () => {
  const [dict, model, random] = [new Dict<number>(), new Map<string, number>(), new Random(1)];
  for (let step = 0; step < 30_000; step++) {
    const name = `${random.below(4000)}`;
    if (random.next() < (step < 15_000 ? 0.7 : 0.1))
      expect(dict.set(name, step)).toBe(model.size < model.set(name, step).size);
    else expect(dict.delete(name)).toBe(model.delete(name));
    if (step % 3000 === 2999) expect([...dict.clone()]).toEqual([...model]);
  }
});

test('a dict keeps the order of arrival, with or without an index', () => {
  const property = fc.property(many(fc.tuple(fc.constantFrom('set', 'set', 'delete', 'move'), key)), (edits) => {
    const [dict, model] = [new Dict<string>(), new Map<string, string>()];
    for (const [edit, name] of edits) {
      if (edit === 'move' && !model.has(name)) continue;
      if (edit !== 'set') model.delete(name);
      if (edit !== 'delete') model.set(name, name);
      if (edit === 'set') dict.set(name, name);
      else if (edit === 'delete') dict.delete(name);
      else dict.moveToEnd(name);
      expect([...dict]).toEqual([...model]);
    }
  });
  fc.assert(property, RUNS);
});

test('a deque grows, wraps and shrinks as an array does', () => {
  const [deque, model, random] = [new Deque<number>(), [] as number[], new Random(1)];
  for (let step = 0; step < 3000; step++) {
    if (random.next() < (step % 1000 < 400 ? 0.8 : 0.25)) {
      const index = [0, model.length, random.below(model.length)][step % 3];
      deque.insert(index, step);
      model.splice(index, 0, step);
    } else {
      const end = step % 2 ? 'pop' : 'shift';
      expect(deque[end]()).toBe(model[end]());
    }
    if (step % 50 === 0) expect(deque.clone().slice()).toEqual(model);
  }
});

test('deadlines give the earliest after any changes', () => {
  const property = fc.property(many(fc.tuple(key, fc.option(fc.nat(50)))), (edits) => {
    const [deadlines, model] = [new Deadlines(), new Map<string, number>()];
    for (const [name, at] of edits) {
      for (const target of [deadlines, model]) {
        if (at === null) target.delete(name);
        else target.set(name, at);
      }
      expect(deadlines.earliest).toBe(Math.min(...model.values()));
    }
    for (const at of [...model.values()].sort((a, b) => a - b)) {
      expect(model.get(deadlines.earliestKey)).toBe(at);
      deadlines.delete(deadlines.earliestKey);
    }
  });
  fc.assert(property, RUNS);
});

test('a list is edited in the middle as an array is', () => {
  const limits = { 'list-max-listpack-size': -2 };
  const property = fc.property(many(fc.tuple(fc.boolean(), fc.nat(), key)), (edits) => {
    const [list, model] = [List.from(['first'], limits), ['first']];
    for (const [inserts, position, element] of edits) {
      const index = position % (model.length + +inserts);
      list[inserts ? 'insert' : 'replace'](index, element, limits);
      model.splice(index, inserts ? 0 : 1, element);
    }
    expect(list.slice()).toEqual(model);
  });
  fc.assert(property, RUNS);
});

test('distinct picks never repeat', () => {
  const property = fc.property(fc.integer(), fc.nat(50), (seed, bound) => {
    const picks = new Random(seed).distinct(bound, bound);
    expect(picks.sort((a, b) => a - b)).toEqual(Array.from({ length: bound }, (_, i) => i));
  });
  fc.assert(property, RUNS);
});
