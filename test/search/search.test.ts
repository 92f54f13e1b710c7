// What the recorded cases cannot show: controls, time, files, limits, and properties of any query.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { firstDifference, play, readCases } from '../../compat-suite/harness/cases';
import { WireConnection } from '../../compat-suite/harness/wire';
import { createServer } from '../../src/index';
import { EVERY_OPTION, READS } from './definitions';
import { savedAfter } from './files';

let server: ReturnType<typeof createServer>;
const call = (line: string, ...more: (string | number)[]): any =>
  server.call(...(line.split(' ') as [string]), ...more);
const found = (query: string, index = 'idx'): string[] =>
  call(`FT.SEARCH ${index}`, query, 'NOCONTENT', 'LIMIT', 0, 1000, 'DIALECT', 2).slice(1).sort();

beforeEach(() => {
  server = createServer();
  server.clock.freeze();
  call('FT.CREATE idx PREFIX 1 d: SCHEMA t TEXT g TAG n NUMERIC');
});

describe('an index follows', () => {
  test('the expiry of a key and of a field', () => {
    call('HSET d:1 t oak g x');
    call('HSET d:2 t oak g x');
    call('EXPIRE d:1 10');
    call('HEXPIRE d:2 20 FIELDS 1 t');
    server.clock.advance(10_001);
    expect(found('oak')).toEqual(['d:2']);
    server.clock.advance(10_000);
    expect([found('oak'), found('@g:{x}')]).toEqual([[], ['d:2']]);
  });

  test('a key that is overwritten, moved, swapped away or evicted', () => {
    for (const key of ['d:1', 'd:2', 'd:3', 'd:4', 'd:5']) call(`HSET ${key} t oak`);
    call('SET d:1 text');
    call('MOVE d:2 1');
    call('RENAME d:3 d:4');
    expect(found('oak')).toEqual(['d:4', 'd:5']);
    call('SWAPDB 0 1');
    expect(found('oak')).toEqual(['d:2']);
    call('CONFIG SET maxmemory-policy allkeys-random maxmemory 1');
    expect(found('oak')).toEqual([]);
  });

  test('a seed, a snapshot and a reset', () => {
    server.seed({ 'd:1': { t: 'oak' } });
    const snapshot = server.snapshot();
    call('FT.DROPINDEX idx DD');
    call('FT.CREATE later SCHEMA t TEXT');
    server.restore(snapshot);
    expect([call('FT._LIST'), found('oak')]).toEqual([['idx'], ['d:1']]);
    server.reset();
    expect(call('FT._LIST')).toEqual([]);
  });

  test('any writes, through its collector too', () => {
    const fields = fc.record({
      t: fc.constantFrom('oak elm', 'elm oak', 'ash'),
      g: fc.constantFrom('x', 'y'),
      n: fc.nat(40),
    });
    const writes = fc.array(fc.tuple(fc.nat(60), fc.option(fields)), { minLength: 200, maxLength: 400 });
    const agrees = fc.property(writes, writes, fc.nat(40), fc.nat(3), (early, late, low, width) => {
      for (const key of call('KEYS *')) call(`DEL ${key}`);
      const model = new Map<string, { t: string; g: string; n: number }>();
      for (const batch of [early, late]) {
        for (const [id, doc] of batch) {
          call(`${doc ? 'HSET' : 'DEL'} d:${id}`, ...Object.entries(doc ?? {}).flat());
          if (doc) model.set(`d:${id}`, doc);
          else model.delete(`d:${id}`);
        }
        server.clock.advance(30_000);
        const keysWhere = (holds: (doc: any) => boolean) =>
          [...model].flatMap(([key, doc]) => (holds(doc) ? key : [])).sort();
        expect(found('"oak elm"')).toEqual(keysWhere(({ t }) => t === 'oak elm'));
        expect(found(`@n:[${low} ${low + width}] | ash`)).toEqual(
          keysWhere(({ t, n }) => t === 'ash' || (n >= low && n <= low + width)),
        );
        expect(found(`-@g:{x} @n>${low}`)).toEqual(keysWhere(({ g, n }) => g !== 'x' && n > low));
      }
    });
    fc.assert(agrees, { seed: 1, numRuns: 15 });
  });
});

