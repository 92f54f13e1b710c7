import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { WireConnection } from '../../compat-suite/harness/wire';
import { show, type Scalar } from '../../compat-suite/harness/value';
import { createServer } from '../../src/index';
import { besideRedis } from '../support/beside-redis';
import { probeModules } from '../support/real-modules';

const canRunLive = await probeModules();
const server = createServer();
const call = (line: string) => server.call(...(line.split(' ') as [string]));
const numbered = (count: number, make: (i: number) => unknown) =>
  Array.from({ length: count }, (_, i) => make(i)).join(' ');

const SAMPLES = numbered(60, (i) => `key ${i * i * 7} ${(i % 9) / 4}`);

/** How to make, change and read the key `key`, for each type. */
const TYPES = [
  {
    type: 'MBbloom--',
    make: [`BF.INSERT key CAPACITY 2 ITEMS a b c`],
    edit: 'BF.ADD key d',
    read: 'BF.MEXISTS key a c d',
  },
  {
    type: 'MBbloomCF',
    make: [`CF.INSERT key CAPACITY 4 ITEMS ${numbered(9, (i) => i)}`],
    edit: 'CF.DEL key 8',
    read: 'CF.MEXISTS key 0 8 x',
  },
  {
    type: 'CMSk-TYPE',
    make: ['CMS.INITBYDIM key 9 3', 'CMS.INCRBY key a 5 b 2'],
    edit: 'CMS.INCRBY key a 1',
    read: 'CMS.QUERY key a b',
  },
  {
    type: 'TopK-TYPE',
    make: ['TOPK.RESERVE key 3 99 3 1', 'TOPK.ADD key a b a'],
    edit: 'TOPK.ADD key b',
    read: 'TOPK.LIST key WITHCOUNT',
  },
  {
    type: 'TDIS-TYPE',
    make: ['TDIGEST.CREATE key', 'TDIGEST.ADD key 1 2 9'],
    edit: 'TDIGEST.ADD key 50',
    read: 'TDIGEST.QUANTILE key 0.5 1',
  },
  ...['COMPRESSED', 'UNCOMPRESSED'].map((encoding) => ({
    type: 'TSDB-TYPE',
    make: [`TS.CREATE key ENCODING ${encoding} CHUNK_SIZE 48 LABELS a b`, `TS.MADD ${SAMPLES}`],
    edit: 'TS.ADD key 99999 0.1',
    read: 'TS.MRANGE - + WITHLABELS FILTER a=b',
  })),
];

beforeEach(() => server.reset());

describe.each(TYPES)('a $type key', ({ type, make, edit, read }) => {
  let before: unknown;

  beforeEach(() => {
    make.forEach(call);
    before = call(read);
  });

  test('keeps its expiry when edited, and then expires', () => {
    call('EXPIRE key 60');
    call(edit);
    expect([call('SCAN 0 TYPE ' + type), call(read)]).toEqual([['0', ['key']], expect.not.objectContaining(before)]);
    server.clock.advance(60_001);
    expect(call('EXISTS key')).toBe(0);
  });

  test('comes back from a snapshot each time', () => {
    const snapshot = server.snapshot();
    for (let round = 0; round < 2; round++) {
      call(edit);
      server.restore(snapshot);
      expect(call(read)).toEqual(before);
    }
  });

  test('can be seeded from its dump, and outlasts a reload', () => {
    const dump = server.dump();
    server.reset();
    server.seed(dump);
    call('DEBUG RELOAD');
    expect([call('TYPE key'), call(read), server.dump()]).toEqual([type, before, dump]);
  });

  test('is written by a script, unless that is read-only', () => {
    const run = (command: string) => server.call(command, 'return redis.call(unpack(ARGV))', 0, ...edit.split(' '));
    expect(() => run('EVAL_RO')).toThrow('Write commands are not allowed');
    run('EVAL');
    expect(call(read)).not.toEqual(before);
  });

  test('goes to the node of its slot in a cluster', () => {
    const cluster = createServer({ cluster: true });
    cluster.seed(server.dump());
    expect(cluster.call('TYPE', 'key')).toBe(type);
    expect(cluster.dump()).toEqual(server.dump());
  });
});

