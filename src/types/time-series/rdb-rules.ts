import { damaged } from '../../rdb/codes';
import type { ModuleInput, ModuleOutput } from '../../rdb/modules';
import { AGGREGATIONS, Bucket, type Aggregation } from './aggregations';
import type { Rule } from './series';
import { asSigned, asUnsigned, type Time } from './time';

type Total = 'min' | 'max' | 'sum' | 'squares' | 'count' | 'first' | 'last' | 'area';

/** The start of the open bucket of a rule that has had no sample. */
const NO_START = -1;

/** What is saved of an open bucket as doubles. Some aggregations have other items after these. */
const TOTALS: Record<Aggregation, readonly Total[]> = {
  min: ['max', 'min'],
  max: ['max', 'min'],
  range: ['max', 'min'],
  sum: ['sum'],
  avg: ['sum', 'count'],
  count: ['count'],
  first: ['first'],
  last: ['last'],
  'std.p': ['sum', 'squares'],
  'std.s': ['sum', 'squares'],
  'var.p': ['sum', 'squares'],
  'var.s': ['sum', 'squares'],
  twa: ['area'],
};

export const readTime = (input: ModuleInput): Time => asUnsigned(input.integer());

function readBucket(input: ModuleInput, aggregation: Aggregation): Bucket {
  const bucket = new Bucket(aggregation);
  for (const total of TOTALS[aggregation]) bucket[total] = input.double();
  if (aggregation === 'avg') bucket.hasOverflowed = input.unsigned() !== 0;
  if (aggregation === 'first') bucket.count = input.unsigned() === 0 ? 1 : 0;
  if (TOTALS[aggregation].includes('squares')) bucket.count = input.unsigned();
  if (aggregation !== 'twa') return bucket;
  [bucket.lastTime, bucket.last] = [readTime(input), input.double()];
  const [entry, exit, firstTime] = [readTime(input), readTime(input), readTime(input), readTime(input)];
  const [isFirst, count] = [input.unsigned(), input.unsigned(), input.unsigned()];
  bucket.span = { entry, exit, previous: isFirst ? undefined : [bucket.lastTime, bucket.last] };
  return Object.assign(bucket, { firstTime, count });
}

function writeBucket(output: ModuleOutput, bucket: Bucket): void {
  const { aggregation, count, firstTime, lastTime, span } = bucket;
  for (const total of TOTALS[aggregation]) output.double(bucket[total]);
  if (aggregation === 'avg') output.unsigned(Number(bucket.hasOverflowed));
  if (aggregation === 'first') output.unsigned(Number(count === 0));
  if (TOTALS[aggregation].includes('squares')) output.unsigned(count);
  if (aggregation !== 'twa') return;
  output.unsigned(lastTime);
  output.double(bucket.last);
  // The last item is for the direction, which is always forward in a rule.
  for (const number of [span.entry, span.exit, firstTime, lastTime, Number(!span.previous), count, 0])
    output.unsigned(asSigned(number));
}

export function readRule(input: ModuleInput): Rule {
  const [destination, duration, alignment] = [input.string(), readTime(input), readTime(input)];
  const aggregation = AGGREGATIONS[input.unsigned() - 1];
  if (!aggregation || duration === 0) throw damaged('a compaction rule is malformed');
  const saved = input.integer();
  const start = saved === NO_START ? undefined : asUnsigned(saved);
  return { destination, duration, alignment, aggregation, start, bucket: readBucket(input, aggregation) };
}

export function writeRule(
  output: ModuleOutput,
  { destination, duration, alignment, aggregation, start, bucket }: Rule,
): void {
  output.string(destination);
  for (const number of [duration, alignment, AGGREGATIONS.indexOf(aggregation) + 1, start ?? NO_START])
    output.unsigned(number);
  writeBucket(output, bucket);
}
