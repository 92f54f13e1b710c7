import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { mockTarget } from '../../compat-suite/harness/mock-backend';
import { Session, VARIANTS } from '../../compat-suite/harness/session';

const DOC = { name: 'Zoë', age: 30, admin: false, tags: ['a', 'b', 'c'] };

interface Case {
  /** The arguments of node-redis's method, and what it resolves to. */
  method: [args: unknown[], result: unknown];
  /** The same through ioredis's `call`, where its reply is not that result. */
  command: [args: (string | number)[], reply?: unknown];
  /** The document afterwards, as a change to DOC. */
  change?: object;
}

const tags = { path: '$.tags' };

const jsonCases = (protocol: number): Record<string, Case> => ({
  arrAppend: {
    method: [['doc', '$.tags', 'd', { e: 1 }], [5]],
    command: [['JSON.ARRAPPEND', 'doc', '$.tags', '"d"', '{"e":1}']],
    change: { tags: ['a', 'b', 'c', 'd', { e: 1 }] },
  },
  arrIndex: {
    method: [['doc', '$.tags', 'c', { range: { start: 1, stop: 3 } }], [2]],
    command: [['JSON.ARRINDEX', 'doc', '$.tags', '"c"', 1, 3]],
  },
  arrInsert: {
    method: [['doc', '$.tags', 1, 'x'], [4]],
    command: [['JSON.ARRINSERT', 'doc', '$.tags', 1, '"x"']],
    change: { tags: ['a', 'x', 'b', 'c'] },
  },
  arrLen: { method: [['doc', tags], [3]], command: [['JSON.ARRLEN', 'doc', '$.tags']] },
  arrPop: {
    method: [['doc', { ...tags, index: 0 }], ['a']],
    command: [['JSON.ARRPOP', 'doc', '$.tags', 0], ['"a"']],
    change: { tags: ['b', 'c'] },
  },
  arrTrim: {
    method: [['doc', '$.tags', 1, 1], [1]],
    command: [['JSON.ARRTRIM', 'doc', '$.tags', 1, 1]],
    change: { tags: ['b'] },
  },
  clear: {
    method: [['doc', { path: '$.*' }], 2],
    command: [['JSON.CLEAR', 'doc', '$.*']],
    change: { age: 0, tags: [] },
  },
  debugMemory: { method: [['doc', { path: '$.age' }], [8]], command: [['JSON.DEBUG', 'MEMORY', 'doc', '$.age']] },
  del: { method: [['doc', tags], 1], command: [['JSON.DEL', 'doc', '$.tags']], change: { tags: undefined } },
  forget: { method: [['doc', tags], 1], command: [['JSON.FORGET', 'doc', '$.tags']], change: { tags: undefined } },
  get: {
    method: [['doc', { path: ['$.name', '$.age'] }], { '$.name': ['Zoë'], '$.age': [30] }],
    command: [['JSON.GET', 'doc', '$.name', '$.age'], '{"$.name":["Zoë"],"$.age":[30]}'],
  },
  merge: {
    method: [['doc', '$', { age: null, city: 'Oslo' }], 'OK'],
    command: [['JSON.MERGE', 'doc', '$', '{"age":null,"city":"Oslo"}']],
    change: { age: undefined, city: 'Oslo' },
  },
  mGet: {
    method: [
      [['doc', 'absent'], '$.age'],
      [[30], null],
    ],
    command: [
      ['JSON.MGET', 'doc', 'absent', '$.age'],
      ['[30]', null],
    ],
  },
  mSet: {
    method: [
      [
        [
          { key: 'new', path: '$', value: 1 },
          { key: 'doc', path: '$.age', value: 5 },
        ],
      ],
      'OK',
    ],
    command: [['JSON.MSET', 'new', '$', 1, 'doc', '$.age', 5]],
    change: { age: 5 },
  },
  numIncrBy: {
    method: [['doc', '$.age', 0.5], [30.5]],
    command: [['JSON.NUMINCRBY', 'doc', '$.age', 0.5], protocol === 2 ? '[30.5]' : ['30.5']],
    change: { age: 30.5 },
  },
  numMultBy: {
    method: [['doc', '$.age', 2], [60]],
    command: [['JSON.NUMMULTBY', 'doc', '$.age', 2], protocol === 2 ? '[60]' : [60]],
    change: { age: 60 },
  },
  objKeys: { method: [['doc'], Object.keys(DOC)], command: [['JSON.OBJKEYS', 'doc']] },
  objLen: { method: [['doc', { path: '$' }], [4]], command: [['JSON.OBJLEN', 'doc', '$']] },
  set: {
    method: [['doc', '$.age', [1], { condition: 'XX' }], 'OK'],
    command: [['JSON.SET', 'doc', '$.age', '[1]', 'XX']],
    change: { age: [1] },
  },
  strAppend: {
    method: [['doc', '!', { path: '$.name' }], [5]],
    command: [['JSON.STRAPPEND', 'doc', '$.name', '"!"']],
    change: { name: 'Zoë!' },
  },
  strLen: { method: [['doc', { path: '.name' }], 4], command: [['JSON.STRLEN', 'doc', '.name']] },
  toggle: { method: [['doc', '$.admin'], [1]], command: [['JSON.TOGGLE', 'doc', '$.admin']], change: { admin: true } },
  type: {
    method: [['doc', tags], ['array']],
    command: [['JSON.TYPE', 'doc', '$.tags'], protocol === 2 ? ['array'] : [['array']]],
  },
});

