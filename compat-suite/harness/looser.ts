import { bare, inPairs, isError, isMap, isScalar, show, type Scalar, type Value } from './value';

/** Hides the part of a reply that two real servers would not agree on either. */
export type Looser = (value: Value) => Value;

const NULLS = new Set(['nil', 'nil-array', 'null']);

function eachScalar(change: (scalar: Scalar) => Scalar): Looser {
  const visit: Looser = (value) => (isScalar(value) ? change(value) : { ...value, items: value.items.map(visit) });
  return visit;
}

function eachList(change: (items: Value[], list: Value) => Value[]): Looser {
  const visit: Looser = (value) =>
    isScalar(value) ? value : { ...value, items: change(value.items.map(visit), value) };
  return visit;
}

function sorted(items: Value[], areInPairs: boolean): Value[] {
  const groups = areInPairs ? inPairs(items) : items.map((item) => [item]);
  return groups
    .map((group) => ({ group, order: group.map(show).join() }))
    .sort((a, b) => Number(a.order > b.order) - Number(a.order < b.order))
    .flatMap(({ group }) => group);
}

const looksPaired = (items: Value[]) => items.length % 2 === 0 && items.every((item, i) => i % 2 || isScalar(item));
const isNull = (scalar: Scalar) => scalar.type === '' && NULLS.has(scalar.text);

/** Sorts every list. */
export const unordered = (): Looser => eachList((items, list) => sorted(items, isMap(list)));

/** Sorts every list, keeping each name with the value after it. */
export const unorderedPairs = (): Looser => eachList((items) => sorted(items, looksPaired(items)));

/** Hides each value that is one of the choices, or every value if none is given. Types, nulls and errors stay. */
export const random = (...choices: string[]): Looser =>
  eachScalar((scalar) => {
    const isChoice = choices.length > 0 ? choices.includes(scalar.text) : !isError(scalar) && !isNull(scalar);
    return isChoice ? { ...scalar, text: '<random>' } : scalar;
  });

/** Hides each number from `low` to `high`. */
export const between = (low: number, high: number): Looser =>
  eachScalar((scalar) => {
    const number = parseFloat(scalar.text);
    return number >= low && number <= high ? { ...scalar, text: `<${low}..${high}>` } : scalar;
  });

/** Hides each Unix time, in seconds or milliseconds, that is within a day of now. */
export const time = (): Looser =>
  eachScalar((scalar) => {
    const text = scalar.text.replace(/\b(\d{10})(\d{3})?\b/g, (digits, seconds, millis) =>
      Math.abs(seconds - Date.now() / 1000) > 86_400 ? digits : `<now in ${millis ? 'ms' : 's'}>`,
    );
    return { ...scalar, text };
  });

/** Hides the value after each of these names. */
export const fields = (...names: string[]): Looser =>
  eachList((items) =>
    items.map((item, i) => {
      const name = items[i - 1];
      return i % 2 && isScalar(name) && names.includes(name.text) ? bare('<varies>') : item;
    }),
  );

/** Hides the text that matches. */
export const mask = (pattern: RegExp): Looser =>
  eachScalar((scalar) => ({ ...scalar, text: scalar.text.replace(new RegExp(pattern, 'g'), '<masked>') }));

/** Hides all text but what matches. */
export const keep = (pattern: RegExp): Looser =>
  eachScalar((scalar) =>
    isError(scalar) ? scalar : { ...scalar, text: (scalar.text.match(new RegExp(pattern, 'g')) ?? []).join(' ') },
  );

const words = (text: string) => text.split(' ').filter(Boolean);

/** The same, as a script line names them: `@between(1 5)`. */
export const LOOSERS = new Map<string, (argument: string) => Looser>([
  ['unordered', unordered],
  ['unordered-pairs', unorderedPairs],
  ['random', (argument) => random(...words(argument))],
  ['between', (argument) => between(...(words(argument).map(Number) as [number, number]))],
  ['time', time],
  ['fields', (argument) => fields(...words(argument))],
  ['mask', (argument) => mask(new RegExp(argument))],
  ['keep', (argument) => keep(new RegExp(argument))],
]);

export const showLoosely = (value: Value, loosers: Looser[]): string =>
  show(loosers.reduce((result, loosen) => loosen(result), value));
