import { beforeEach, describe, expect, test } from 'vitest';
import { createServer } from '../../src/index';

const server = createServer();
const call = (...args: (string | number | Buffer)[]) => server.call(...args);
const nested = (depth: number) => '['.repeat(depth) + '0' + ']'.repeat(depth);

beforeEach(() => server.reset());

describe('a bad argument changes nothing', () => {
  const DOC = '{"n":[1,1e308],"lists":[[1,2,3],[]],"s":"a"}';

  test.each<[string, (string | number | Buffer)[]]>([
    ['bad input number', ['JSON.NUMINCRBY', 'doc', '$.n[*]', '"1"']],
    ['expected value', ['JSON.ARRAPPEND', 'doc', '$.n', 1, 'oops']],
    ["Couldn't parse as integer", ['JSON.ARRTRIM', 'doc', '$.n', 0, 'last']],
    ["Couldn't parse as UTF-8", ['JSON.SET', 'doc', '$.s', Buffer.from([0x22, 0xff, 0x22])]],
    ['expected string but found 1', ['JSON.STRAPPEND', 'doc', '$.s', 1]],
    ['recursion limit exceeded', ['JSON.MERGE', 'doc', '$.s', nested(200)]],
    ['Error occurred on position', ['JSON.MSET', 'doc', '$.s', 1, 'doc', '$.s[', 2]],
    ['array index out of range', ['JSON.MSET', 'doc', '$.s', 1, 'doc', '$.n[2]', 2]],
    ['Error occurred on position', ['JSON.DEL', 'doc', '$.n[?(@ >)]']],
  ])('%s', (message, command) => {
    call('JSON.SET', 'doc', '$', DOC);
    expect(() => call(...command)).toThrow(message);
    expect(call('JSON.GET', 'doc')).toBe(DOC);
  });
});

test('edits cannot nest a document without end', () => {
  call('JSON.SET', 'doc', '$', 0);
  const deepen = (depth: number) => call('JSON.SET', 'doc', `$${'[0]'.repeat(depth)}`, nested(100));
  for (let depth = 0; depth < 500; depth += 100) deepen(depth);
  expect(() => deepen(500)).toThrow('redis-double nests a document at most 512 deep');
  expect(() => call('JSON.ARRAPPEND', 'doc', `$${'[0]'.repeat(499)}`, nested(13))).toThrow('at most 512 deep');
  expect(call('JSON.GET', 'doc')).toBe(nested(500));
});

test('a write reaches every match, as it does from RedisJSON 8.0.2 on', () => {
  call('JSON.SET', 'doc', '$', JSON.stringify({ a: 1, ab: 2, list: [...Array(12).keys()] }));
  expect(call('JSON.DEL', 'doc', '$.list[1:]')).toBe(11);
  call('JSON.SET', 'doc', '$[?(@ > 0)]', 7);
  expect(call('JSON.GET', 'doc')).toBe('{"a":7,"ab":7,"list":[0]}');
});

test('a float that Redis would misread survives a seed and a reload', () => {
  call('JSON.SET', 'doc', '$', '7.249066030626921e-91');
  expect(call('JSON.GET', 'doc')).toBe('7.24906603062692e-91');
  server.seed({ doc: { $json: 7.249066030626921e-91 } });
  call('DEBUG', 'RELOAD');
  expect(call('JSON.GET', 'doc')).toBe('7.249066030626921e-91');
});

test.each([
  ['JSON.SET', '$.a.b.list[0].n', 2],
  ['JSON.SET', '$.a.b.other', 2],
  ['JSON.SET', '$', '{"a":{"b":2}}'],
  ['JSON.MSET', '$..n', 2],
  ['JSON.MERGE', '$', '{"a":{"b":{"s":null}}}'],
  ['JSON.DEL', '$.a.b.list[0]'],
  ['JSON.DEL', '$.a.b.list[0].n'],
  ['JSON.CLEAR', '$..list'],
  ['JSON.NUMINCRBY', '$..n', 1],
  ['JSON.STRAPPEND', '$..s', '"b"'],
  ['JSON.ARRAPPEND', '$..list', 1],
  ['JSON.ARRPOP', '$..list'],
  ['JSON.ARRTRIM', '$..list', 1, 1],
])('%s %s shows in a document that was read before, and not in its copy', (command, ...args) => {
  const DOC = '{"a":{"b":{"list":[{"n":1,"t":0},{"n":1,"t":0}],"s":"a"}}}';
  call('JSON.SET', 'doc', '$', ` ${DOC}`);
  call('COPY', 'doc', 'copy');
  expect(call('JSON.GET', 'doc')).toBe(DOC);
  call(command, 'doc', ...args);
  const laidOut = call('JSON.GET', 'doc', 'SPACE', ' ') as string;
  expect(call('JSON.GET', 'doc')).toBe(laidOut.replaceAll(' ', ''));
  expect(call('JSON.GET', 'doc')).not.toBe(DOC);
  expect(call('JSON.GET', 'copy')).toBe(DOC);
});

describe('a path with many matches cannot use up the heap', () => {
  const zeros = `[${Array(10_000).fill(0)}]`;
  const DOC = `{"lists":[${Array(10_000).fill('[]')}],"texts":[${Array(10_000).fill('""')}],"one":[${zeros}]}`;

  test.each([
    ['JSON.SET', '$.lists[*]', zeros],
    ['JSON.MSET', '$.lists[*]', zeros],
    ['JSON.MERGE', '$.lists[*]', zeros],
    ['JSON.ARRAPPEND', '$.lists[*]', zeros],
    ['JSON.ARRINSERT', '$.lists[*]', 0, zeros],
    ['JSON.STRAPPEND', '$.texts[*]', `"${zeros}"`],
    ['JSON.GET', `$.one${zeros}`],
    ['JSON.RESP', `$.one${zeros}`],
  ])('%s', (command, ...args) => {
    call('JSON.SET', 'doc', '$', DOC);
    expect(() => call(command, 'doc', ...args)).toThrow('redis-double copies at most 128 MB');
    expect(call('JSON.GET', 'doc')).toBe(DOC);
  });
});

test('a long document, which is parsed bit by bit, behaves as one that is parsed at once', () => {
  const user = (id: number) => ({ id, at: { lat: id / 8, far: id % 50 ? 0 : 1e-7 }, tags: ['a', { n: id }] });
  const ids = Array.from({ length: 3000 }, (_, id) => id);
  const text = JSON.stringify({ list: ids.map(user), byId: Object.fromEntries(ids.map((id) => [`u${id}`, user(id)])) });
  call('JSON.SET', 'eager', '$', ` ${text}`);
  server.seed({ lazy: { $jsonText: text } });
  const commands = [
    ['JSON.GET', '$.list[20]'],
    ['JSON.NUMINCRBY', '$.list[21].at.lat', 1],
    ['JSON.SET', '$.byId.u22.name', '"Ann"'],
    ['JSON.DEL', '$.byId.u23.id'],
    ['JSON.MERGE', '$.byId', '{"u24":{"at":{"far":null}}}'],
    ['JSON.ARRPOP', '$.list[25].tags'],
    ['JSON.CLEAR', '$.list[26]'],
    ['JSON.OBJKEYS', '$.list[27]'],
    ['JSON.ARRINDEX', '$.list', JSON.stringify(user(28))],
    ['JSON.GET', 'SPACE', ' ', '$.list[29]'],
    ['JSON.GET'],
    ['JSON.GET', '$..[?(@.n > 2990)]'],
  ];
  for (const [name, ...args] of commands) expect(call(name, 'lazy', ...args)).toEqual(call(name, 'eager', ...args));
});
