import fc from 'fast-check';
import { LIFETIMES } from './lifetimes';

export type Vocabulary = Record<string, fc.Arbitrary<string>>;

export const list = (text: string) => text.split(' ');
export const oneOf = (words: string[]) => fc.constantFrom(...words);
export const mostly = (usual: string[], rare: string[]) =>
  fc.oneof({ arbitrary: oneOf(usual), weight: 7 }, { arbitrary: oneOf(rare), weight: 1 });

export const EDGES = list('9223372036854775807 9223372036854775806 -9223372036854775808 -9223372036854775807');
export const NOT_INTEGERS = [
  '',
  ' 1',
  '1 ',
  '1\0',
  ...list('9223372036854775808 -9223372036854775809 +1 01 -0 1.0 1e2 0x10'),
];
export const ODD_TEXTS = ['', '\0', '\xff\xfe', 'a\r\nb', 'a b', '__proto__', 'x'.repeat(45), 'y'.repeat(70)];
export const ODD_FLOATS = list(
  'inf -inf +inf nan -0 1e308 -1e308 5e-324 1e999 1e-999 .5 5. 1e21 1e17 1e-7 0x1p3 infinity',
);
const MEMBERS = list('a b c d e 1 2 3 10 -5');
const SCORES = list('0 1 2 3 -1 1.5 0.1 10');
const IDS = list('1-1 1-2 2-0 3 4-1 5-5 6 7-1 8-0 9-9');
const LAST_ID = '18446744073709551615-18446744073709551615';
const ODD_IDS = [LAST_ID, ...list('0 0-0 0-1 1- -1 1-x 1-1-1 18446744073709551616 5-18446744073709551615 + -')];

const KEYS_BY_TYPE = {
  string: list('s1 s2 w_a w_1'),
  hash: list('h1 h2'),
  list: list('l1 l2'),
  set: list('t1 t2 t3'),
  zset: list('z1 z2 z3'),
  lexset: list('lex'),
  stream: list('x1 x2'),
  geo: list('g1 g2'),
  hll: list('p1 p2'),
};
const KEYS = ['', '\xff\0', ...Object.values(KEYS_BY_TYPE).flat()];

/**
 * What a mutation may put anywhere. No word here is a short lifetime, a large allocation or an ID from the clock,
 * which would make the outcome depend on timing.
 */
export const STRAY_WORDS = oneOf([...EDGES, ...NOT_INTEGERS, ...list('0 -1 x nan NX XX LIMIT COUNT WITHSCORES')]);

/** The words that `<name>` stands for in the grammar. */
export const WORDS: Vocabulary = {
  ...Object.fromEntries(Object.entries(KEYS_BY_TYPE).map(([type, keys]) => [type, mostly(keys, KEYS)])),
  key: oneOf(KEYS),
  db: mostly(list('0 0 0 1'), list('16 -1 x 4294967296')),
  text: mostly([...MEMBERS, 'hello', '1.5'], [...ODD_TEXTS, ...EDGES, ...NOT_INTEGERS]),
  member: mostly(MEMBERS, [...ODD_TEXTS, ...EDGES, '01', '70000', 'z'.repeat(3000)]),
  // A word that is seldom drawn twice, so that collections grow.
  fresh: fc.tuple(oneOf(['', 'm']), fc.nat(999)).map((parts) => parts.join('')),
  glob: oneOf(['', ...list('* ? ?1 [a-c] [^a]* *1* \\a [c-a] [a *\\ s*')]),
  int: mostly(list('0 1 2 -1 -2 5 100 -100'), [...EDGES, ...NOT_INTEGERS, '2147483648', '9007199254740993']),
  index: mostly(list('0 0 1 2 3 -1 -1 -2 -3 9 -9'), [...EDGES, 'x', '4294967296', '-4294967297']),
  count: mostly(list('1 1 2 3 10 0'), [...EDGES, '-1', '-2', 'x']),
  small: oneOf(list('0 1 2 5 100 -1 -2 x')),
  offset: mostly(list('0 1 2 7 8 9 15 40 100'), [...EDGES, '-1', 'x', '4294967296']),
  float: mostly([...SCORES, '-2.25', '3.0e3'], [...ODD_FLOATS, ...EDGES, '', ' 1']),
  bound: mostly([...SCORES, ...list('-inf +inf -inf +inf (0 (1 (2 (1.5')], [...ODD_FLOATS, '(', '(inf', '[1', '']),
  lex: mostly(list('- + - + [a (a [c (c [1 (e'), ['a', '', '[', '(', '+x', '[\xff']),
  seconds: mostly(LIFETIMES.map(String), [...EDGES, '0', '-1', 'x', '1.5']),
  ms: mostly(
    LIFETIMES.map((seconds) => `${seconds}000`),
    [...EDGES, '0', '-1', 'x'],
  ),
  unix: mostly(list('4200000000 4300000000'), [...EDGES, '0', '1', '-1', '281474976711']),
  unixms: mostly(list('4200000000000 4200000000500 4300000000000'), [...EDGES, '0', '1', '-1', '281474976710656']),
  timeout: mostly(list('0 100000'), [...EDGES, '100.5', '-1', 'x', 'inf', '']),
  bit: mostly(list('0 1'), list('2 -1 x')),
  width: mostly(list('u1 u4 u8 i5 i8 i16 u32 u63 i64'), list('u64 i65 i0 x8 u I8')),
  position: mostly(list('0 1 7 8 13 #0 #1 #2'), list('-1 # #-1 x 4294967296')),
  id: mostly(IDS, ODD_IDS),
  newid: mostly([...IDS, ...list('1-* 5-* 9-* 9-* 9-* 9-*')], [...ODD_IDS, '0-*']),
  idbound: mostly([...IDS, ...list('- + (1-1 (3 (9-9')], [...ODD_IDS, '(-', '(0-0', `(${LAST_ID}`]),
  idle: mostly(list('0 0 0 100000000'), list('-1 x')),
  group: mostly(['g'], ['other', '']),
  consumer: mostly(list('ann bob'), ['', '\xff']),
  lon: mostly(list('13.361389 15.087269 13.5 0 -0.1'), list('180 -180 179.9 181 nan x')),
  lat: mostly(list('38.115556 37.502669 38 0 51.5'), list('85.05112878 -85.05112878 85 86 inf x')),
  distance: mostly(list('1 100 200 3000 20000 500000'), list('0 -1 x 1e10')),
  unit: mostly(list('m km km KM mi ft'), ['yd', '']),
};
