import fc from 'fast-check';
import { mask, random, type Looser } from '../../../compat-suite/harness/looser';
import { inPairs, isMap, isScalar, show, type Value } from '../../../compat-suite/harness/value';
import { ADDS, forms } from '../families';
import type { Family } from '../module-families';
import { joined, withTypos } from '../texts';
import { list, mostly, oneOf } from '../words';

const KEYS = list('j1 j2 string');

// RedisJSON 8.0.1 skips a match whose name or index starts with another's. So no name here does, and arrays are short.
const NAMES = list('a a b b c d');

const digits = (maxLength: number) =>
  fc.string({ unit: oneOf([...'0123456789']), minLength: 1, maxLength, size: 'max' });
const float = joined(
  oneOf(list('0 1 -7 51 123456 1844674407370955161 99999999999999999999')),
  fc.oneof(fc.constant(''), joined(fc.constant('.'), digits(24))),
  mostly([''], list('e5 E-7 e+22 e23 e-300 e-320 e290 e400 e-400 e99999999999')),
);
const number = fc.oneof(
  { weight: 6, arbitrary: oneOf(list('0 1 1 2 3 -1 10 1.0 2.5 -0.5 0.0 -0')) },
  { weight: 1, arbitrary: oneOf(list('9223372036854775807 -9223372036854775808 18446744073709551615 1e308 64')) },
  { weight: 1, arbitrary: float },
);
const string = mostly(list('"" "a" "b" "ab" "1"'), list('"\xc3\xa9" "\\u00e9\\n" "\\ud83d\\ude00" "a\\\\b" "a\\"b"'));
const name = mostly(NAMES, ['0', '1', '__proto__', 'e f', '\xc3\xa9', 'g\\\\b', 'h\\"b']);

const { value, array, object } = fc.letrec<{ value: string; array: string; object: string }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(number, number, string, oneOf(list('true false null'))),
    tie('array'),
    tie('object'),
  ),
  array: fc.array(tie('value'), { maxLength: 4 }).map((items) => `[${items}]`),
  object: fc
    .array(fc.tuple(name, tie('value')), { maxLength: 5 })
    .map((members) => `{${members.map(([key, member]) => `"${key}":${member}`)}}`),
}));

const index = oneOf(list('0 0 1 2 -1 -2 5 -5'));
const bound = fc.oneof(index, fc.constant(''));
const inBrackets = (...parts: fc.Arbitrary<string>[]) => joined(fc.constant('['), ...parts, fc.constant(']'));
const quotedName = fc.tuple(name, oneOf([`"`, `'`])).map(([text, quote]) => quote + text + quote);
const comma = oneOf([',', ', ']);

const operand = fc.oneof(
  oneOf(list('@ @ @ @.a @.a @.b @[0] @.* @..a @a $.a $.b $.c[0] $')),
  oneOf(list('0 1 1.0 2 2.5 -1 9223372036854775807 true false null "a" \'b\' "" "^a" "(?i)A|1" "a\\\\b" "["')),
);
const comparison = fc.oneof(operand, joined(operand, oneOf([...list('== == != < <= > >= =~'), ' == ']), operand));
const { condition } = fc.letrec<{ condition: string }>((tie) => ({
  condition: fc.oneof(
    { maxDepth: 2 },
    comparison,
    joined(tie('condition'), oneOf(['&&', ' || ']), tie('condition')),
    tie('condition').map((inner) => `(${inner})`),
  ),
}));

const filter = inBrackets(condition.map((text) => `?(${text})`));
const plainStep = fc.oneof(
  { weight: 8, arbitrary: oneOf(NAMES).map((text) => `.${text}`) },
  { weight: 4, arbitrary: oneOf(list('.* .* [*] ..* ..a ..b ..[0] .0')) },
  { weight: 3, arbitrary: inBrackets(index) },
  { weight: 2, arbitrary: inBrackets(quotedName) },
  { weight: 1, arbitrary: fc.oneof(inBrackets(index, comma, index), inBrackets(quotedName, comma, quotedName)) },
  { weight: 1, arbitrary: inBrackets(bound, fc.constant(':'), bound, oneOf(['', ':', ':2'])) },
);
const anyStep = fc.oneof(plainStep, plainStep, plainStep, joined(oneOf(['', '', '..']), filter));

const stepsOf = (step: fc.Arbitrary<string>) => fc.array(step, { maxLength: 2 }).map((parts) => parts.join(''));

function pathOf(step: fc.Arbitrary<string>, typos: string) {
  const jsonPath = stepsOf(step).map((text) => `$${text}`);
  const legacy = fc.tuple(stepsOf(step), oneOf(['', '.'])).map(([text, dot]) => text.replace(/^\./, dot) || '.');
  return withTypos(fc.oneof(jsonPath, jsonPath, jsonPath, legacy), typos);
}

/** The place and the expectations in a path's syntax error come from a parser generator. */
const SYNTAX = mask(/(?<=Error occurred on position )[^]*/);

