import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createSketch, isDense, raiseRegister, registersOf } from '../../src/types/hyperloglog/sketch';
import { createServer } from '../../src/index';

it('keeps the greatest rank of each register, in either form and across the change', () => {
  // Crowded registers of few ranks make runs split and join.
  const raise = fc.tuple(fc.oneof(fc.nat(12), fc.nat(16383)), fc.constantFrom(1, 1, 1, 2, 2, 32));
  fc.assert(
    fc.property(fc.array(raise, { size: 'medium' }), fc.constantFrom(0, 60, 3000), (raises, maxSparseBytes) => {
      const sketch = createSketch();
      const model = Buffer.alloc(16384);
      for (const [register, rank] of raises) {
        expect(raiseRegister(sketch, register, rank, maxSparseBytes)).toBe(rank > model[register]);
        model[register] = Math.max(model[register], rank);
      }
      expect(model.equals(registersOf(sketch))).toBe(true);
    }),
    { seed: 8, numRuns: 200 },
  );
});

it('turns dense for a rank that a run cannot hold', () => {
  const sketch = createSketch();
  raiseRegister(sketch, 5, 33, 3000);
  expect([isDense(sketch), registersOf(sketch)[5]]).toEqual([true, 33]);
});

it('passes PFSELFTEST', () => {
  expect(createServer().call('PFSELFTEST')).toBe('OK');
});
