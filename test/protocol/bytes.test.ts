import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromText, toText } from '../../src/protocol/bytes';

test('a text of any length becomes its UTF-8 bytes, and comes back', () => {
  const character = fc.oneof(fc.constantFrom('\x7f', '\x80', 'ÿ', 'Ā'), fc.string({ unit: 'binary', maxLength: 1 }));
  const property = fc.property(fc.nat(70), character, fc.nat(70), (before, middle, after) => {
    const text = 'a'.repeat(before) + middle + 'z'.repeat(after);
    expect(fromText(text)).toBe(Buffer.from(text).toString('latin1'));
    expect(toText(fromText(text))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
