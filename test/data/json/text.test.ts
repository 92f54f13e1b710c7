import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isAsPrinted } from '../../../src/types/json/as-printed';
import { JsonDocument } from '../../../src/types/json/document';
import { parseJson, parsePrinted, parseSaved } from '../../../src/types/json/parse';
import { printJson } from '../../../src/types/json/print';
import { isObject, mergePatch } from '../../../src/types/json/value';
import { fromText, toText } from '../../../src/protocol/bytes';

const reprint = (text: string) => toText(printJson(parseJson(fromText(text))));
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
const seeded = { seed: 7, numRuns: 500 };

describe('parsing and printing', () => {
  test.each([
    '{"b":1,"2":2,"a":3,"1":4}',
    '{"__proto__":{"constructor":1}}',
    '[9223372036854775807,-9223372036854775808,18446744073709551615,9007199254740993]',
    '[1.0,1,-0.0,0.00001,1e-6,1000000000000000.0,1e16,1.5e300,5e-324]',
    '"é⭐😀\\u0000\\u001f\\"\\\\\\n\x7f"',
    nested(127),
  ])('keeps %s as it is', (text) => expect(reprint(text)).toBe(text));

  test.each([
    [' {\t"a" :\r\n1 , "b":2, "a" : 3 } ', '{"a":3,"b":2}'],
    ['[1E2,-0,18446744073709551616,1e-999]', '[100.0,-0.0,1.8446744073709552e19,0.0]'],
    ['"\\u00e9\\ud83d\\ude00\\/"', '"é😀/"'],
  ])('normalizes %s', (text, expected) => expect(reprint(text)).toBe(expected));

  test.each([
    ['', 'EOF while parsing a value at line 1 column 0'],
    ['hello', 'expected value at line 1 column 1'],
    ['nope', 'expected ident at line 1 column 2'],
    ['{a:1}', 'key must be a string at line 1 column 2'],
    ['{"a" 1}', 'expected `:` at line 1 column 6'],
    ['{"a":1', 'EOF while parsing an object at line 1 column 6'],
    ['[1,\n2,]', 'trailing comma at line 2 column 3'],
    ['[1 2]', 'expected `,` or `]` at line 1 column 4'],
    ['1 1', 'trailing characters at line 1 column 3'],
    ['01', 'invalid number at line 1 column 2'],
    ['1e999', 'number out of range at line 1 column 5'],
    ['"a', 'EOF while parsing a string at line 1 column 2'],
    ['"\\x"', 'invalid escape at line 1 column 3'],
    ['"\\ud83d"', 'unexpected end of hex escape at line 1 column 8'],
  ])('refuses %j', (text, message) => expect(() => parseJson(text)).toThrow(message));

  test.each([128, 1_000_000])('refuses %i levels', (depth) => {
    expect(() => parseJson(nested(depth))).toThrow('recursion limit exceeded at line 1 column 128');
  });

  test('refuses more values than its limit', () => {
    expect(parseJson('[1,[2]]', { maxValues: 4 })).toEqual([1n, [2n]]);
    expect(() => parseJson('[1,[2],3]', { maxValues: 4 })).toThrow('redis-double takes at most 4 JSON values');
  });

  test('stored text gives back every float, though an argument may not', () => {
    expect(parseJson('51.507351234567894')).toBe(51.5073512345679);
    fc.assert(
      fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (float) => {
        expect(parsePrinted(printJson(float))).toBe(float);
      }),
      seeded,
    );
  });

  test('objects that follow each other keep their own names', () => {
    const name = fc.constantFrom('a', 'ab', 'b', '', 'a"', 'a\\', '\n');
    fc.assert(
      fc.property(fc.array(fc.dictionary(name, fc.dictionary(name, fc.nat(9)))), (objects) => {
        expect(reprint(JSON.stringify(objects))).toBe(JSON.stringify(objects));
      }),
      seeded,
    );
  });

  test('prints a document of many pieces whole', () => {
    const text = JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id, tags: [] })));
    expect(reprint(text)).toBe(text);
  });

  test('reads and lays out any value as JSON itself does', () => {
    const layout = { indent: '  ', newline: '\n', space: ' ' };
    const withoutNumbers = (text: string) => text.replace(/[\d.e+-]+/g, '0');
    fc.assert(
      fc.property(fc.json({ stringUnit: 'grapheme' }), (text) => {
        const printed = toText(printJson(parseSaved(fromText(text)), layout));
        expect(JSON.parse(printed)).toEqual(JSON.parse(text));
        expect(withoutNumbers(printed)).toBe(withoutNumbers(JSON.stringify(JSON.parse(text), null, 2)));
      }),
      seeded,
    );
  });

  test('accepts exactly the texts that JSON.parse accepts', () => {
    const accepts = (parse: (text: string) => unknown, text: string) => {
      try {
        return parse(text) !== undefined;
      } catch {
        return false;
      }
    };
    const token = fc.constantFrom(...'[]{}",:-.0 1e\\\n', 'true', 'null', '"a"');
    fc.assert(
      fc.property(fc.string({ unit: token, maxLength: 5 }), (text) => {
        expect(accepts(parseJson, text)).toBe(accepts(JSON.parse, text));
      }),
      { ...seeded, numRuns: 5000 },
    );
  });
});

