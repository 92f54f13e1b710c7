import { fromText } from '../../src/protocol/bytes';
import type { Dice } from './dice';
import { blobOf, number, shape, TAGS, vector, WORDS, type Schema } from './documents';

const SCORERS = ['BM25STD', 'BM25', 'TFIDF', 'TFIDF.DOCNORM', 'DISMAX', 'DOCSCORE', 'BM25STD.TANH'];

const escaped = (tag: string) => tag.replace(/[ -]/g, '\\$&');

function word(dice: Dice, dialect: number): string {
  const one = () => dice.pick(WORDS);
  if (dice.chance(0.7)) return one();
  return dice.oneOf(
    () => `${one().slice(0, 3)}*`,
    () => `*${one().slice(-3)}`,
    () => `*${one().slice(1, 3)}*`,
    () => `%${one()}%`,
    () => `%%${one()}%%`,
    () => `"${one()} ${one()}"`,
    () => `"${one()}"`,
    () => (dialect > 1 ? dice.pick([`w'${one().slice(0, 2)}?*'`, '$word']) : one()),
  );
}

function text(dice: Dice, dialect: number, depth: number): string {
  const inner = () => text(dice, dialect, depth - 1);
  if (depth <= 0) return word(dice, dialect);
  return dice.oneOf(
    inner,
    () => `${inner()} ${inner()}`,
    () => `(${inner()} | ${inner()})`,
    () => `${inner()}|${inner()}`,
    () => `${inner()} ${dice.pick(['-', '~'])}${word(dice, dialect)}`,
    () => `(${inner()} ${word(dice, dialect)})=>{${dice.pick(['$weight:2', '$slop:1', '$slop:2;$inorder:true'])}}`,
  );
}

function condition(dice: Dice, dialect: number): string {
  const tag = () => (dice.chance(0.85) ? escaped(dice.pick(TAGS)) : dice.pick(['gre*', '*ed', '*lu*']));
  const [low, high] = [number(dice), number(dice)].sort((a, b) => a - b);
  const open = () => dice.pick(['', '', '(']);
  const basic = [
    () => text(dice, dialect, dice.between(0, 2)),
    () => text(dice, dialect, 1),
    () => `@${dice.pick(['t', 'u', 't|u'])}:(${text(dice, dialect, dice.between(0, 1))})`,
    () => `@${dice.pick(['g', 'h'])}:{${dice.some(1, 3, tag).join('|')}}${dice.pick(['', '', '', '=>{$weight:3}'])}`,
    () => `@${dice.pick(['n', 'm'])}:[${open()}${dice.pick([low, low, '-inf'])} ${open()}${dice.pick([high, '+inf'])}]`,
    () => `@l:[1 51 ${dice.between(20, 150)} ${dice.pick(['km', 'mi'])}]`,
  ];
  if (dialect === 1 || dice.chance(0.75)) return dice.oneOf(...basic);
  return dice.oneOf(
    () => `@n ${dice.pick(['==', '!=', '>', '<='])} ${low}`,
    () => `ismissing(@${dice.pick(['t', 'u', 'n'])})`,
    () => dice.pick(['@g:{$tag}', '@g:{""}']),
  );
}

const region = (dice: Dice) =>
  dice.chance(0.4)
    ? `@v:[VECTOR_RANGE ${dice.between(0, 4000)} $vector]`
    : `@s:[${dice.pick(['WITHIN', 'CONTAINS', 'INTERSECTS', 'DISJOINT'])} $shape]`;

function query(dice: Dice, dialect: number): string {
  const one = () => condition(dice, dialect);
  const filter = dice.oneOf(
    one,
    one,
    one,
    () => (dialect > 1 && dice.chance(0.1) ? '@t:""' : '*'),
    () => `${one()} ${one()}`,
    () => `(${one()}) | (${one()})`,
    () => `(${one()}) -(${one()})`,
    () => `-(${one()})`,
    // The module gets the negation of these wrong.
    () => (dialect > 1 ? `${region(dice)} ${dice.pick(['', one()])}` : one()),
  );
  // The module does not score a KNN search that names a TAG field with INDEXEMPTY.
  return fromText(
    dialect > 1 && dice.chance(0.12) && !filter.includes('@g:')
      ? `(${filter})=>[KNN ${dice.between(1, 5)} @v $vector AS d]`
      : filter,
  );
}

const parameters = (dice: Dice) => [
  'PARAMS',
  '8',
  'word',
  fromText(dice.pick(WORDS)),
  'tag',
  fromText(dice.pick(TAGS)),
  'shape',
  shape(dice),
  'vector',
  blobOf(vector(dice)),
];

