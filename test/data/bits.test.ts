import fc from 'fast-check';
import { expect, it } from 'vitest';
import { combineBits, countBits, findBit } from '../../src/types/bitmap/bits';
import { changeField, readField } from '../../src/types/bitmap/field';
import { ByteBuffer } from '../../src/data/byte-buffer';

const SEEDED = { seed: 8, numRuns: 500 };

const run = fc.tuple(fc.oneof(fc.constantFrom(0, 255), fc.nat(255)), fc.integer({ min: 1, max: 12 }));
const someBytes = fc
  .array(run, { minLength: 1, maxLength: 5 })
  .map((runs) => Uint8Array.from(runs.flatMap(([byte, length]) => Array(length).fill(byte))));
const digitsOf = (bytes: Uint8Array) => [...bytes].map((byte) => byte.toString(2).padStart(8, '0')).join('');

it('counts and finds bits as a scan of binary digits does, at any alignment', () => {
  fc.assert(
    fc.property(someBytes, fc.nat(3), fc.nat(), fc.nat(), (whole, shift, a, b) => {
      const bytes = whole.subarray(shift % whole.length);
      const [first, last] = [a, b].map((offset) => offset % (8 * bytes.length)).sort((x, y) => x - y);
      const digits = digitsOf(bytes).slice(0, last + 1);
      expect(countBits(bytes, first, last)).toBe(digits.slice(first).replaceAll('0', '').length);
      for (const bit of [0, 1]) expect(findBit(bytes, bit, first, last)).toBe(digits.indexOf(`${bit}`, first));
    }),
    SEEDED,
  );
});

it('combines words as it would bytes', () => {
  const operators = { and: (a, b) => a & b, or: (a, b) => a | b, xor: (a, b) => a ^ b };
  fc.assert(
    fc.property(someBytes, someBytes, fc.constantFrom('and', 'or', 'xor'), (a, b, operator) => {
      const [source, target] = [a, b].sort((x, y) => x.length - y.length);
      const result = target.slice();
      combineBits(operator, result, source);
      expect(result).toEqual(target.map((byte, i) => operators[operator](byte, source[i] ?? 0)));
    }),
    SEEDED,
  );
});

it('writes a field and no bit beside it', () => {
  const fields = fc.record({ offset: fc.nat(60), width: fc.integer({ min: 1, max: 64 }), isSigned: fc.boolean() });
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 16, maxLength: 16 }), fields, fc.bigInt(), (bytes, field, any) => {
      const { offset, width, isSigned } = field;
      const value = isSigned ? BigInt.asIntN(width, any) : BigInt.asUintN(width, any);
      const bitmap = ByteBuffer.from(bytes);
      changeField(bitmap.bytes, field, readField(bitmap, field), value);
      const written = BigInt.asUintN(width, value).toString(2).padStart(width, '0');
      expect(digitsOf(bitmap.view())).toBe(
        digitsOf(bytes).slice(0, offset) + written + digitsOf(bytes).slice(offset + width),
      );
      expect(readField(bitmap.toString(), field)).toBe(value);
    }),
    SEEDED,
  );
});
