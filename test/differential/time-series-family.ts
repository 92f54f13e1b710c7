import fc from 'fast-check';
import { fields } from '../../compat-suite/harness/looser';
import { ADDS, forms, GENERIC } from './families';
import type { Family } from './module-families';
import { list, mostly, oneOf } from './words';

// Every digit is compared, so on Arm the real module must have been compiled without fused multiply-add.
// The grammar keeps clear of these faults of RedisTimeSeries 8.0.1, each of which docs/time-series.md lists:
// - EMPTY in reverse may write past a buffer, and `twa` may read unset memory after a filter, or crash on a backward range;
// - a destination whose retention refuses a bucket causes a second reply;
// - a chunk of one sample may be split, after a deletion or a smaller CHUNK_SIZE, and is then miscounted;
// - a sample that is added to a destination by hand, or by a second rule, may land out of order;
// - the index of labels takes no account of databases;
// - an open `twa` bucket is garbage after a deletion that reaches into it from an earlier bucket;
// - a deletion may open too old a bucket again, and the command that closes it then gets a second reply.

interface Variety {
  chunkSizes: string;
  aggregations: string;
  /** Options that pick samples. */
  filters: string;
  deletes: boolean;
  /** No range is backward, EMPTY has no ALIGN or BUCKETTIMESTAMP, and a rule starts from an empty source. */
  sparesTwa?: boolean;
}

const OPTIONS =
  '{[RETENTION <retention>] [ENCODING (COMPRESSED | UNCOMPRESSED)] [CHUNK_SIZE <chunk>] [DUPLICATE_POLICY <policy>] [IGNORE <span> <value>]}';
const LABELS = '[LABELS (<label> <tag>)...]';
const BUCKETS = 'AGGREGATION <aggregation> <span>';
const GROUPING = `[ALIGN <align>] ${BUCKETS} [BUCKETTIMESTAMP <position>]`;
const SHOWN = '[WITHLABELS | SELECTED_LABELS <label>...]';
const FILTER = '<selective> [<matcher>...]';

export const AGGREGATIONS = 'min max sum avg count first last range std.p std.s var.p var.s x';
// With both of the first two, Redis's count of hits depends on how it reads its chunks.
export const FILTERS = '[LATEST | FILTER_BY_TS (<time>...)...] [FILTER_BY_VALUE <value> <value>]';

/** A script for TS.CREATERULE, unless the destination has samples or, from 1, the source has. */
const createRuleIfEmpty = (first: 1 | 2) =>
  `for i = ${first}, 2 do if redis.pcall('TS.GET', ARGV[i])[1] then return end end return redis.pcall('TS.CREATERULE', unpack(ARGV))`;

/**
 * A script for TS.DEL, unless that would leave part of an open `twa` bucket after reaching it from an earlier one, or
 * open a bucket again that is older than the source's newest sample. If retention hides that sample, it might.
 */
const DELETE_SAFELY = `local key, from, to = ARGV[1], tonumber(ARGV[2]) or 0, tonumber(ARGV[3]) or math.huge
  local info = redis.pcall('TS.INFO', key, 'DEBUG')
  local newest = info[8]
  local function newestBefore(series, time)
    return (redis.pcall('TS.REVRANGE', series, 0, time - 1, 'COUNT', 1)[1] or {})[1]
  end
  for _, rule in ipairs(info[24] or {}) do
    local function bucketOf(time) return math.max(time - (time - rule[4]) % rule[2], 0) end
    local open, kept = bucketOf(newest), newestBefore(key, from)
    if rule[3].ok == 'TWA' and from < open and open <= to and to < newest then return end
    local oldest = info[32][1][2]
    if not kept and 0 <= oldest and oldest < from and from <= newest and newest <= to then return end
    if kept and kept < open and newest <= to and bucketOf(kept) < bucketOf(from) then
      local reopened = newestBefore(rule[1], bucketOf(from)) or 0
      if reopened < bucketOf(kept) then return end
    end
  end
  return redis.pcall('TS.DEL', unpack(ARGV))`;

/** A script for RENAME, unless two rules of one source would then have the same destination. */
const RENAME_SAFELY = `local source = redis.pcall('TS.INFO', ARGV[1])[22]
  for _, rule in ipairs(source and redis.pcall('TS.INFO', source)[24] or {}) do
    if rule[1] == ARGV[2] then return end
  end
  return redis.pcall('RENAME', unpack(ARGV))`;

const withoutMemory = fields('memoryUsage');
const upTo = (most: number) => fc.nat(most).map(String);

