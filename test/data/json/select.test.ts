import { describe, expect, test } from 'vitest';
import { parseJson } from '../../../src/types/json/parse';
import { JsonPath } from '../../../src/types/json/path';
import { printJson } from '../../../src/types/json/print';
import { select } from '../../../src/types/json/select';
import { fromText, toText } from '../../../src/protocol/bytes';

const shop = {
  items: [
    { id: 1, name: 'Tea', price: 4.5, tags: ['hot'], sale: true },
    { id: 2, name: 'Café', price: 7, tags: [] },
    { id: 3, name: 'Milk', price: 2, maker: { id: 9 }, sale: null },
  ],
  limit: 5,
  digits: [0, 1, 2, 3, 4],
  id: 0,
  'a.b': 1,
  'it"s': 2,
  $ref: 3,
  'größe-1': 4,
};

function find(path: string, document: unknown = shop) {
  const matches = select(parseJson(fromText(JSON.stringify(document))), new JsonPath(fromText(path)).steps);
  return JSON.parse(toText(printJson(matches.map((match) => match.value))));
}

test.each<[string, unknown[]]>([
  ['$', [shop]],
  ['.', [shop]],
  ['limit', [5]],
  ['.items[0].name', ['Tea']],
  [`['items'][-1]["maker"].id`, [9]],
  ['$.["a.b"]', [1]],
  ['$["it\\"s"]', [2]],
  ['$ref', [3]],
  ['$["größe-1"]', [4]],
  ['$["limit", "nothing", "id"]', [5, 0]],
  ['$.items[*].id', [1, 2, 3]],
  ['$.items[2].maker.*', [9]],
  ['$..id', [0, 1, 2, 3, 9]],
  ['$..tags[0]', ['hot']],
  ['$.digits[4,0,0,5,-6]', [4, 0, 0, 0]],
  ['$.digits[1:3]', [1, 2]],
  ['$.digits[-2:]', [3, 4]],
  ['$.digits[:-3]', [0, 1]],
  ['$.digits[::2]', [0, 2, 4]],
  ['$.digits[-99:99999999999999999999:3]', [0, 3]],
  ['$.digits[3:1]', []],
  ['$.limit.x', []],
  ['$.digits.length', []],
  ['$.constructor', []],
  ['$.digits[?(@ >= 3)]', [3, 4]],
  ['$.items[?(@.price < $.limit)].id', [1, 3]],
  ['$.items[?(@.price==7.0)].id', [2]],
  [`$.items[?(@.name != 'Tea')].id`, [2, 3]],
  ['$.items[?(@.name > "Milk")].id', [1]],
  ['$.items[?(@.name > 1)].id', []],
  ['$.items[?(@.maker)].id', [3]],
  ['$.items[?(@.sale == true)].id', [1]],
  ['$.items[?(@.sale == null)].id', [3]],
  ['$.items[?(@.tags == $.items[1].tags)].id', [2]],
  ['$.items[?(@.id == 1 || @.id == 2 && @.price > 5)].id', [1, 2]],
  ['$.items[?((@.id == 1 || @.id == 2) && @.price > 5)].id', [2]],
  ['$.items[?(@.tags[?(@ == "hot")])].id', [1]],
  ['$.items[2][?(@.id == 9)]', [{ id: 9 }]],
  ['$.items[?(@.name =~ "(?i)^CAF.$")].id', [2]],
  ['$.items[?(@.name =~ "^[[:alpha:]]{3}$")].id', [1]],
  ['$.items[?(@.name =~ "[")].id', []],
  ['$.items[?(@.id =~ "1")].id', []],
])('%s', (path, expected) => expect(find(path)).toEqual(expected));

test.each([
  '',
  '$.',
  '$...a',
  '$.a[',
  '$.a[0',
  '$["a',
  '$[0,"a"]',
  '$[::0]',
  '$[::-1]',
  '$.a b',
  '$.größe',
  '$.@id',
  '$.a[01]',
  '$[?(@ > 1e3)]',
  '$[?(@ =~ "\\d")]',
  '$[?(@.a ==)]',
  '$[?(@.a == 1]',
  '$[(@.length-1)]',
  '$[?(process.exit(1))]',
  '$[?(@.constructor.constructor("throw 1")())]',
])('refuses %j', (path) => expect(() => find(path)).toThrow(/^Error occurred on position \d+/));

describe('costly paths', () => {
  test('a pattern that would backtrack for ever is answered', () => {
    expect(find('$[?(@ =~ "^(a+)+$")]', ['a'.repeat(5000) + '!', 'aa'])).toEqual(['aa']);
  });

  test('filters nested without end are refused', () => {
    expect(() => find(`$[?${'('.repeat(100_000)}`)).toThrow('redis-double nests filters at most 128 deep');
  });

  test('matches that multiply are cut off', () => {
    const deep = JSON.parse('['.repeat(100) + ']'.repeat(100));
    expect(() => find(`$${'[?(@..'.repeat(20)}*${')]'.repeat(20)}`, deep)).toThrow('redis-double stops a path');
  });
});