describe.each([2, 3])('RESP%i', (protocol) => {
  let target: Awaited<ReturnType<typeof mockTarget>>;
  let session: Session;

  beforeEach(async () => {
    target = await mockTarget();
    session = new Session(
      target,
      VARIANTS.find((variant) => variant.protocol === protocol)!,
    );
    target.server.call('JSON.SET', 'doc', '$', JSON.stringify(DOC));
    target.server.call('BF.ADD', 'seen', 'tea');
  });

  afterEach(() => {
    session.close();
    return target.release();
  });

  describe.each([['json', jsonCases(protocol)]])('%s', (family, cases) => {
    test('every method of node-redis has a case', async () => {
      const client = await session.openNodeRedis();
      const methods = Object.keys(Object.getPrototypeOf(client[family])).filter((name) => /^[a-z]/.test(name));
      expect(Object.keys(cases).sort()).toEqual(methods.sort());
    });

    describe.each(Object.entries(cases))('%s', (name, { method: [args, result], command, change }) => {
      test('through node-redis', async () => {
        const client = await session.openNodeRedis();
        expect(await client[family][name](...args)).toEqual(result);
        expect(await client.json.get('doc')).toEqual({ ...DOC, ...change });
      });

      test('through ioredis', async () => {
        const client = session.openIoredis();
        const [[word, ...words], reply = result] = command;
        expect(await client.call(word as string, words)).toEqual(reply);
        expect(JSON.parse((await client.call('JSON.GET', 'doc')) as string)).toEqual({ ...DOC, ...change });
      });
    });
  });

  test.each(['doc', 'seen'])('%s survives DUMP and RESTORE', async (key) => {
    const client = session.openIoredis();
    await client.restore(key, 0, await client.dumpBuffer(key), 'REPLACE');
    expect(await client.call('JSON.GET', 'doc')).toBe(JSON.stringify(DOC));
    expect(await client.call('BF.MEXISTS', 'seen', 'tea', 'milk')).toEqual([1, 0]);
  });

  test.each([
    ['doc', ['JSON.GET', 'doc'], ['JSON.TOGGLE', 'doc', '$.admin']],
    ['seen', ['BF.EXISTS', 'seen', 'milk'], ['BF.ADD', 'seen', 'milk']],
  ])('WATCH on %s notices a write and not a read', async (key, read, write) => {
    const client = session.openIoredis();
    const runAfter = async (command: string[]) => {
      await client.watch(key);
      target.server.call(...command);
      return client.multi().exists(key).exec();
    };
    expect(await runAfter(read)).toEqual([[null, 1]]);
    expect(await runAfter(write)).toBeNull();
  });
});