const WORDS = {
  key: oneOf(list('raw s1 s2 d1 d2 plain')),
  series: mostly(list('raw raw raw s1 s2'), list('s1 plain')),
  target: oneOf(list('d1 d2')),
  any: mostly(list('raw s1 d1 d2'), list('s2 plain')),
  time: fc.oneof({ weight: 30, arbitrary: upTo(120) }, { weight: 1, arbitrary: oneOf(list('-1 x 1000')) }),
  stamp: upTo(150),
  from: fc.oneof(oneOf(['-']), upTo(80)),
  to: fc.oneof(oneOf(['+']), upTo(140)),
  value: fc.oneof(
    upTo(9),
    fc.integer({ min: -99, max: 300 }).map((n) => `${n / 7}`),
    mostly(list('0.5 100 -3'), list('x 1e16 1e-3 -0 .5')),
  ),
  retention: mostly(list('0 0 30 70'), list('-1 x 5')),
  policy: mostly(list('BLOCK FIRST LAST LAST min max SUM'), list('last x')),
  span: mostly(list('7 10 10 25'), list('0 -1 x 1 200')),
  align: mostly(list('start end - + 3 50'), list('x -1')),
  position: mostly(list('start mid end - ~ +'), list('x')),
  label: oneOf(list('a a b c')),
  tag: mostly(list('1 1 2 3'), ['', 'x,y', 'x y']),
  selective: mostly(list('a=1 a=(1,2) a=(1,2,3) b=1 b=(1,2,3)'), list('a a= a=() a=(1 a==1 a=(1,)')),
  matcher: oneOf(list('a= b= c= a!= b!= b!=1 c!=(1,2) c=2 b=(1,2)')),
};

export function timeSeriesFamily({ chunkSizes, aggregations, filters, deletes, sparesTwa }: Variety): Family {
  const [forward, reverse] = [sparesTwa ? `(${GROUPING} | ${BUCKETS} EMPTY)` : `${GROUPING} [EMPTY]`, GROUPING].map(
    (each) => `({${filters} [COUNT <count>] [${each}]} | [${each}])`,
  );
  const settings = (rules: string, policy: string, retention: string, chunkSize: string) => [
    ...['ts-compaction-policy', rules, 'ts-duplicate-policy', policy],
    ...['ts-retention-policy', retention, 'ts-chunk-size-bytes', chunkSize],
  ];
  const [small] = list(chunkSizes);
  return {
    needs: ['timeseries'],
    forms: [
      ...forms(
        `TS.CREATE <series> ${OPTIONS} ${LABELS}; TS.MADD ((<series> <time> <value>)...)...; TS.MADD (raw <time> <value>)...
        TS.ADD <series> <time> <value> [ON_DUPLICATE <policy>] [${OPTIONS}] ${LABELS}
        TS.RANGE <any> <from> <to> ${forward}; TS.REVRANGE <any> <from> <to> ${reverse}
        (TS.MRANGE <from> <to> ${forward} | TS.MREVRANGE <from> <to> ${reverse}) ${SHOWN} FILTER ${FILTER} [GROUPBY <label> REDUCE <aggregation>]`,
        { weight: 3, isFixed: sparesTwa },
      ),
      ...forms(
        `TS.CREATE <target> RETENTION 0 [CHUNK_SIZE <chunk>] ${LABELS}
        EVAL <createRule> 0 (<series> | <series> | <any>) <target> AGGREGATION <aggregation> <span> [<time>]`,
        { ...ADDS, isFixed: true },
      ),
      // Without its timestamp, the outcome would depend on the clock.
      ...forms(`(TS.INCRBY | TS.DECRBY) <series> <value> TIMESTAMP <stamp> [${OPTIONS}] ${LABELS}`, { isFixed: true }),
      ...forms(`TS.ALTER <series> ${OPTIONS.replace('<chunk>', '(4096 | 49)')} ${LABELS}; TS.DELETERULE <series> <any>
        TS.GET <any> [LATEST]; TS.QUERYINDEX ${FILTER}; TS.MGET [LATEST] ${SHOWN} FILTER ${FILTER}`),
      ...forms('TS.INFO <any> [DEBUG]', { loosers: [withoutMemory] }),
      ...(deletes
        ? [
            ...forms('EVAL <delete> 0 (<series> | <any>) <from> <to>', { weight: 3, isFixed: true }),
            ...forms('TS.DEL (<target> | plain) <from> <to>'),
          ]
        : []),
    ],
    generic: [
      ...GENERIC.filter(({ syntax }) => !/<db>|RENAME/.test(syntax)),
      ...forms('EVAL <rename> 0 <target> <target>', { isFixed: true }),
      ...forms('SET plain 1; COPY (<series> <series> | <target> <target>) [REPLACE]; RENAME <series> <series>', {
        isFixed: true,
      }),
    ],
    words: {
      ...WORDS,
      delete: fc.constant(DELETE_SAFELY),
      rename: fc.constant(RENAME_SAFELY),
      createRule: fc.constant(createRuleIfEmpty(sparesTwa ? 1 : 2)),
      ...(sparesTwa && { to: fc.oneof(oneOf(['+']), fc.integer({ min: 80, max: 140 }).map(String)) }),
      chunk: mostly(list(chunkSizes), list('49 0 x 4096')),
      aggregation: oneOf(list(aggregations)),
    },
    strayWords: oneOf(['', ...list('0 -1 x COUNT LABELS FILTER WITHLABELS RETENTION UNCOMPRESSED ALIGN')]),
    settings: [
      settings('', 'block', '0', '4096'),
      settings('', 'last', '0', small),
      settings('max:10m:0;avg:20m:0:5m', 'sum', '90', small),
    ],
    readers: {
      'TSDB-TYPE': (key) => [
        { args: ['TS.INFO', key, 'DEBUG'], loosers: [withoutMemory] },
        { args: ['TS.RANGE', key, '-', '+', 'LATEST'], loosers: [] },
      ],
    },
  };
}
