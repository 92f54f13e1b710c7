import { fromBuffer, fromText } from '../../src/protocol/bytes';
import type { Dice } from './dice';

export const WORDS = `run runs running runner fox foxes walk walked walking red blue cat cats category catalog dog
  the of Apple apples café Straße 42 3d user_id light lights sunlight`.split(/\s+/);
export const TAGS = ['red', 'Blue', 'green', 'new york', 'a-b', 'grey', 'É', '7'];

const GAPS = [' ', ' ', ' ', ' ', ' ', ', ', '. ', '-', '  ', '/', "'", '\\-', '\n'];

/** What a round's index is like. Its attributes are t and u (TEXT), g and h (TAG), n and m (NUMERIC), l, s and v. */
export interface Schema {
  readonly isJson: boolean;
  readonly create: string[];
}

export const blobOf = (vector: number[]): string => fromBuffer(new Uint8Array(Float32Array.from(vector).buffer));

/** Whole numbers are added up exactly in any order, so no distance depends on the processor. */
export const vector = (dice: Dice): number[] => dice.some(3, 3, () => dice.between(-40, 40));

export const number = (dice: Dice): number => dice.pick([0, 1, 2, 3, 5, 8, -1, 2.5, 0.1, 100, 1e3, 1700000000]);

export function shape(dice: Dice, mayBePoint = true): string {
  const [x, y, width, height] = [dice.between(0, 6), dice.between(0, 6), dice.between(1, 6), dice.between(1, 6)];
  if (mayBePoint && dice.chance(0.4)) return `POINT(${x} ${y})`;
  const corners = [
    `${x} ${y}`,
    `${x + width} ${y}`,
    ...dice.maybe(0.6, `${x + width} ${y + height}`),
    `${x} ${y + height}`,
  ];
  const hole =
    width > 4 && height > 4 && dice.chance(0.5)
      ? `,(${x + 1} ${y + 1},${x + 2} ${y + 1},${x + 1} ${y + 2},${x + 1} ${y + 1})`
      : '';
  return `POLYGON((${[...corners, corners[0]]})${hole})`;
}

export function schema(dice: Dice): Schema {
  const isJson = dice.chance(0.3);
  const named = (name: string) => (isJson ? [`$.${name}`, 'AS', name] : [name]);
  const sortable = () => (dice.chance(0.3) ? ['SORTABLE', ...dice.maybe(0.3, 'UNF')] : []);
  const text = (name: string) => [
    ...[...named(name), 'TEXT', ...dice.maybe(0.3, 'WEIGHT', dice.pick([2, 0.5, 10])), ...dice.maybe(0.15, 'NOSTEM')],
    ...[
      ...dice.maybe(0.08, 'PHONETIC', 'dm:en'),
      ...dice.maybe(name === 't' ? 1 : 0.2, 'INDEXEMPTY'),
      'INDEXMISSING',
      ...sortable(),
    ],
  ];
  const tag = (name: string) => [
    ...[...named(name), 'TAG', ...dice.maybe(0.15, 'CASESENSITIVE'), ...dice.maybe(0.2, 'SEPARATOR', ';')],
    ...[...dice.maybe(+(name === 'g'), 'INDEXEMPTY'), 'INDEXMISSING', ...sortable()],
  ];
  const create = [
    ...['FT.CREATE', 'idx', 'ON', isJson ? 'JSON' : 'HASH', 'PREFIX', '1', 'd:', 'SKIPINITIALSCAN'],
    ...[...dice.maybe(0.1, 'STOPWORDS', 1, 'red'), ...dice.maybe(0.1, 'SCORE', 0.5), ...dice.maybe(0.05, 'NOFREQS')],
    ...dice.maybe(0.1, 'FILTER', '!exists(@m) || @m != 2'),
    ...['SCHEMA', ...text('t'), ...text('u'), ...tag('g'), ...tag('h')],
    ...['n', 'm'].flatMap((name) => [...named(name), 'NUMERIC', 'INDEXMISSING', ...sortable()]),
    ...[...named('l'), 'GEO', ...named('s'), 'GEOSHAPE', 'FLAT'],
    ...[
      ...named('v'),
      'VECTOR',
      'FLAT',
      '6',
      'TYPE',
      'FLOAT32',
      'DIM',
      '3',
      'DISTANCE_METRIC',
      dice.pick(['L2', 'IP']),
    ],
  ];
  return { isJson, create };
}

function contents(dice: Dice, isJson: boolean): Record<string, unknown> {
  // Up to 64 bytes a hash keeps its fields in order.
  const text = () =>
    dice
      .some(0, 7, () => dice.pick(WORDS) + dice.pick(GAPS))
      .join('')
      .slice(0, 56)
      .trim();
  const tags = () =>
    isJson && dice.chance(0.5)
      ? dice.some(0, 3, () => dice.pick(TAGS))
      : dice.some(0, 3, () => dice.pick(TAGS)).join(dice.pick([',', ', ', ';']));
  const all = {
    t: text(),
    u: isJson && dice.chance(0.2) ? [text(), text()] : text(),
    g: tags(),
    h: dice.pick(TAGS),
    n: number(dice),
    m: dice.between(0, 4),
    l: `${dice.between(0, 20) / 10},${dice.between(500, 520) / 10}`,
    s: shape(dice).replace(/,\(.*\)\)/, (hole) => (isJson ? hole : ')')),
    v: isJson ? vector(dice) : undefined,
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined && dice.chance(0.88)));
}

function write(dice: Dice, { isJson }: Schema, key: string): string[] {
  const fields = contents(dice, isJson);
  if (isJson) return ['JSON.SET', key, '$', fromText(JSON.stringify(fields))];
  const pairs = Object.entries(fields).flatMap(([name, value]) => [name, fromText(`${value}`)]);
  return ['HSET', key, 'x', 'other', ...pairs, ...dice.maybe(0.9, 'v', blobOf(vector(dice)))];
}

/** Writes documents, and then changes some of them. */
export function writes(dice: Dice, index: Schema): string[][] {
  const first = dice.some(3, 11, (i) => write(dice, index, `d:${i}`));
  const key = () => `d:${dice.between(0, first.length)}`;
  const change = (i: number) =>
    dice.oneOf(
      () => write(dice, index, key()),
      () => ['DEL', key()],
      // Never over a document, which the module would go on counting.
      () => ['RENAME', key(), dice.chance(0.7) ? `d:new${i}` : 'other'],
      () => ['COPY', key(), key(), 'REPLACE'],
      () => (index.isJson ? ['JSON.SET', key(), '$.t', 'null'] : ['HDEL', key(), 't']),
    );
  const synonyms = dice.chance(0.15) ? [['FT.SYNUPDATE', 'idx', 'pets', 'SKIPINITIALSCAN', 'dog', 'cats']] : [];
  return [index.create, ...synonyms, ...first, ...(dice.chance(0.4) ? dice.some(1, 4, change) : [])];
}
