import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { mockTarget } from '../../compat-suite/harness/mock-backend';
import { RealServers } from '../../compat-suite/harness/real-backend';
import { Session, VARIANTS } from '../../compat-suite/harness/session';
import { show, type Scalar } from '../../compat-suite/harness/value';
import { Random } from '../../src/data/random';
import { createServer } from '../../src/index';
import { embed, QUANTIZATIONS } from '../../src/types/vector-set/quantization';
import { besideRedis } from '../support/beside-redis';
import { probeModules } from '../support/real-modules';

const isLive = (await probeModules())(['vectorset']);
const server = createServer();
const call = (...args: (string | number | Buffer)[]) => server.call(...args) as any;
const KINDS = [['Q8'], ['NOQUANT'], ['BIN', 'M', '4']];

function vectors(count: number, dimensions: number, seed = 1): string[][] {
  const random = new Random(seed);
  const components = () => Array.from({ length: dimensions }, () => (2 * random.next() - 1).toFixed(4));
  return Array.from({ length: count }, () => ['VALUES', `${dimensions}`, ...components()]);
}

beforeEach(() => server.reset());

test.each(QUANTIZATIONS)('no floor of $name is above the distance', (quantization) => {
  const scales = fc.constantFrom(1, 1, 1e3, 1e18, 1e30, 1e-10, 1e-22, 3e-23, 1e-40, 0);
  const nearness = fc.constantFrom(0, 1e-6, 1e-2, 1, 100);
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 300 }), scales, nearness, (seed, dimensions, scale, spread) => {
      const random = new Random(seed);
      const component = () => 2 * random.next() - 1;
      const centre = Float32Array.from({ length: dimensions }, component);
      const near = (sign: number) => centre.map((value) => sign * scale * (value + spread * component()));
      const [query, ...others] = [1, 1, -1, 1, -1, 1, -1].map((sign) => embed(quantization, near(sign)));
      const floors = quantization.floors(query, others, dimensions);
      expect(others.filter((other, i) => floors[i] > quantization.distance(query, other, dimensions))).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a search finds the very nearest, whatever the count', () => {
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(...KINDS), fc.integer({ min: 1, max: 40 }), (seed, kind, count) => {
      const [query, ...all] = vectors(60, 9, seed);
      call('DEL', 'v');
      all.forEach((vector, i) => call('VADD', 'v', ...vector, i, ...kind, 'SETATTR', `{"n":${i}}`));
      const ranked: string[] = call('VSIM', 'v', ...query, 'COUNT', 1000);
      expect(ranked).toHaveLength(all.length);
      expect(call('VSIM', 'v', ...query, 'COUNT', count)).toEqual(ranked.slice(0, count));
      const odd = ranked.filter((name) => +name % 2);
      expect(call('VSIM', 'v', ...query, 'COUNT', count, 'FILTER', '.n % 2')).toEqual(odd.slice(0, count));
    }),
    { seed: 1, numRuns: 30 },
  );
});

describe.each([...KINDS.map((kind) => [[], kind]), [['REDUCE', '3'], []]])('a set made with %j %j', (reduce, kind) => {
  const add = (vector: string[], name: string) => call('VADD', 'v', ...reduce, ...vector, name, ...kind);
  const [extra, ...all] = vectors(12, 5);
  const describeSet = () => [call('VSIM', 'v', ...extra, 'WITHSCORES', 'COUNT', 99), call('VGETATTR', 'v', 'e1')];

  beforeEach(() => {
    all.forEach((vector, i) => add(vector, i === 0 ? '__proto__' : `e${i}`));
    call('VSETATTR', 'v', 'e1', '{"city":"Tromsø"}');
  });

  test.each<[string, () => () => void]>([
    [
      'a snapshot',
      (snapshot = server.snapshot()) =>
        () =>
          server.restore(snapshot),
    ],
    [
      'a dump',
      (dump = server.dump()) =>
        () =>
          server.seed(dump),
    ],
    ['DEBUG RELOAD', () => () => call('DEBUG', 'RELOAD')],
  ])('comes back whole from %s', (way, save) => {
    const before = [describeSet(), server.dump()];
    const load = save();
    if (way !== 'DEBUG RELOAD') call('VREM', 'v', 'e1');
    load();
    expect([describeSet(), server.dump()]).toEqual(before);
    expect(add(extra, 'new')).toBe(1);
  });
});

