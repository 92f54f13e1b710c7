import fc from 'fast-check';
import { expect, test } from 'vitest';
import { murmur64 } from '../../src/data/murmur';

function withBigInts(bytes: Buffer, seed: bigint) {
  const times = (word: bigint) => BigInt.asUintN(64, word * 0xc6a4a7935bd1e995n);
  const fold = (word: bigint) => word ^ (word >> 47n);
  const padded = Buffer.concat([bytes, Buffer.alloc(8)]);
  let hash = seed ^ times(BigInt(bytes.length));
  for (let at = 0; at < bytes.length; at += 8) {
    const block = padded.readBigUInt64LE(at);
    hash = times(hash ^ (at + 8 <= bytes.length ? times(fold(times(block))) : block));
  }
  return fold(times(fold(hash)));
}

test('32-bit halves give the same hash as 64-bit arithmetic', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 40, size: 'max' }), fc.bigInt(0n, 2n ** 64n - 1n), (array, seed) => {
      const bytes = Buffer.from(array);
      const halves = { high: Number(seed >> 32n), low: Number(seed & 0xffffffffn) };
      const { high, low } = murmur64(bytes.toString('latin1'), halves);
      expect((BigInt(high) << 32n) | BigInt(low)).toBe(withBigInts(bytes, seed));
    }),
    { seed: 7, numRuns: 1000 },
  );
});