describe.skipIf(!canRunLive(['bf', 'timeseries']))('beside the real modules', () => {
  const to = besideRedis();
  const ask = async (connection: WireConnection, line: string) => show(await connection.call(line.split(' ')));

  test.each(TYPES)('a $type payload goes both ways', async ({ make, edit, read }) => {
    for (const [from, other] of [
      [to.real, to.mock],
      [to.mock, to.real],
    ]) {
      for (const line of ['FLUSHALL', ...make]) await ask(from, line);
      const { text } = (await from.call(['DUMP', 'key'])) as Scalar;
      await other.demand(['RESTORE', 'key', '0', text, 'REPLACE']);
      for (const line of [read, edit, read]) expect(await ask(other, line)).toBe(await ask(from, line));
    }
  });

  test('COMMAND describes their commands in the same way', async () => {
    const { items } = (await to.real.call(['COMMAND', 'LIST'])) as any;
    const names = items.map(({ text }) => text).filter((name) => /^(bf|cf|cms|topk|tdigest|ts)\./.test(name));
    expect(names).toHaveLength(69);
    for (const name of names)
      expect(await ask(to.mock, `COMMAND INFO ${name}`)).toBe(await ask(to.real, `COMMAND INFO ${name}`));
  });
});

test('a seed may give the contents', () => {
  server.seed({
    bloom: { $bloom: ['a'] },
    cuckoo: { $cuckoo: ['a', 'a'] },
    counts: { $countMin: { a: 3 } },
    top: { $topK: { a: 3, b: 9 } },
    digest: { $tDigest: [4, 1, 9] },
    series: {
      $timeSeries: [
        [20, 2],
        [10, 1],
      ],
      $labels: { ['__proto__']: 'x' },
    },
  });
  const reads =
    'BF.EXISTS bloom a;CF.COUNT cuckoo a;CMS.QUERY counts a;TOPK.LIST top;TDIGEST.MAX digest;TS.QUERYINDEX __proto__=x;TS.GET series';
  expect(reads.split(';').map(call)).toEqual([1, 2, [3], ['b', 'a'], '9', ['series'], [20, '2']]);
});

test.each([
  [{ $cuckoo: 'a' }, 'expected an array'],
  [{ $cuckoo: Buffer.from('garbage that is long') }, 'key'],
  [{ $countMin: { a: -1 } }, 'the count of "a"'],
  [{ $tDigest: [NaN] }, 'finite numbers'],
  [
    {
      $timeSeries: [
        [1, 1],
        [1, 2],
      ],
    },
    'two samples at 1',
  ],
  [{ $timeSeries: [[-1, 1]] }, 'whole number from 0'],
  [{ $timeSeries: [], $labels: { a: 'x,y' } }, 'comma'],
  [{ $timeSeries: [], $rules: [{ destination: 'd', aggregation: 'mode', bucket: 1 }] }, 'must be one of'],
])('the seed %j is refused', (key: any, message) => {
  expect(() => server.seed({ key })).toThrow(message);
  expect(server.dump()).toEqual({});
});

test('a seeded rule goes on with its open bucket, and follows a RENAME', () => {
  ['TS.CREATE raw', 'TS.CREATE sum', 'TS.CREATERULE raw sum AGGREGATION sum 10', 'TS.MADD raw 1 1 raw 11 2'].forEach(
    call,
  );
  const other = createServer();
  other.seed(server.dump());
  other.call('RENAME', 'sum', 'total');
  other.call('TS.MADD', 'raw', 12, 4, 'raw', 20, 8);
  expect(other.dump().total).toEqual({
    $timeSeries: [
      [0, 1],
      [10, 6],
    ],
    $source: 'raw',
  });
});

test("a star is the server's clock", () => {
  server.clock.freeze();
  const first = call('TS.ADD key * 1') as number;
  server.clock.advance(5000);
  expect(call('TS.INCRBY key 1')).toBe(first + 5000);
});