describe('as time passes', () => {
  test('a temporary index goes with its documents, unless it is used', () => {
    call('FT.CREATE brief TEMPORARY 10 PREFIX 1 b: SCHEMA t TEXT');
    call('HSET b:1 t oak');
    server.clock.advance(9000);
    expect(found('oak', 'brief')).toEqual(['b:1']);
    server.clock.advance(9000);
    expect(call('EXISTS b:1')).toBe(1);
    server.clock.advance(1001);
    expect([call('FT._LIST'), call('EXISTS b:1')]).toEqual([['idx'], 0]);
  });

  test('a cursor of FT.SEARCH gives its pages in turn, until its index is dropped', () => {
    for (const n of [1, 2, 3]) call(`HSET d:${n} n ${n}`);
    const [first, id] = call('FT.SEARCH idx * NOCONTENT SORTBY n WITHCURSOR COUNT 1');
    expect([first, call('FT.CURSOR READ idx', id)]).toEqual([
      [3, 'd:1'],
      [[0, 'd:2'], id],
    ]);
    call('FT.DROPINDEX idx');
    call('FT.CREATE idx SCHEMA n NUMERIC');
    expect(() => call('FT.CURSOR READ idx', id)).toThrow('The index was dropped while the cursor was idle');
  });

  test('an idle cursor is closed', () => {
    for (const n of [1, 2, 3]) call(`HSET d:${n} n ${n}`);
    const [, id] = call('FT.AGGREGATE idx * LOAD 1 n WITHCURSOR COUNT 1 MAXIDLE 500');
    server.clock.advance(499);
    expect(call('FT.CURSOR READ idx', id)).toEqual([[1, ['n', '2']], id]);
    server.clock.advance(500);
    expect(() => call('FT.CURSOR READ idx', id)).toThrow('Cursor not found');
  });

  test('the tags of a hundred deleted documents are forgotten', () => {
    for (let i = 0; i <= 100; i++) call(`HSET d:1 g tag${i}`);
    expect(call('FT.TAGVALS idx g')).toHaveLength(101);
    server.clock.advance(30_000);
    expect(call('FT.TAGVALS idx g')).toEqual(['tag100']);
  });
});

describe('files', () => {
  test('every option comes back', () => {
    for (const command of EVERY_OPTION) server.call(...(command as [string]));
    const read = () => READS.map((command) => server.call(...(command as [string])));
    const before = read();
    server.load(savedAfter(EVERY_OPTION));
    expect(read()).toEqual(before);
  });

  test("Redis's file with every type gives its recorded replies after our own save", async () => {
    server = createServer();
    server.load(savedAfter([], join(__dirname, '../../compat-suite/cases/all-types.rdb')));
    const connection = await WireConnection.open((await server.listen({ port: 0 })).port);
    onTestFinished(() => server.close());
    const [recorded] = readCases('all-types');
    expect(firstDifference(recorded, 2, await play(connection, recorded))).toBeUndefined();
  });

  test('a file with an index is refused by a server without search, and a damaged one changes nothing', () => {
    call('HSET d:1 t oak');
    const path = savedAfter([['FT.CREATE', 'other', 'SCHEMA', 't', 'TEXT']]);
    const file = readFileSync(path);
    expect(() => createServer({ modules: ['json'] }).load(path)).toThrow('ft_index0');
    // A checksum of zeros is not checked. The byte is the field's type.
    file.fill(0, file.length - 8)[file.indexOf('t\0\x02\0\x02') + 5] = 63;
    writeFileSync(path, file);
    expect(() => server.load(path)).toThrow('a search field of an unknown type');
    expect(found('oak')).toEqual(['d:1']);
  });

  test('suggestions have a plain form', () => {
    const data = {
      typed: {
        $suggestions: [
          ['harp', 2, 'strings'],
          ['hare', 1],
        ],
      },
    };
    server.seed(data);
    expect([call('FT.SUGGET typed har WITHPAYLOADS'), server.dump()]).toEqual([
      ['harp', 'strings', 'hare', null],
      data,
    ]);
    expect(() => server.seed({ bad: { $suggestions: ['harp'] } })).toThrow('[text, score]');
  });
});

