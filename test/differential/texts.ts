import fc from 'fast-check';
import { oneOf } from './words';

export const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(''));

/** Now and then, a character goes, comes or changes. */
export const withTypos = (texts: fc.Arbitrary<string>, characters: string) =>
  fc.oneof(
    { weight: 7, arbitrary: texts },
    {
      weight: 1,
      arbitrary: fc
        .tuple(texts, fc.nat(99), fc.nat(1), oneOf(['', ...characters]))
        .map(([text, at, removed, added]) => [...text].toSpliced(at % (text.length + 1), removed, added).join('')),
    },
  );
