import fc from 'fast-check';
import { fields, random, unordered, unorderedPairs } from '../../../compat-suite/harness/looser';
import { ADDS, forms } from '../families';
import type { Family } from '../module-families';
import { joined, withTypos } from '../texts';
import { list, mostly, oneOf } from '../words';

const KEYS = list('q8 f32 bin reduced wide string');

const component = fc.oneof(
  oneOf(list('0 1 -1 2 0.5')),
  fc.integer({ min: -9999, max: 9999 }).map((n) => `${n / 997}`),
);
const blobOf = (length: number) =>
  fc
    .array(component, { minLength: length, maxLength: length })
    .map((values) => Buffer.from(Float32Array.from(values, Number).buffer).toString('latin1'));

const member = oneOf([
  ...list('0 1 2 -3 2.5 1e2 true false null "x" "" "2" "0x10" "a\\"b" "\\u0041" [] [1,"x"] [[2],null] {"a":1}'),
  '[ 2 , true ]',
]);
const attributes = withTypos(
  joined(fc.constant('{"a":'), member, oneOf([',"b":', ', "b" : ', ',"c":', ',"a":']), member, fc.constant('}')),
  '{}[]",:\\ 1e-x',
);

const operand = oneOf(list('.a .a .a .b .b .c 0 1 2 -3 2.5 16 "x" \'2\' "" [] [1,2] ["x",-3] "u0041" "0x1" null'));
const operator = oneOf(list('and or && || == == != < <= > >= in in + - * / % **'));
const space = oneOf(['', ' ', ' ']);
const { expression } = fc.letrec<{ expression: string }>((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3 },
    operand,
    joined(tie('expression'), space, operator, space, tie('expression')),
    joined(tie('expression'), space, operator, space, operand),
    joined(oneOf(['(', '!(', 'not (']), tie('expression'), fc.constant(')')),
    joined(oneOf(['!', 'not ']), operand),
  ),
}));

const THREE = '(VALUES 3 <x> <x> <x> | FP32 <three>)';
const EXTRAS = '{[SETATTR <attributes>] [EF <effort>]}';
const QUERY = `(<vset> (${THREE} | ELE <element>) | wide (FP32 <many> | ELE <element>))`;
const NARROWING = '[FILTER <filter>] [EPSILON <epsilon>] [WITHSCORES] [NOTHREAD]';
const GRAPH = fields('max-level', 'vset-uid');

export default {
  needs: ['vectorset'],
  settings: [['rdbcompression', 'yes']],
  // A real server runs out of memory over a huge COUNT.
  strayWords: oneOf(['', '1\0', ...list('0 -1 x nan 1e999 REDUCE VALUES FP32 ELE RAW BIN M COUNT FILTER')]),
  words: {
    key: oneOf(KEYS),
    vset: mostly(KEYS.slice(0, 4), KEYS),
    element: mostly(list('a b c d e f'), ['', '\xff\0', '__proto__', '7']),
    x: component,
    three: blobOf(3),
    many: blobOf(75),
    attributes: fc.oneof({ weight: 9, arbitrary: attributes }, { weight: 1, arbitrary: fc.constant('') }),
    filter: withTypos(expression, '()[]!-.,"\\ 1ex=&'),
    effort: mostly(list('1 50 200'), list('0 x 1000001')),
    epsilon: mostly(list('0.01 0.3 1 1.5 3'), list('0 -1 x inf')),
  },
  forms: [
    ...forms(
      `VADD q8 ${THREE} <element> ${EXTRAS}; VADD f32 ${THREE} <element> NOQUANT ${EXTRAS}
      VADD bin ${THREE} <element> BIN M 8 ${EXTRAS}; VADD reduced REDUCE 2 ${THREE} <element> ${EXTRAS}
      VADD wide FP32 <many> <element> (NOQUANT | Q8 | BIN) ${EXTRAS}`,
      ADDS,
    ),
    // With CAS, a real server forgets to count a new element's attributes.
    ...forms(`VADD <vset> [REDUCE (2 | 3)] ${THREE} <element> {[CAS] [NOQUANT | Q8 | BIN] [M (8 | 16 | 3)]}
      VADD q8 VALUES 3 (1e-40 | 0) (-1e-39 | 1e-37) 0 <element>
      (VREM | VISMEMBER | VGETATTR) <key> <element>; VSETATTR <vset> <element> <attributes>
      (VCARD | VDIM) <key>; VEMB <key> <element> [RAW]; SET string x`),
    // Without TRUTH, the order of equals depends on the random graph.
    ...forms(`VSIM ${QUERY} TRUTH {${NARROWING} [COUNT <small>]}`, { weight: 12, isFixed: true }),
    ...forms(`VSIM ${QUERY} WITHSCORES {${NARROWING} [EF 200] [FILTER-EF (200 | 0)]}`, {
      weight: 4,
      isFixed: true,
      loosers: [unorderedPairs()],
    }),
    ...forms(`VSIM ${QUERY} [FILTER <filter>] [COUNT 20]`, { weight: 2, loosers: [random()] }),
    ...forms(`VSIM ${QUERY} TRUTH WITHATTRIBS [WITHSCORES]`, { since: '8.2', isFixed: true }),
    ...forms('VRANGE <key> <lex> <lex> [<small>]', { since: '8.4', weight: 2 }),
    ...forms('VINFO <key>', { loosers: [GRAPH] }),
    ...forms('VRANDMEMBER <key> [<small>]', { loosers: [random()] }),
    ...forms('VRANDMEMBER <key> 20', { loosers: [unordered()], isFixed: true }),
  ],
  generic: forms(`(DEL | EXISTS | TYPE) <key>; RENAME <key> <key>; COPY <key> <key> [REPLACE]; MOVE <key> 1
    EXPIRE <key> <seconds>; SELECT (0 | 0 | 1)`),
  readers: {
    vectorset: (key) => [
      { args: ['VINFO', key], loosers: [GRAPH] },
      { args: ['VRANDMEMBER', key, '20'], loosers: [unordered()] },
      ...list('a b c').flatMap((element) => [
        { args: ['VEMB', key, element, 'RAW'], loosers: [] },
        { args: ['VGETATTR', key, element], loosers: [] },
      ]),
    ],
  },
} satisfies Family;