test.each([
  [
    'a language',
    'FT.CREATE other LANGUAGE chinese SCHEMA t TEXT',
    "redis-double does not support the language 'chinese'",
  ],
  ['an old command', 'FT.GET idx d:1', "redis-double does not support 'FT.GET'"],
  ['a long query', `FT.SEARCH idx ${'a|'.repeat(600_000)}a`, 'queries of up to'],
  ['a deep query', `FT.SEARCH idx ${'('.repeat(100_000)}`, 'Parser stack overflow'],
  ['a deep query in dialect 2', `FT.SEARCH idx ${'-'.repeat(100_000)}x DIALECT 2`, 'Parser stack overflow'],
  ['a deep expression', `FT.AGGREGATE idx * APPLY ${'1*'.repeat(100_000)}1 AS x`, 'expressions of up to'],
  ['a long pipeline', `FT.AGGREGATE idx *${' FILTER 1'.repeat(1001)}`, 'pipelines of up to'],
])('%s that we lack is refused by name', (_, line, message) => {
  expect(() => call(line)).toThrow(message);
});

test('a document in a language that we lack is kept out, and FT.INFO says why', () => {
  call('FT.CREATE tongues LANGUAGE_FIELD lang SCHEMA t TEXT');
  call('HSET k t oak lang greek');
  expect(found('oak', 'tongues')).toEqual([]);
  expect(JSON.stringify(call('FT.INFO tongues'))).toContain("the language 'greek'");
});

test('without the JSON module there are no JSON indexes, and in a cluster none at all', () => {
  const create = ['FT.CREATE', 'docs', 'ON', 'JSON', 'SCHEMA', '$.t', 'TEXT'] as const;
  expect(() => createServer({ modules: ['search'] }).call(...create)).toThrow('Invalid rule type: JSON');
  expect(() => createServer({ cluster: { masters: 3 } }).call(...create)).toThrow('search in a cluster');
});

test("users' names stay text", () => {
  call('FT.CREATE __proto__ SCHEMA __proto__ TAG constructor TEXT');
  call('HSET toString __proto__ valueOf constructor constructor');
  expect(found('@__proto__:{valueOf} @constructor:constructor', '__proto__')).toEqual(['toString']);
  expect(call('FT.AGGREGATE __proto__ * GROUPBY 1 @__proto__')).toEqual([1, ['__proto__', 'valueOf']]);
  expect(() => call('FT.AGGREGATE idx * APPLY constructor(1)')).toThrow("Unknown function name 'constructor'");
});

test.each(['(-1)^(+inf)', '(-1)^(-inf)', '1^(+inf)'])('%s is 1, as in C', (expression) => {
  call('HSET d:1 n 1');
  expect(call(`FT.AGGREGATE idx * APPLY ${expression} AS x`)[1]).toEqual(['x', '1']);
});

test('any text as a query or an expression gets an answer or an error of the module', () => {
  call('HSET d:1 t oak g x n 1');
  const pieces = fc.constantFrom(...'oak @t: @g:{ @n:[ @n 1 ( ) | - ~ * % " \' } ] => $p \\ , upper é'.split(' '), ' ');
  const survives = fc.property(fc.array(pieces, { maxLength: 10 }), fc.constantFrom(1, 2), (parts, dialect) => {
    for (const args of [
      ['FT.SEARCH', 'idx', parts.join('')],
      ['FT.AGGREGATE', 'idx', '*', 'LOAD', 1, 'n', 'APPLY', parts.join('')],
    ]) {
      try {
        server.call(...(args as [string]), 'PARAMS', 2, 'p', 'oak', 'DIALECT', dialect);
      } catch (error: any) {
        expect(error.message).toMatch(
          /^(Syntax error|Unknown|Use `INDEXEMPTY|Expected a|No such|Property|Missing|Bad|Invalid|Function|Could not|Error converting)/,
        );
      }
    }
  });
  fc.assert(survives, { seed: 1, numRuns: 1500 });
});

test('an aggregation loads any number of fields after another step', () => {
  const own = createServer();
  own.call('FT.CREATE', 'wide', 'SCHEMA', 'f0', 'TAG');
  own.call('HSET', 'doc', 'f0', 'first', 'f19999', 'last');
  const fields = Array.from({ length: 20_000 }, (_, i) => `@f${i}`);
  const [, row] = own.call('FT.AGGREGATE', 'wide', '*', 'APPLY', '1', 'AS', 'one', 'LOAD', 20_000, ...fields) as any;
  expect(row).toEqual(['one', '1', 'f0', 'first', 'f19999', 'last']);
});
