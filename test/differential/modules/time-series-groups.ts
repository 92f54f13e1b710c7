import fc from 'fast-check';
import { ADDS, forms } from '../families';
import type { Family } from '../module-families';
import { AGGREGATIONS } from '../time-series-family';
import { list, oneOf } from '../words';

const key = oneOf(list('s1 s2 s3 s4 s5 s6 s7 s8 s9'));
const BUCKETS = 'AGGREGATION <aggregation> (10 | 25)';

// Many series that share their times, so that a group has several members and their order shows in the last digits.
export default {
  needs: ['timeseries'],
  words: {
    key,
    time: fc.nat(9).map((n) => `${10 * n}`),
    value: fc.integer({ min: -999, max: 9999 }).map((n) => `${n / 7}`),
    aggregation: oneOf(list(AGGREGATIONS)),
  },
  forms: [
    ...forms(
      `TS.ADD <key> <time> <value> DUPLICATE_POLICY LAST LABELS all 1 room (a | a | b)
      TS.MADD ((<key> <time> <value>)...)...`,
      { ...ADDS, isFixed: true },
    ),
    ...forms(
      `TS.MRANGE - (+ | 55) [FILTER_BY_VALUE 0 999] [COUNT (1 | 3)] [${BUCKETS} [EMPTY]] FILTER all=1 GROUPBY (all | room) REDUCE <aggregation>
      TS.MREVRANGE (- | 15) + [COUNT (1 | 3)] [${BUCKETS}] [WITHLABELS] FILTER all=1 GROUPBY (all | room) REDUCE <aggregation>`,
      { weight: 2, isFixed: true },
    ),
  ],
  generic: forms('EXISTS <key>'),
  readers: { 'TSDB-TYPE': (name) => ({ args: ['TS.RANGE', name, '-', '+'], loosers: [] }) },
} satisfies Family;
