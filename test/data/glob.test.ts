import fc from 'fast-check';
import { expect, test } from 'vitest';
import { globMatches } from '../../src/data/glob';

const AS_REGEXP: Record<string, string> = {
  a: 'a',
  b: 'b',
  '?': '.',
  '[ab]': '[ab]',
  '[^a]': '[^a]',
  '\\*': '\\*',
  '*': '.*',
};

test('it agrees with a regular expression, on texts long enough to need the faster search', () => {
  const run = fc.tuple(fc.constantFrom('a', 'a', 'a', '?', '[ab]'), fc.integer({ min: 1, max: 80 }));
  const part = fc.oneof(run, fc.tuple(fc.constantFrom('b', '[^a]', '\\*'), fc.constant(1)));
  const segments = fc.array(fc.array(part, { maxLength: 3 }), { minLength: 1, maxLength: 3 });
  const text = fc.array(fc.tuple(fc.nat(200), fc.constantFrom('a', 'b', '*')), { minLength: 1, maxLength: 4 });
  const outcomes = new Set<boolean>();
  const property = fc.property(segments, text, (runs, pieces) => {
    const tokens = runs.flatMap((segment) => ['*', ...segment.flatMap(([token, count]) => Array(count).fill(token))]);
    const subject = pieces.map(([count, end]) => 'a'.repeat(count) + end).join('');
    const expected = new RegExp(`^${tokens.map((token) => AS_REGEXP[token]).join('')}$`).test(subject);
    outcomes.add(expected);
    expect(globMatches(tokens.join(''), subject)).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(outcomes.size).toBe(2);
});

test.each([
  ['many stars', `${'a*'.repeat(500)}b`],
  ['a long end', `*${'a'.repeat(200_000)}b`],
  ['a long middle', `*${'a?'.repeat(2_000)}b*`],
  ['a long class', `*[${'b'.repeat(200_000)}]*`],
])('a pattern with %s returns', (_, pattern) => {
  const text = 'a'.repeat(400_000);
  expect(globMatches(pattern, text)).toBe(false);
  expect(globMatches(pattern, `${text}b`)).toBe(true);
});