export function searchCommand(dice: Dice, { isJson }: Schema): string[] {
  const dialect = dice.pick([1, 2, 2, 2, 3, 4]);
  const isNear = dice.chance(0.1);
  const asked = isNear ? fromText(text(dice, dialect, 2)) : query(dice, dialect);
  // The module has no steady order for a JSON field that is a list in some documents, or for ties in dialect 4.
  const field = () => dice.pick(['t', 'h', ...dice.maybe(+!isJson, 'u'), ...dice.maybe(+(dialect < 4), 'n', 'm')]);
  const returned = dice.some(1, 3, () => dice.pick(['t', 'u', 'g', 'n', 'm', 'x', 'd']));
  // In dialect 4 they can crash the module.
  const decorations =
    isJson || dialect === 4
      ? []
      : [
          ...dice.maybe(0.15, 'HIGHLIGHT'),
          ...dice.maybe(0.1, 'SUMMARIZE', 'LEN', dice.between(1, 6), 'FRAGS', dice.between(1, 2)),
        ];
  const sorting = dice.maybe(
    0.25,
    'SORTBY',
    field(),
    dice.pick(['ASC', 'DESC']),
    ...dice.maybe(decorations.length > 0 ? 0 : 0.3, 'WITHSORTKEYS'),
  );
  return [
    ...['FT.SEARCH', 'idx', asked, ...dice.maybe(0.1, 'VERBATIM'), ...dice.maybe(0.6, 'WITHSCORES')],
    ...dice.oneOf(
      () => ['NOCONTENT'],
      () => ['RETURN', `${returned.length}`, ...returned],
      () => [],
    ),
    ...[
      ...decorations,
      ...dice.maybe(
        dialect === 4 || sorting.length > 0 || asked.includes('@l:') ? 0 : 0.3,
        'SCORER',
        dice.pick(SCORERS),
      ),
    ],
    ...sorting,
    ...(isNear ? [...dice.maybe(0.7, 'SLOP', dice.between(0, 2)), ...dice.maybe(0.5, 'INORDER')] : []),
    ...[...dice.maybe(0.04, 'INFIELDS', 1, 't'), ...dice.maybe(0.04, 'INKEYS', 3, 'd:0', 'd:2', 'd:5')],
    ...[
      ...dice.maybe(0.25, 'LIMIT', dice.between(0, 2), dice.between(1, 4)),
      ...parameters(dice),
      'DIALECT',
      `${dialect}`,
    ],
  ];
}

/** Given a text that another function has just made, the module's `to_str` answers with nil or rubbish. */
const MAKES_TEXT = /^(upper|substr|timefmt|format|to_str)\((?:[^()]|\([^()]*\))*\)$/;

function expression(dice: Dice, depth: number): string {
  if (depth === 0) return dice.pick(['@n', '@m', '@m', '2', '0.5', '-3']);
  const inner = () => expression(dice, depth - 1);
  return dice.oneOf(
    () => `${inner()} ${dice.pick(['+', '-', '*', '/', '%', '&&', '||'])} ${inner()}`,
    () => `(${inner()} ${dice.pick(['<', '>=', '==', '!='])} ${inner()})`,
    () => {
      const name = dice.pick(['floor', 'ceil', 'abs', 'sqrt', 'day', 'year', 'dayofweek', 'month', 'to_str', '!']);
      const argument = inner();
      return name === 'to_str' && MAKES_TEXT.test(argument) ? argument : `${name}(${argument})`;
    },
    () =>
      dice.pick([
        'upper(@h)',
        'strlen(@h)',
        'substr(@h, 1, 2)',
        'split(@g)',
        'exists(@n)',
        'timefmt(@n)',
        'format("%s:%s", @h, @n)',
        'contains(@h, "e")',
        'geodistance(@l, 1, 51)',
      ]),
  );
}

function reducer(dice: Dice, i: number): string[] {
  const [numeric, any] = [dice.pick(['@n', '@m']), dice.pick(['@n', '@m', '@h', '@g'])];
  const [name, ...args] = dice.pick([
    ['COUNT'],
    [dice.pick(['SUM', 'AVG', 'MIN', 'MAX', 'STDDEV']), numeric],
    [dice.pick(['COUNT_DISTINCT', 'COUNT_DISTINCTISH', 'TOLIST', 'FIRST_VALUE']), any],
    ['QUANTILE', numeric, dice.pick(['0', '0.25', '0.5', '0.9', '1'])],
    ['FIRST_VALUE', any, 'BY', numeric, dice.pick(['ASC', 'DESC'])],
  ]);
  return ['REDUCE', name, `${args.length}`, ...args, 'AS', `r${i}`];
}

export function aggregateCommand(dice: Dice): string[] {
  const dialect = dice.pick([1, 2, 2, 3]);
  const sortBy = (names: string[]) => {
    const words = dice.some(1, 2, () => [dice.pick(names), dice.pick(['ASC', 'DESC'])]).flat();
    return ['SORTBY', `${words.length}`, ...words, ...dice.maybe(0.2, 'MAX', 3)];
  };
  const keys = dice.pick([[], ['@h'], ['@m'], ['@g'], ['@h', '@m']]);
  const grouping = ['GROUPBY', `${keys.length}`, ...keys, ...dice.some(1, 3, (i) => reducer(dice, i)).flat()];
  const isGrouped = dice.chance(0.5);
  return [
    ...['FT.AGGREGATE', 'idx', dice.chance(0.5) ? '*' : query(dice, dialect), ...dice.maybe(0.1, 'ADDSCORES')],
    ...dice.pick([
      ['LOAD', '6', '@n', '@m', '@h', '@g', '@l', '@__key'],
      ['LOAD', '5', 'l', 'g', 'h', 'm', 'n'],
      ['LOAD', '*'],
      [],
    ]),
    ...[
      ...dice.maybe(0.3, 'APPLY', expression(dice, dice.between(1, 2)), 'AS', 'a'),
      ...dice.maybe(0.2, 'FILTER', expression(dice, 1)),
    ],
    ...(isGrouped ? grouping : []),
    ...(dice.chance(0.5) ? sortBy(isGrouped ? [...keys, '@r0'] : ['@n', '@m', '@h']) : []),
    ...[
      ...dice.maybe(0.25, 'LIMIT', dice.between(0, 2), dice.between(1, 4)),
      ...parameters(dice),
      'DIALECT',
      `${dialect}`,
    ],
  ];
}

export function explainCommand(dice: Dice): string[] {
  const dialect = dice.between(1, 2);
  return ['FT.EXPLAIN', 'idx', query(dice, dialect), ...parameters(dice), 'DIALECT', `${dialect}`];
}
