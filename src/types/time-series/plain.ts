import { INT64_MAX } from '../../data/integer';
import { asRecord, BadShape, nameToBytes, nameToPlain, scalarToBytes, scalarToPlain } from '../../data/plain/text';
import type { PlainContext, PlainForm } from '../../kernel/value-types';
import { AGGREGATIONS, Bucket } from './aggregations';
import { isLabel } from './commands/series-options';
import { collect } from './compaction';
import { POLICIES, TimeSeries, type Labels, type Rule, type SeriesOptions } from './series';
import { defaultOptions, isChunkSize } from './settings';
import type { PlainRule, PlainTimeSeries } from './shapes';
import { narrowed, type Sample, type Time } from './time';

const FIELDS = '$timeSeries $labels $retention $duplicatePolicy $ignore $chunkSize $encoding $rules $source'.split(' ');

function checked<T>(value: T, isRight: boolean, complaint: string): T {
  if (!isRight) throw new BadShape(complaint);
  return value;
}

function timeOf(value: unknown, what: string, least = 0): Time {
  const time = typeof value === 'bigint' || Number.isInteger(value) ? narrowed(BigInt(value as Time)) : -1;
  return checked(time, time >= least && time <= INT64_MAX, `${what} must be a whole number from ${least}`);
}

const listOf = (value: unknown, what: string): unknown[] =>
  checked(value as [], Array.isArray(value), `${what} must be an array`);

const choiceOf = <T>(value: unknown, what: string, choices: readonly T[]): T =>
  checked(value as T, choices.includes(value as T), `${what} must be one of ${choices.join(', ')}`);

const keyOf = (value: unknown, what: string): string =>
  nameToBytes(checked(value as string, typeof value === 'string', `${what} must be a key's name`));

function pairOf(pair: unknown, what: string): Sample {
  const [time, value] = listOf(pair, what);
  return [
    timeOf(time, `the time of ${what}`),
    checked(value as number, typeof value === 'number', `the value of ${what} must be a number`),
  ];
}

function labelsOf(source: unknown): Labels {
  const labels = Object.entries(asRecord(source)).map(
    ([name, value]) => [nameToBytes(name), scalarToBytes(value)] as const,
  );
  return checked(
    labels,
    labels.every(isLabel),
    'a label cannot be empty, nor its value have a comma or a round bracket',
  );
}

function optionsOf(fields: Record<string, unknown>, defaults: SeriesOptions): SeriesOptions {
  const { $labels = {}, $retention = defaults.retention, $duplicatePolicy = defaults.policy } = fields;
  const { $chunkSize = defaults.chunkSize, $encoding = 'compressed' } = fields;
  const [ignoredTime, ignoredValue] = pairOf(
    fields.$ignore ?? [defaults.ignoredTime, defaults.ignoredValue],
    '$ignore',
  );
  return {
    labels: labelsOf($labels),
    retention: timeOf($retention, '$retention'),
    policy: choiceOf($duplicatePolicy, '$duplicatePolicy', POLICIES),
    chunkSize: checked(
      Number($chunkSize),
      isChunkSize(Number($chunkSize)),
      '$chunkSize must be a multiple of 8 from 48 to 1048576',
    ),
    isCompressed: choiceOf($encoding, '$encoding', ['compressed', 'uncompressed']) === 'compressed',
    ignoredTime,
    ignoredValue,
  };
}

/** Its open bucket is that of the newest sample. */
function ruleOf(source: unknown, series: TimeSeries): Rule {
  const fields = asRecord(source, 'destination', 'aggregation', 'bucket', 'align');
  const aggregation = choiceOf(fields.aggregation, 'an aggregation', AGGREGATIONS);
  const rule: Rule = {
    destination: keyOf(fields.destination, 'a destination'),
    aggregation,
    duration: timeOf(fields.bucket, 'a bucket', 1),
    alignment: timeOf(fields.align ?? 0, 'an alignment'),
    bucket: new Bucket(aggregation),
  };
  const bucket = series.newest && collect(series, rule, series.newest[0]);
  return bucket ? { ...rule, bucket, start: bucket.span.entry } : rule;
}

function from(source: unknown, { config }: PlainContext): TimeSeries {
  const fields = asRecord(source, ...FIELDS);
  const series = new TimeSeries(optionsOf(fields, defaultOptions(config)));
  const samples = listOf(fields.$timeSeries, '$timeSeries').map((sample) => pairOf(sample, 'a sample'));
  for (const [time, value] of samples.sort(([a], [b]) => (a < b ? -1 : 1))) {
    if (time === series.newest?.[0]) throw new BadShape(`there are two samples at ${time}`);
    series.append(time, value);
  }
  series.rules = listOf(fields.$rules ?? [], '$rules').map((rule) => ruleOf(rule, series));
  if (fields.$source !== undefined) series.source = keyOf(fields.$source, '$source');
  return series;
}

const showRule = ({ destination, aggregation, duration, alignment }: Rule): PlainRule => ({
  destination: nameToPlain(destination),
  aggregation,
  bucket: duration,
  ...(alignment !== 0 && { align: alignment }),
});

function to(series: TimeSeries, { config }: PlainContext): PlainTimeSeries {
  const { options, rules, source } = series;
  const { labels, retention, policy, ignoredTime, ignoredValue, chunkSize } = options;
  const defaults = defaultOptions(config);
  const samples: Sample[] = [];
  series.scan(series.horizon, INT64_MAX, false, (time, value) => void samples.push([time, value]));
  const ignoresAsUsual = ignoredTime === defaults.ignoredTime && ignoredValue === defaults.ignoredValue;
  return {
    $timeSeries: samples,
    ...(labels.length > 0 && {
      $labels: Object.fromEntries(labels.map(([name, value]) => [nameToPlain(name), scalarToPlain(value)])),
    }),
    ...(retention !== defaults.retention && { $retention: retention }),
    ...(policy && policy !== defaults.policy && { $duplicatePolicy: policy }),
    ...(!ignoresAsUsual && { $ignore: [ignoredTime, ignoredValue] as const }),
    ...(chunkSize !== defaults.chunkSize && { $chunkSize: chunkSize }),
    ...(!options.isCompressed && { $encoding: 'uncompressed' as const }),
    ...(rules.length > 0 && { $rules: rules.map(showRule) }),
    ...(source !== undefined && { $source: nameToPlain(source) }),
  };
}

export const plain: PlainForm<TimeSeries> = { tags: ['$timeSeries'], from, to };