describe('a seed', () => {
  test('takes vectors, with or without attributes', () => {
    server.seed({ v: { $vectorSet: { a: [1, 0], b: { vector: Float32Array.of(3, 4), attributes: { n: 1 } } } } });
    expect(call('VSIM', 'v', 'ELE', 'a', 'FILTER', '.n == 1')).toEqual(['b']);
    expect(call('VADD', 'v', 'VALUES', 2, 1, 1, 'c')).toBe(1);
  });

  test('follows a vector that was edited in a dump', () => {
    call('VADD', 'v', 'VALUES', 2, 1, 0, 'a');
    const dump: any = server.dump();
    dump.v.$vectorSet.a.vector = [0, 2];
    server.seed(dump);
    expect(call('VEMB', 'v', 'a')).toEqual(['0', '2']);
  });

  test.each<[object, string]>([
    [{ $vectorSet: {} }, 'needs an element'],
    [{ $vectorSet: { a: [1, 2], b: [1] } }, 'expected 2 numbers'],
    [{ $vectorSet: { a: [1, 'x'] } }, 'a list of numbers'],
    [{ $vectorSet: { a: [1] }, quantization: 'Q9' }, 'quantization must be'],
    [{ $vectorSet: { a: [1] }, m: 1 }, 'm must be'],
  ])('refuses %j', (value, message) => expect(() => server.seed({ v: value })).toThrow(message));
});

test('sizes that would exhaust the heap are refused, or cost nothing', () => {
  expect(() => call('VADD', 'v', 'REDUCE', 2 ** 40, 'VALUES', 1, 1, 'a')).toThrow('so large a REDUCE');
  expect(call('EXISTS', 'v')).toBe(0);
  call('VADD', 'v', 'VALUES', 1, 1, 'a', 'SETATTR', `{"a":${'['.repeat(100_000)}`);
  expect(() => call('VRANDMEMBER', 'v', -(2 ** 40))).toThrow('so many random picks');
  expect(call('VSIM', 'v', 'ELE', 'a', 'COUNT', '9223372036854775807')).toEqual(['a']);
  expect(call('VSIM', 'v', 'ELE', 'a', 'FILTER', '.a')).toEqual([]);
  expect(call('VSIM', 'v', 'ELE', 'a', 'FILTER', `${'('.repeat(100_000)}1${')'.repeat(100_000)}`)).toEqual(['a']);
});

describe.skipIf(!isLive)('beside real Redis', () => {
  const to = besideRedis();

  test.each(KINDS)('a %s set moves by DUMP in both directions', async (...kind) => {
    const names = Array.from({ length: 400 }, (_, i) => `e${i}`);
    const adds = vectors(400, 24).map((vector, i) => [
      'VADD',
      'made',
      ...vector,
      names[i],
      ...kind,
      'SETATTR',
      `{"n":${i}}`,
    ]);
    const reads = names.flatMap((name) => [
      ['VEMB', 'moved', name],
      ['VGETATTR', 'moved', name],
    ]);
    for (const [from, into] of [
      [to.real, to.mock],
      [to.mock, to.real],
    ]) {
      await from.pipeline([['DEL', 'made', 'moved'], ...adds]);
      const payload = (await from.call(['DUMP', 'made'])) as Scalar;
      await into.demand(['RESTORE', 'moved', '0', payload.text, 'REPLACE']);
      await from.demand(['RENAME', 'made', 'moved']);
      expect((await into.pipeline(reads)).map(show)).toEqual((await from.pipeline(reads)).map(show));
    }
    // Redis now walks the links that the mock wrote.
    const searches = vectors(50, 24, 2).map((query) => ['VSIM', 'moved', ...query, 'COUNT', '1', 'WITHSCORES']);
    const scores = async (...more: string[]) =>
      (await to.real.pipeline(searches.map((search) => [...search, ...more]))).map(({ items }: any) => items[1].text);
    const [walked, exact] = [await scores(), await scores('TRUTH')];
    expect(walked.filter((score, i) => score === exact[i]).length).toBeGreaterThanOrEqual(48);
  });
});

