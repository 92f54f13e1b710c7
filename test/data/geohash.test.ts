import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodePosition, encodePosition, MAX_LATITUDE } from '../../src/types/geo/geohash';
import { distanceBetween } from '../../src/types/geo/distance';
import { CORRECTLY_ROUNDED } from '../../src/types/geo/math';
import { searchArea } from '../../src/types/geo/search';
import { Random } from '../../src/data/random';
import { SortedSet, type Entry } from '../../src/types/sorted-set/sorted-set';
import { Server } from '../../src/kernel/server';
import { REDIS_8_0 } from '../../src/profiles/redis-8.0';

const within = (limit: number) => fc.integer({ min: -1e9, max: 1e9 }).map((step) => (step / 1e9) * limit);

test('a stored position is within half a meter, and keeps its score', () => {
  const position = fc.record({ longitude: within(179.999), latitude: within(MAX_LATITUDE - 0.001) });
  const property = fc.property(position, (original) => {
    const stored = decodePosition(encodePosition(original));
    return distanceBetween(original, stored) < 0.5 && encodePosition(stored) === encodePosition(original);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('a search finds what measuring every member finds', () => {
  const center = fc.record({ longitude: within(170), latitude: within(70) });
  const property = fc.property(center, fc.constantFrom(0.001, 0.1, 5), fc.integer(), (from, degrees, seed) => {
    const random = new Random(seed);
    const near = (value: number) => value + (2 * random.next() - 1) * degrees;
    const entries = Array.from({ length: 300 }, (_, i): Entry => [
      `${i}`,
      encodePosition({ longitude: near(from.longitude), latitude: near(from.latitude) }),
    ]);
    const radius = degrees * 100_000 * random.next();
    const circle = { isBox: false, halfWidth: radius, halfHeight: radius };
    const found = searchArea(SortedSet.from(entries, new Server(REDIS_8_0).config), from, circle, Infinity);
    const expected = entries.filter(([, score]) => distanceBetween(from, decodePosition(score)) <= radius);
    expect(found.map(({ member }) => member).sort()).toEqual(expected.map(([member]) => member).sort());
  });
  fc.assert(property, { seed: 1 });
});

test("the careful trigonometry is within a last digit of JavaScript's", () => {
  const isClose = (a: number, b: number) => Math.abs(a - b) <= Math.abs(b) * Number.EPSILON + 1e-20;
  const { sin, cos, asin } = CORRECTLY_ROUNDED;
  const property = fc.property(
    within(1),
    (x) =>
      isClose(sin(x * Math.PI), Math.sin(x * Math.PI)) &&
      isClose(cos(x * 1.5), Math.cos(x * 1.5)) &&
      isClose(asin(x), Math.asin(x)),
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
