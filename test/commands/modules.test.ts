import { beforeEach, describe, expect, test } from 'vitest';
import { createServer } from '../../src/index';

const server = createServer();
const call = (...args: (string | number | Buffer)[]) => server.call(...args);
const nested = (depth: number) => '['.repeat(depth) + '0' + ']'.repeat(depth);

beforeEach(() => server.reset());

describe.each([
  {
    type: 'ReJSON-RL',
    create: ['JSON.SET', '$', '{"b":1.0,"a":9223372036854775807}'],
    edit: ['JSON.SET', '$.c', 1],
    read: ['JSON.GET', '$'],
  },
  { type: 'MBbloom--', create: ['BF.MADD', 'a', 'b'], edit: ['BF.ADD', 'c'], read: ['BF.MEXISTS', 'a', 'b', 'c'] },
])('a $type key', ({ type, create, edit, read }) => {
  const on = (key: string, [name, ...args]: (string | number)[]) => call(name, key, ...args);
  let before: unknown;

  beforeEach(() => {
    on('key', create);
    before = on('key', read);
  });

  test('is found by its type', () => {
    call('SET', 'other', 'text');
    expect(call('SCAN', 0, 'TYPE', type)).toEqual(['0', ['key']]);
  });

  test('keeps its expiry when edited, and then expires', () => {
    call('EXPIRE', 'key', 60);
    on('key', edit);
    server.clock.advance(60_001);
    expect(call('EXISTS', 'key')).toBe(0);
  });

  test('is copied, not shared', () => {
    call('COPY', 'key', 'copy');
    on('key', edit);
    expect(on('copy', read)).toEqual(before);
    expect(on('key', read)).not.toEqual(before);
  });

  test('comes back from a snapshot each time', () => {
    const snapshot = server.snapshot();
    for (let round = 0; round < 2; round++) {
      on('key', edit);
      server.restore(snapshot);
      expect(on('key', read)).toEqual(before);
    }
  });

  test('can be seeded from its dump', () => {
    const dump = server.dump();
    server.reset();
    server.seed(dump);
    expect([call('TYPE', 'key'), on('key', read)]).toEqual([type, before]);
  });

  test('is read and written by scripts', () => {
    const script = 'return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))';
    expect(() => call('EVAL_RO', script, 1, 'key', ...edit)).toThrow('Write commands are not allowed');
    expect(call('EVAL_RO', script, 1, 'key', ...read)).toEqual(before);
    call('EVAL', script, 1, 'key', ...edit);
    expect(on('key', read)).not.toEqual(before);
  });
});

describe('a JSON command that fails changes nothing', () => {
  const DOC = '{"n":[1,1e308],"lists":[[1,2,3],[]],"s":"a"}';

  test.each<[string, (string | number | Buffer)[]]>([
    ['result is not a number', ['JSON.NUMMULTBY', 'doc', '$.n[*]', 10]],
    ['bad input number', ['JSON.NUMINCRBY', 'doc', '$.n[*]', '"1"']],
    ['index out of bounds', ['JSON.ARRINSERT', 'doc', '$.lists[*]', 2, 0]],
    ['expected value', ['JSON.ARRAPPEND', 'doc', '$.n', 1, 'oops']],
    ["Couldn't parse as integer", ['JSON.ARRTRIM', 'doc', '$.n', 0, 'last']],
    ["Couldn't parse as UTF-8", ['JSON.SET', 'doc', '$.s', Buffer.from([0x22, 0xff, 0x22])]],
    ['expected string but found integer', ['JSON.STRAPPEND', 'doc', '$.s', 1]],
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

test('edits cope with matches that repeat or lie inside each other', () => {
  const after = (document: string, name: string, ...args: (string | number)[]) => {
    call('JSON.SET', 'doc', '$', document);
    return [call(name, 'doc', ...args), call('JSON.GET', 'doc')];
  };
  expect(after('[1]', 'JSON.NUMINCRBY', '$[0,0]', 1)).toEqual(['[2,3]', '[3]']);
  expect(after('[1,2]', 'JSON.DEL', '$[0,-2]')).toEqual([1, '[2]']);
  expect(after('[[[1],[2]]]', 'JSON.ARRINSERT', '$..*', 0, 0)[1]).toBe('[[0,[0,1],[0,2]]]');
  expect(after('[[1,[2]]]', 'JSON.CLEAR', '$..*')[1]).toBe('[[]]');
  expect(after('{"a":{"a":1}}', 'JSON.MERGE', '$..a', '{"a":null}')).toEqual(['OK', '{"a":{}}']);
  expect(after('{"a":[1]}', 'JSON.MSET', '$.a', '{}', 'doc', '$.a[0]', 2, 'doc', '$.b', 3)).toEqual([
    'OK',
    '{"a":{},"b":3}',
  ]);
});

test('integers wrap at 64 bits, whatever the exponent', () => {
  call('JSON.SET', 'doc', '$', '[9223372036854775807,2]');
  expect(call('JSON.NUMINCRBY', 'doc', '[0]', 1)).toBe('-9223372036854775808');
  expect(call('JSON.NUMPOWBY', 'doc', '[1]', '9223372036854775807')).toBe('0');
});

test('a filter that is too large is not created', () => {
  expect(() => call('BF.RESERVE', 'seen', 1e-9, 2 ** 30)).toThrow('redis-double limits a Bloom filter to 512 MB');
  expect(call('EXISTS', 'seen')).toBe(0);
});

test('BF.DEBUG describes each layer', () => {
  call('BF.INSERT', 'seen', 'ERROR', 0.0002, 'CAPACITY', 1, 'ITEMS', 'a', 'b');
  expect(call('BF.DEBUG', 'seen')).toEqual([
    'size:2',
    'bytes:8 bits:64 hashes:14 hashwidth:64 capacity:1 size:1 ratio:0.0001',
    'bytes:8 bits:64 hashes:15 hashwidth:64 capacity:2 size:1 ratio:5e-05',
  ]);
});

describe('commands that we lack', () => {
  test('a missing family is named', () => {
    expect(() => call('TS.GET', 'series')).toThrow(/^ERR redis-double does not support 'TS.GET'.* not time series$/);
  });

  test('a newer command is unknown, as in Redis 8.0, and says why', () => {
    expect(() => call('msetex', 1, 'k', 'v')).toThrow(
      /^ERR unknown command 'msetex': redis-double .* newer than Redis 8.0$/,
    );
  });

  test.each(['', 'JSON.NOTHING', 'vaddx'])('%j is merely unknown', (name) => {
    expect(() => call(name)).toThrow(`ERR unknown command '${name}', with args beginning with: `);
  });
});
