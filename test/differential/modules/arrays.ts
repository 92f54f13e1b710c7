import fc from 'fast-check';
import { fields } from '../../../compat-suite/harness/looser';
import { ADDS, forms } from '../families';
import type { Family } from '../module-families';
import { EDGES, list, mostly, NOT_INTEGERS, ODD_FLOATS, ODD_TEXTS, oneOf } from '../words';

const LAST = '18446744073709551614';
const FAR = [LAST, ...list('4095 4096 8388608 9007199254740993 9223372036854775808 18446744073709551613')];
const NO_INDEXES = [...NOT_INTEGERS, '-1', '18446744073709551615'];
const NEAR = list('0 0 1 2 3 4 5 7 9 12');

const ATOMS = list('a b A 1 . ^ $ ( ) ( ) | * + ? {2} {1,2} [a-c] [^a] [[:digit:]] [ \\d \\w \\b \\< \\> \\. (?i)');
/** Redis takes an assertion that may be left out, as in `^*`, for one that must hold. */
const REPEATED_PLACE = /(\^|\$|\\[b<>])[)|]*[*?{]/;
const ESTIMATES = 'directory-size dense-slices sparse-slices avg-dense-size avg-dense-fill avg-sparse-size';
const PREDICATE = '((EXACT | MATCH) <element> | GLOB <glob> | RE <expression>)';

export default {
  needs: [],
  since: '8.8',
  words: {
    key: oneOf(list('a1 a2 s1')),
    array: mostly(list('a1 a1 a2'), ['s1']),
    at: fc.oneof(oneOf(NEAR), oneOf(NEAR), mostly([...NEAR, ...FAR], NO_INDEXES)),
    near: oneOf(NEAR),
    size: mostly(list('1 2 3 3 5 8'), [...EDGES, '0', '-1', 'x']),
    // No zero byte, at which Redis's `$` sometimes matches.
    element: mostly(list('a b A ab aab B.a 1 2 12 -5 1.5 0.1 3.0'), [
      ...ODD_TEXTS.filter((text) => text !== '\0'),
      ...ODD_FLOATS,
      ...EDGES,
    ]),
    expression: fc
      .array(oneOf(ATOMS), { maxLength: 5 })
      .map((atoms) => atoms.join(''))
      .filter((text) => !REPEATED_PLACE.test(text)),
  },
  settings: ['256', '4096'].map((size) => ['array-slice-size', size]),
  readers: {
    array: (key) => [
      { args: ['ARSCAN', key, '0', LAST], loosers: [] },
      { args: ['ARNEXT', key], loosers: [] },
    ],
  },
  forms: [
    ...forms(
      'ARSET <array> <at> <element>...; ARINSERT <array> <element>...; ARRING <array> <size> <element>...',
      ADDS,
    ),
    ...forms(`ARMSET <array> (<at> <element>)...; (ARGET | ARSEEK) <array> <at>; (ARMGET | ARDEL) <array> <at>...
      ARDELRANGE <array> (<at> <at>)...; (ARLEN | ARCOUNT | ARNEXT) <array>; ARLASTITEMS <array> <count> [REV]
      ARGETRANGE <array> <near> <near>; ARSCAN <array> <at> <at> [LIMIT <count>]; SET s1 <text>
      AROP <array> <at> <at> (SUM | MIN | MAX | AND | OR | XOR | USED | MATCH <element>)
      ARGREP <array> (- + | + - | <at> <at>) {${PREDICATE} [${PREDICATE}] [AND | OR] [LIMIT <count>] [WITHVALUES] [NOCASE]}`),
    ...forms('ARGREP <array> - + RE <expression> [NOCASE]', { weight: 3 }),
    ...forms('ARINFO <array> [FULL]', { loosers: [fields(...list(ESTIMATES), 'super-dir-entries')] }),
  ],
} satisfies Family;