test('any samples come back from a file as they were', () => {
  const time = fc.oneof(fc.bigInt(0n, 5000n), fc.bigInt(0n, 2n ** 63n - 1n));
  const samples = fc.uniqueArray(fc.tuple(time, fc.oneof(fc.double(), fc.nat(3))), {
    selector: ([at]) => at,
    maxLength: 60,
    size: 'max',
  });
  fc.assert(
    fc.property(samples, ($timeSeries) => {
      server.seed({ key: { $timeSeries, $chunkSize: 96 } });
      const dump = server.dump();
      call('DEBUG RELOAD');
      expect(server.dump()).toEqual(dump);
      expect(dump.key).toHaveProperty('$timeSeries.length', $timeSeries.length);
    }),
    { seed: 7, numRuns: 60 },
  );
});

test('a t-digest of one value keeps it in a file', () => {
  ['TDIGEST.CREATE key', 'TDIGEST.ADD key 5', 'DEBUG RELOAD', 'TDIGEST.ADD key 7'].forEach(call);
  expect(call('TDIGEST.TRIMMED_MEAN key 0 1')).toBe('6');
});

test('a t-digest of more than 2^53 observations outlasts a reload', () => {
  server.call('TDIGEST.CREATE', 'a');
  server.call('TDIGEST.ADD', 'a', 1, 2, 3, 7, 9);
  for (let i = 0; i < 35; i++) {
    server.call('TDIGEST.MERGE', 'a', 2, 'a', 'a');
    server.call('TDIGEST.ADD', 'a', i, i / 3);
  }
  const median = server.call('TDIGEST.QUANTILE', 'a', 0.5);
  server.seed({ b: server.dump().a });
  expect(server.call('TDIGEST.QUANTILE', 'b', 0.5)).toEqual(median);
});

test("Top-K's items that Redis saved only up to a zero byte stay apart", () => {
  // From Redis, after TOPK.ADD of "a\0b", "a\0c" and "c\0".
  const payload =
    'B4FOikr5Ng8QAAIDAggCAwQAAAAAAADwPwXDNEDAAQAAgAAE+/xpYwGACuAEAAPHTj6l4AsXA4FsmCngCxfgFwDAT+APP8CHwB/AL+ANAAEAAAXDMkBIEPv8aWMDAAAAsBU5u///AAABIAtAAATHTj6lAiAIAMDgBhcDgWyYKUAvALjgBBcBAAAFAmEABQJjAAUCYQAADABYDwaxCgg+uA==';
  server.call('RESTORE', 'key', 0, Buffer.from(payload, 'base64'));
  expect(call('TOPK.LIST key')).toEqual(['a', 'c', 'a']);
  expect(server.call('TOPK.QUERY', 'key', 'a', 'c', 'c\0')).toEqual([0, 0, 1]);
});

test('the decay of Top-K follows the random seed, and frequent items win', () => {
  const [first, second] = [0, 1].map(() => {
    const seeded = createServer({ randomSeed: 5 });
    seeded.call('TOPK.RESERVE', 'top', 3);
    seeded.call('TOPK.ADD', 'top', ...numbered(3000, (i) => (i % 2 ? `common${i % 3}` : i)).split(' '));
    return seeded.call('TOPK.LIST', 'top', 'WITHCOUNT') as unknown[];
  });
  expect(first).toEqual(second);
  expect(first).toEqual(expect.arrayContaining(['common0', 'common1', 'common2']));
});

test.each([
  'BF.RESERVE key 1e-9 1073741824',
  'CF.RESERVE key 1073741824',
  'CMS.INITBYDIM key 1000000000 9',
  'TOPK.RESERVE key 4000000000',
  'TDIGEST.CREATE key COMPRESSION 1000000000000',
])('%s is too large, and makes no key', (line) => {
  expect(() => call(line)).toThrow(/redis-double limits .* to 512 MB/);
  expect(call('EXISTS key')).toBe(0);
});

test('a reply cannot have empty buckets without end', () => {
  ['TS.ADD key 0 1', 'TS.ADD key 9000000000000 1'].forEach(call);
  expect(call('TS.RANGE key - + COUNT 2 AGGREGATION sum 1 EMPTY')).toHaveLength(2);
  expect(() => call('TS.RANGE key - + AGGREGATION sum 1 EMPTY')).toThrow('at most 2000000 empty buckets');
});