/** Several paths come in the order of a hash table with a random seed, as does the first of them that is missing. */
const byPath: Looser = (reply) => {
  if (!isScalar(reply)) return reply;
  if (!reply.text.startsWith('{')) return mask(/(?<=Path ).*(?= does not exist)/)(reply);
  const tokens = reply.text.slice(1, -1).match(/"(\\.|[^"\\])*"|[^]/g) ?? [];
  const members = [''];
  let depth = 0;
  for (const token of tokens) {
    depth += Number('[{'.includes(token)) - Number(']}'.includes(token));
    if (token === ',' && depth === 0) members.push('');
    else members[members.length - 1] += token;
  }
  return { ...reply, text: `{${members.sort()}}` };
};

const mapsUnordered: Looser = (reply) => {
  if (isScalar(reply)) return reply;
  const items = reply.items.map(mapsUnordered);
  const byName = ([a]: Value[], [b]: Value[]) => (show(a) < show(b) ? -1 : 1);
  return { ...reply, items: isMap(reply) ? inPairs(items).sort(byName).flat() : items };
};

const loosers = [SYNTAX];

export default {
  needs: ['json'],
  settings: [['rdbcompression', 'yes']],
  strayWords: oneOf(['', '\xff', ...list('0 -1 x $ . NX FORMAT j1 9223372036854775808')]),
  words: {
    key: oneOf(KEYS),
    doc: mostly(['j1', 'j1', 'j2'], KEYS),
    value: withTypos(value, '{}[]",:\\ 1e-.x\n\xff'),
    object,
    number: fc.oneof({ weight: 7, arbitrary: number }, { weight: 1, arbitrary: value }),
    suffix: fc.oneof({ weight: 7, arbitrary: string }, { weight: 1, arbitrary: value }),
    path: pathOf(anyStep, '$.[]*@"\'\\ -0:,?()a\xff'),
    // RedisJSON 8.0.1 misplaces a write through a filter on an object, so only the key `array` gets such writes.
    target: pathOf(plainStep, '$.[]*@"\\ -:,x\xff'),
    filtered: joined(fc.constant('$'), filter, stepsOf(plainStep)),
    array,
    at: mostly(list('0 0 1 2 3 -1 -1 -2 9 -9'), list('x 1.0 +1 9223372036854775807 -9223372036854775807')),
    layout: oneOf(['', ' ', '\n', '\xc3\xa9']),
    format: oneOf(list('STRING STRINGS EXPAND EXPAND1 JSON expand')),
  },
  forms: [
    ...forms('JSON.SET <doc> $ <object>', { ...ADDS, loosers }),
    ...forms('JSON.SET <doc> <target> <value> {[NX | XX] [FORMAT JSON]}', { ...ADDS, loosers }),
    ...forms(
      `JSON.MERGE <doc> <target> (<value> | <object>); JSON.MSET (<doc> <target> <value>)...
      (JSON.DEL | JSON.FORGET) <doc> [<target>]; JSON.DEL <doc> <target>; JSON.CLEAR <doc> [<target>]
      JSON.MGET <doc>... <path>; JSON.TOGGLE <doc> <target>; SET string x
      (JSON.TYPE | JSON.RESP) <doc> [<path>]; (JSON.OBJKEYS | JSON.OBJLEN) <doc> [<path>]
      (JSON.STRLEN | JSON.ARRLEN) <doc> [<path>]; JSON.STRAPPEND <doc> [<target>] <suffix>
      (JSON.NUMINCRBY | JSON.NUMMULTBY) <doc> <target> <number>; JSON.NUMPOWBY <doc> <target> (0 | 1 | 2 | -1 | 64 | 0.5)
      JSON.ARRAPPEND <doc> <target> <value>...; JSON.ARRINSERT <doc> <target> <at> <value>...
      JSON.ARRPOP <doc> [<target> [<at>]]; JSON.ARRTRIM <doc> <target> <at> <at>
      JSON.ARRINDEX <doc> <path> (<number> | <value>) [<at> [<at>]]`,
      { loosers },
    ),
    ...forms('JSON.GET <doc> {[<path>] [INDENT <layout>] [NEWLINE <layout>] [SPACE <layout>] [NOESCAPE]}', {
      weight: 5,
      loosers,
      isFixed: true,
    }),
    ...forms('JSON.GET <doc> <path> <path>...', { loosers: [SYNTAX, byPath] }),
    ...forms('JSON.GET <doc> FORMAT <format> [<path>]; JSON.ARRPOP <doc> FORMAT <format> [<target> [<at>]]', {
      loosers: [SYNTAX, mapsUnordered],
      isFixed: true,
    }),
    ...forms(
      `JSON.SET array $ <array>; JSON.DEL array <filtered>; JSON.SET array <filtered> <number>
      JSON.NUMINCRBY array <filtered> 1`,
      { loosers, isFixed: true },
    ),
    ...forms('JSON.DEBUG (MEMORY <doc> [<path>] | HELP)', { loosers: [SYNTAX, random()] }),
  ],
  generic: forms(`(DEL | EXISTS | TYPE) <key>; RENAME <key> <key>; COPY <key> <key> [REPLACE]; MOVE <key> 1
    EXPIRE <key> <seconds>; SELECT (0 | 0 | 1)`),
  readers: { 'ReJSON-RL': (key) => ({ args: ['JSON.GET', key], loosers: [] }) },
} satisfies Family;
