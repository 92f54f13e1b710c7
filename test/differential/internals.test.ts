import { describe, expect, test } from 'vitest';
import { show } from '../../compat-suite/harness/value';
import { Chooser } from '../lua/chooser';
import { besideRedis } from '../support/beside-redis';
import { hasRealRedis } from '../support/real-redis';

const ROUNDS = Number(process.env.ROUNDS ?? 60);
const SEED = Number(process.env.SEED ?? 1);

type Command = (string | number)[];

const times = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));

function sketchOf(runs: [value: number, length: number][]): string {
  const rest = 16384 - runs.reduce((sum, [, length]) => sum + length, 0);
  const codes = [...runs, [0, rest]].flatMap(([value, length]) => {
    if (value > 0) return [0x80 + 4 * (value - 1) + length - 1];
    return length > 64 ? [0x40 + ((length - 1) >> 8), (length - 1) & 255] : [length - 1];
  });
  return 'HYLL\x01'.padEnd(16, '\0') + String.fromCharCode(...codes);
}

function searchAround(choose: Chooser, longitude: number, latitude: number, meters: number): Command[] {
  const degrees = Math.min(meters / 80_000, 180);
  const across = Math.min(degrees / Math.cos((latitude * Math.PI) / 180), 180);
  const members = times(80, (i) => [
    ((longitude + (2 * choose.next() - 1) * across + 540) % 360) - 180,
    Math.max(-85.05, Math.min(latitude + (2 * choose.next() - 1) * degrees, 85.05)),
    `m${i}`,
  ]);
  const search = ['GEOSEARCH', 'k', 'FROMLONLAT', longitude, latitude];
  return [
    ['GEOADD', 'k', ...members.flat(), longitude, latitude, 'center'],
    [...search, 'BYRADIUS', meters, 'm'],
    [...search, 'BYRADIUS', meters, 'm', 'COUNT', 1 + choose.below(30), 'ANY'],
    [...search, 'BYBOX', 2 * meters, meters / 1000, 'm'],
    [...search, 'BYBOX', 3 * meters * choose.next(), 3 * meters * choose.next(), 'm'],
  ];
}

const script = (body: string): Command[] => [['EVAL', body, 0]];

const CASES: Record<string, (choose: Chooser) => Command[]> = {
  'the runs of a HyperLogLog that grows': (choose) => [
    ['CONFIG', 'SET', 'hll-sparse-max-bytes', choose.pick([3000, 20_000, 20 + choose.below(900)])],
    ...times(4, () => [
      ['PFADD', 'k', ...times(choose.pick([3, 10, 50, 300]), () => choose.hex(6))],
      ['GET', 'k'],
    ]).flat(),
  ],

  'the runs of a HyperLogLog that was written as a string': (choose) => [
    ['CONFIG', 'SET', 'hll-sparse-max-bytes', 3000],
    ['SET', 'k', sketchOf(times(20, () => [choose.below(3), choose.pick([1, 1, 1, 2, 3, 4])]))],
    ...times(6, () => [
      [
        'SET',
        'one',
        sketchOf([...times(choose.below(40), (): [number, number] => [0, 1]), [choose.pick([1, 2, 2, 32]), 1]]),
      ],
      ['PFMERGE', 'k', 'one'],
      ['PFDEBUG', 'DECODE', 'k'],
    ]).flat(),
  ],

  'the order of a geo search': (choose) =>
    searchAround(choose, 360 * choose.next() - 180, 170 * choose.next() - 85, 10 ** (7.7 * choose.next())),

  'the order of a geo search where the grid changes or ends': (choose) =>
    searchAround(
      choose,
      choose.pick([0, 45, -180, 180, 179.99, 13.4]),
      choose.pick([1, -1]) * choose.pick([0, 30, 66, 66.001, 80, 80.001, 85, 85.05112878]),
      choose.pick([0, 20_037_726.36, 20_037_726.38, 20_037_726.38, 3e7, 2e8]) / 2 ** choose.below(choose.pick([6, 28])),
    ),

  'ties in a part of a sorted list': (choose) => {
    const size = 1 + choose.below(choose.pick([12, 50, 300]));
    const kinds = choose.pick([1, 3, 20]);
    return [
      ['RPUSH', 'k', ...times(size, (i) => i)],
      ['MSET', ...times(size, (i) => [`w${i}`, choose.below(kinds)]).flat()],
      ['SORT', 'k', 'BY', 'w*', 'ALPHA', 'LIMIT', choose.below(size), choose.below(size), choose.word('ASC DESC')],
      ['GEOADD', 'g', ...times(size, (i) => [choose.below(kinds) / 100, 0, i]).flat()],
      [
        'GEOSEARCH',
        'g',
        'FROMLONLAT',
        0,
        0,
        'BYRADIUS',
        50,
        'km',
        choose.word('ASC DESC'),
        'COUNT',
        1 + choose.below(size),
      ],
    ];
  },

  'the bytes of a compressed string': (choose) => {
    const bytes = (count: number, kinds: number) =>
      times(count, () => String.fromCharCode(choose.below(kinds))).join('');
    const words = times(1 + choose.below(6), () => bytes(1 + choose.below(choose.pick([5, 30, 300])), 256));
    const noise = bytes(20 + choose.below(60), 256);
    return [
      choose.some(12, () => choose.pick(words)),
      bytes(choose.pick([25, 300, 12_000]), choose.pick([2, 4, 16])),
      'a'.repeat(choose.below(600)),
      ...times(16, (i) => noise + noise.slice(1, 4 + i) + noise.slice(0, choose.below(3))),
      ...times(8, (i) => noise + noise.slice(1, 6 + i) + noise.slice(12, 15)),
      ...times(8, (i) => noise + noise.slice(1, 6 + i) + bytes(32 + choose.below(3), 256)),
    ].flatMap((value) => [
      ['SET', 'k', value],
      ['DUMP', 'k'],
    ]);
  },

  "the order of a Lua table's keys, and its length": (choose) => {
    const span = choose.pick([8, 40, 200]);
    const key = () =>
      choose.pick([
        ...times(4, () => `${1 + choose.below(span)}`),
        `${choose.below(span) / 4 - 5}`,
        `'k${choose.below(span)}'`,
        `'${choose.hex(choose.below(80))}\\200'`,
        choose.word('true false #t+1 #t+1 #t 2^31 2^26 2^27 1/0 0'),
      ]);
    const change = () => `t[${key()}] = ${choose.word('1 1 nil')} seen[#seen + 1] = #t`;
    const look = 'for k in pairs(t) do seen[#seen + 1] = tostring(k) end';
    // In Redis a collection forgets the keys of removed entries, at a moment that no script can foresee.
    return script(`collectgarbage('stop') local seen, t = {}, {${choose.some(20, () => choose.word('1 1 nil'), ',')}}
      ${times(4, () => `${choose.some(span, change, '\n')} ${look}`).join('\n')}
      collectgarbage('restart') return seen`);
  },

  "the calls that Lua's sort makes": (choose) =>
    script(`local seen, t = {}, {${choose.some(60, () => `${choose.below(100)}`, ',')}}
      local ok, message = pcall(table.sort, t, function(a, b)
        assert(#seen < 2000, 'an unsound order may never end')
        seen[#seen + 1] = tostring(a) .. ' ' .. tostring(b)
        return ${choose.pick(['a < b', 'a % 5 < b % 5', 'a % 3 <= b % 3', 'true', '#seen % 3 == 0', '#seen % 7 > 1'])}
      end)
      return {tostring(ok), seen, t}`),
};