describe('text that is kept without being parsed', () => {
  const wide = (last: string) => `{${Array.from({ length: 40 }, (_, i) => `"n${i}":0`)},"${last}":0}`;

  test.each(['{"a":[1,-2.5,0.0,true,null],"b":{"a":"é\\n\\""},"ab":{}}', wide('n40'), nested(127)])(
    'includes %s',
    (text) => expect(isAsPrinted(fromText(text))).toBe(true),
  );

  test.each([wide('n3'), wide('n30'), '{"a":{"b":1},"a":2}', nested(128), '0.000001', '51.507351234567894'])(
    'excludes %s',
    (text) => expect(isAsPrinted(text)).toBe(false),
  );

  test('is what parsing and printing would give', () => {
    const token = fc.constantFrom(...'[]{}",:-.001e\\n/ ', '00000', '999999999', 'null', '"a"', '"a":0', '{"a":', '0.');
    let kept = 0;
    fc.assert(
      fc.property(fc.string({ unit: token, maxLength: 5 }), (text) => {
        if (isAsPrinted(text) && ++kept) expect(reprint(text)).toBe(text);
      }),
      { ...seeded, numRuns: 10_000 },
    );
    expect(kept).toBeGreaterThan(200);
  });

  test('is judged alike in a long list and in a short one', () => {
    const odd = '-0 -0.0 01 1.0 1.10 1. 0.00001 0.000001 1234567.1234567 1e3 99999999999999999999 "\\/" "\t" tru'.split(
      ' ',
    );
    const scalar = fc.oneof(
      { weight: 6, arbitrary: fc.constantFrom('0', '-7', '2.5', '"a,"', 'null') },
      { weight: 1, arbitrary: fc.constantFrom(...odd, '') },
    );
    const value = fc.oneof(
      scalar,
      fc.array(scalar, { maxLength: 3 }).map((items) => `[${items}]`),
    );
    const member = fc
      .tuple(fc.constantFrom(...'abcdefghijklmnop', 'ab', ''), value)
      .map(([name, text]) => `"${name}":${text}`);
    const padding = `"${'x'.repeat(20_000)}"`;
    fc.assert(
      fc.property(fc.array(member, { maxLength: 12, size: 'max' }), (members) => {
        expect(isAsPrinted(`[{${members}},${padding}]`)).toBe(isAsPrinted(`{${members}}`));
      }),
      { ...seeded, numRuns: 2000 },
    );
  });

  test('gives the tree that the checking parser gives, whether it is short or long', () => {
    const tree = (value) =>
      isObject(value)
        ? { members: value.map((member, name) => [name, tree(member)]) }
        : Array.isArray(value)
          ? value.map(tree)
          : value;
    const scalar = fc.constantFrom(
      ...'0 -7 2.5 3.0 -0.0 1e16 1e-7 9007199254740993 0.30000000000000004 true null'.split(' '),
      '"}\\"{\\\\"',
      '"\xc3\xa9\\u0001"',
    );
    const name = fc.constantFrom('a', 'b', '2', '1', '__proto__', '}');
    const { object } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 2 },
        scalar,
        tie('object'),
        fc.array(tie('value'), { maxLength: 2 }).map((items) => `[${items}]`),
      ),
      object: fc
        .uniqueArray(fc.tuple(name, tie('value')), { selector: ([key]) => key, maxLength: 3 })
        .map((members) => `{${members.map(([key, text]) => `"${key}":${text}`)}}`),
    }));
    fc.assert(
      fc.property(object, (short) => {
        for (const text of [short, `["${'x'.repeat(20_000)}",${Array(20).fill(short)}]`])
          expect(tree(parsePrinted(text))).toEqual(tree(parseSaved(text)));
      }),
      { ...seeded, numRuns: 200 },
    );
  });
});

test.each([
  ['{"a":1,"b":{"c":2,"d":3}}', '{"b":{"c":null,"e":4},"a":[5]}', '{"a":[5],"b":{"d":3,"e":4}}'],
  ['[1]', '{"a":{"b":null},"c":null}', '{"a":{}}'],
  ['{"a":1}', '[null]', '[null]'],
])('merges into %s the patch %s', (target, patch, expected) => {
  expect(printJson(mergePatch(parseJson(target), parseJson(patch)))).toBe(expected);
});

describe('plain data', () => {
  test('comes back as it went in', () => {
    const plain = { é: ['⭐', 1, 1.5, 2n ** 63n - 1n, null, true], ['__proto__']: { polluted: true } };
    const document = JsonDocument.fromPlain(plain);
    expect(toText(document.toText())).toBe(
      '{"é":["⭐",1,1.5,9223372036854775807,null,true],"__proto__":{"polluted":true}}',
    );
    expect(Object.entries(document.toPlain()!)).toEqual(Object.entries(plain));
  });

  test('follows toJSON and leaves out undefined members', () => {
    expect(JsonDocument.fromPlain({ at: new Date(0), gone: undefined }).toText()).toBe(
      '{"at":"1970-01-01T00:00:00.000Z"}',
    );
  });

  test('is refused where JSON cannot hold it', () => {
    const cycle: unknown[] = [];
    cycle.push(cycle);
    for (const value of [NaN, [undefined], () => 1, new Map(), 2n ** 64n, cycle]) {
      expect(() => JsonDocument.fromPlain(value)).toThrow(/^redis-double: JSON/);
    }
  });
});
