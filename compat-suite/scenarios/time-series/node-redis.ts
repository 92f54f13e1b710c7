import { needing } from '../../harness';
import { everyMethod } from '../../harness/methods';

type Call = [method: string, ...args: unknown[]];

const FILTER = 'kind=temp';
const GROUP = { label: 'kind', REDUCE: 'MAX' };
const OPTIONS = {
  LATEST: true,
  COUNT: 3,
  ALIGN: 5,
  AGGREGATION: { type: 'SUM', timeBucket: 10, BUCKETTIMESTAMP: '+' },
};
// Redis 8.0 refuses several aggregations at once.
const SEVERAL = { AGGREGATION: { types: ['MIN', 'MAX'], timeBucket: 10 } };

const rangesOf = (one: string, many: string): Call[] => [
  [one, 'oven', '-', '+', { ...OPTIONS, FILTER_BY_TS: [1, 12, 25], FILTER_BY_VALUE: { min: 0, max: 99 } }],
  [`${one}MultiAggr`, 'oven', '-', '+', SEVERAL],
  ...['', 'WithLabels', 'SelectedLabels'].flatMap((labels): Call[] => {
    const args = ['-', '+', ...(labels === 'SelectedLabels' ? [['room', 'floor']] : []), FILTER];
    return [
      [`${many}${labels}`, ...args, OPTIONS],
      [`${many}${labels}GroupBy`, ...args, GROUP, OPTIONS],
      [`${many}${labels}MultiAggr`, ...args, SEVERAL],
    ];
  }),
];

export default needing(
  ['timeseries'],
  [
    everyMethod('ts', [
      ['create', 'oven', { RETENTION: 1000, ENCODING: 'UNCOMPRESSED', CHUNK_SIZE: 64, LABELS: { kind: 'temp' } }],
      [
        'alter',
        'oven',
        {
          DUPLICATE_POLICY: 'LAST',
          IGNORE: { maxTimeDiff: 1, maxValDiff: 0.5 },
          LABELS: { kind: 'temp', room: 'hall' },
        },
      ],
      ['create', 'peaks', { LABELS: { kind: 'temp' } }],
      ['createRule', 'oven', 'peaks', 'MAX', 10, 2],
      ['add', 'oven', 1, 20.5, { ON_DUPLICATE: 'MAX' }],
      ['mAdd', [12, 14, 25].map((timestamp) => ({ key: 'oven', timestamp, value: timestamp / 4 }))],
      ['incrBy', 'stock', 5, { TIMESTAMP: 10, LABELS: { kind: 'count' } }],
      ['decrBy', 'stock', 2, { TIMESTAMP: 20 }],
      ['del', 'oven', 14, 15],
      ['get', 'stock'],
      ['get', 'peaks', { LATEST: true }],
      ['info', 'oven'],
      ['infoDebug', 'peaks'],
      ['queryIndex', ['kind=(temp,count)', 'room=']],
      ['mGet', FILTER, { LATEST: true }],
      ['mGetWithLabels', FILTER],
      ['mGetSelectedLabels', FILTER, ['room']],
      ...rangesOf('range', 'mRange'),
      ...rangesOf('revRange', 'mRevRange'),
      ['deleteRule', 'oven', 'peaks'],
      // These commands are newer than Redis 8.0.
      ['queryLabels', FILTER],
      ['queryLabelValues', 'room', FILTER],
      ['read', 'oven', 0],
      ['nRange', ['oven', 'peaks'], '-', '+'],
      ['nRevRange', ['oven', 'peaks'], '-', '+'],
    ]),
  ],
);