const last = (levels: unknown[]) => levels.at(-1);
const ofVersion = (error: Error) => /^ERR unknown command/.test(error.message);

/** Each of node-redis's methods, on a set with `a` at [1, 0] and `b` at [0, 2], and what Redis 8.0 gives. */
const METHODS: Record<string, [use: (client: any) => Promise<unknown>, result: unknown]> = {
  vAdd: [(c) => c.vAdd('w', [1, 2, 3], 'c', { REDUCE: 2, CAS: true, QUANT: 'BIN', EF: 9, SETATTR: {}, M: 8 }), true],
  vCard: [(c) => c.vCard('v'), 2],
  vDim: [(c) => c.vDim('v'), 2],
  vEmb: [(c) => c.vEmb('v', 'b'), [0, 2]],
  vEmbRaw: [(c) => c.vEmbRaw('v', 'b'), { quantization: 'int8', raw: '\0\x7f', l2Norm: 2, quantizationRange: 1 }],
  vGetAttr: [(c) => c.vGetAttr('v', 'a'), { n: 1 }],
  vInfo: [(c) => c.vInfo('v'), expect.objectContaining({ 'quant-type': 'int8', size: 2, 'attributes-count': 1 })],
  vLinks: [(c) => c.vLinks('v', 'a').then(last), ['b']],
  vLinksWithScores: [(c) => c.vLinksWithScores('v', 'a').then(last), { b: 0.5 }],
  vRandMember: [(c) => c.vRandMember('v', 5).then((names: string[]) => names.sort()), ['a', 'b']],
  vRange: [(c) => c.vRange('v', '-', '+').catch(ofVersion), true],
  vRem: [(c) => c.vRem('v', 'a'), true],
  vSetAttr: [(c) => c.vSetAttr('v', 'b', { n: 2 }), true],
  vSim: [(c) => c.vSim('v', [1, 3], { COUNT: 5, EF: 9, FILTER: '.n', 'FILTER-EF': 99, NOTHREAD: true }), ['a']],
  vSimWithScores: [
    (c) => c.vSimWithScores('v', 'a', { EPSILON: 1.5, TRUTH: true }),
    { a: expect.closeTo(1, 6), b: 0.5 },
  ],
};

describe.each(isLive ? ['the mock', 'Redis'] : ['the mock'])('node-redis on %s', (backend) => {
  describe.each([2, 3])('in RESP%i', (protocol) => {
    const realServers = new RealServers();
    let target: any, session: Session, client: any;

    beforeAll(async () => {
      target = await (backend === 'Redis' ? realServers.target() : mockTarget());
      session = new Session(
        target,
        VARIANTS.find((variant) => variant.protocol === protocol)!,
      );
      client = await session.openNodeRedis();
    });

    afterAll(async () => {
      session.close();
      await target.release();
      await realServers.stop();
    });

    test('every method has a case', () => {
      const methods: string[] = [];
      for (const name in client) if (/^v[A-Z]/.test(name)) methods.push(name);
      expect(Object.keys(METHODS)).toEqual(methods.sort());
    });

    test.each(Object.entries(METHODS))('%s', async (_, [use, result]) => {
      await client.del(['v', 'w']);
      await client.vAdd('v', [1, 0], 'a', { SETATTR: { n: 1 } });
      await client.vAdd('v', [0, 2], 'b');
      expect(await use(client)).toEqual(result);
    });
  });
});

test('a server numbers its own sets from 0, whatever other servers and earlier tests have made', () => {
  const uidOf = (key: string) => call('VINFO', key).at(-3);
  using other = createServer();
  other.call('VADD', 'elsewhere', 'VALUES', 1, 1, 'a');
  for (const key of ['first', 'second']) call('VADD', key, 'VALUES', 1, 1, 'a');
  expect([uidOf('second'), uidOf('first')]).toEqual([1, 0]);
});