describe.skipIf(!hasRealRedis)("replies that show Redis's inner layout are the same on the mock", () => {
  const servers = besideRedis();

  async function expectSame(commands: Command[], context: string): Promise<void> {
    const sent = [['FLUSHALL'], ...commands].map((command) => command.map(String));
    const [real, mock] = await Promise.all([servers.real.pipeline(sent), servers.mock.pipeline(sent)]);
    sent.forEach((command, i) => {
      expect(show(real[i]), context).not.toMatch(/^-?ERR/);
      expect(show(mock[i]), `${context}: ${command.join(' ').slice(0, 200)}`).toBe(show(real[i]));
    });
  }

  test.for(Object.entries(CASES))('%s', { timeout: 60_000 + ROUNDS * 100 }, async ([, generate]) => {
    for (let seed = SEED; seed < SEED + ROUNDS; seed++) await expectSame(generate(new Chooser(seed)), `SEED=${seed}`);
  });

  test("a group's lag and entries read, wherever it stands", { timeout: 60_000 }, async () => {
    const info = ['XINFO', 'GROUPS', 'k'];
    const read = (group: string) => ['XREADGROUP', 'GROUP', group, 'c', 'COUNT', 1, 'STREAMS', 'k', '>'];
    for (const ids of [[], [8], [4, 6, 8]]) {
      for (const last of [8, 10]) {
        for (let deleted = 0; deleted <= last; deleted++) {
          const groups = times(12, (place) =>
            [-1, 30, 200].map((count) => [`g${place}/${count}`, place, count]),
          ).flat();
          const reads = [...groups.map(([name]) => read(`${name}`)), info];
          await expectSame(
            [
              ...groups.map(([name, place, count]) => [
                'XGROUP',
                'CREATE',
                'k',
                name,
                place,
                'MKSTREAM',
                'ENTRIESREAD',
                count,
              ]),
              ...ids.map((id) => ['XADD', 'k', id, 'a', 'b']),
              ['XSETID', 'k', last, 'ENTRIESADDED', 100, 'MAXDELETEDID', deleted],
              info,
              ...reads,
              ...reads,
            ],
            `entries ${ids}, last ${last}, deleted ${deleted}`,
          );
        }
      }
    }
  });
});
