import { parseDouble } from '../../data/float';
import { formatFixed } from '../../data/printf';
import type { Config, SettingDefinitions } from '../../kernel/config/definitions';
import { SettingError, whole, type Kind } from '../../kernel/config/kinds';
import type { Bytes } from '../../protocol/reply';
import { findAggregation, type Aggregation } from './aggregations';
import { POLICIES, type Policy, type SeriesOptions } from './series';
import { narrowed } from './time';

const CHUNK_SIZES = [48, 2 ** 20] as const;
export const BAD_CHUNK_SIZE = `TSDB: CHUNK_SIZE value must be a multiple of 8 in the range [${CHUNK_SIZES.join(' .. ')}]`;

export const isChunkSize = (size: number): boolean =>
  size % 8 === 0 && size >= CHUNK_SIZES[0] && size <= CHUNK_SIZES[1];

/** From the largest. */
const UNITS = { d: 86_400_000, h: 3_600_000, M: 60_000, s: 1000, m: 1 };

/** A rule that every series made by TS.ADD, TS.INCRBY or TS.DECRBY gets. */
export interface DefaultRule {
  readonly aggregation: Aggregation;
  readonly duration: number;
  readonly retention: number;
  readonly alignment: number;
}

function parseSpan(text: Bytes): number {
  const [, count, unit] = /^(\d+)([dhMsm])$/.exec(text === '0' ? '0m' : text) ?? [];
  return Number(count) * UNITS[unit as keyof typeof UNITS];
}

function showSpan(span: number): Bytes {
  const [unit, length] = Object.entries(UNITS).find(([, each]) => span % each === 0)!;
  return `${span / length}${unit}`;
}

/** Such as `max:1M:1h;avg:1h:0:30M`: an aggregation, a bucket's duration, a retention and perhaps an alignment. */
export function parseDefaultRules(policy: Bytes): DefaultRule[] {
  const fieldsOf = (text: Bytes, separator: string): Bytes[] => text.split(separator).filter(Boolean);
  return fieldsOf(policy, ';').map((rule) => {
    const [name = '', ...spans] = fieldsOf(rule, ':');
    const aggregation = findAggregation(name);
    const [duration, retention, alignment = 0] = spans.map(parseSpan);
    if (
      !aggregation ||
      spans.length > 3 ||
      duration === 0 ||
      ![duration, retention, alignment].every(Number.isSafeInteger)
    ) {
      throw new SettingError(`Invalid compaction policy: ${policy}`);
    }
    return { aggregation, duration, retention, alignment };
  });
}

const showDefaultRule = ({ aggregation, duration, retention, alignment }: DefaultRule): Bytes =>
  [aggregation, ...[duration, retention, ...(alignment ? [alignment] : [])].map(showSpan)].join(':');

const oneOf =
  (what: string, words: readonly string[]): Kind =>
  (value) => {
    if (!words.includes(value.toLowerCase())) throw new SettingError(`Invalid ${what}: ${value}`);
    return value.toLowerCase();
  };

const chunkSize: Kind = (value, present) => {
  if (!isChunkSize(Number(whole(...CHUNK_SIZES)(value, present)))) throw new SettingError(BAD_CHUNK_SIZE);
  return value;
};

const ignoredValue: Kind = (value) => {
  const difference = parseDouble(value);
  const complaint = 'Invalid value for `ts-ignore-max-val-diff`';
  if (difference === undefined) throw new SettingError(complaint);
  if (difference >= 0 && difference < Infinity) return `${difference}`;
  // Redis cuts the message short.
  throw new SettingError(
    `${complaint}. Value must be in the range [0.000000 .. ${formatFixed(Number.MAX_VALUE, 6)}`.slice(0, 255),
  );
};

export const settings = {
  'ts-chunk-size-bytes': { kind: chunkSize, initial: 4096 },
  'ts-compaction-policy': { kind: (value) => parseDefaultRules(value).map(showDefaultRule).join(';') },
  'ts-duplicate-policy': { kind: oneOf('duplicate policy', POLICIES), initial: 'block' },
  'ts-encoding': { kind: oneOf('encoding', ['compressed', 'uncompressed']), initial: 'compressed' },
  'ts-ignore-max-time-diff': { kind: whole(), initial: '0' },
  'ts-ignore-max-val-diff': { kind: ignoredValue, initial: 0, show: (value) => formatFixed(Number(value), 6) },
  'ts-num-threads': { kind: whole(1, 16), initial: 3, access: 'immutable', isInert: true },
  'ts-retention-policy': { kind: whole(), initial: '0' },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof settings> {}
}

/** `ts-encoding` is not among them: it applies only to the destinations of default rules. */
export const defaultOptions = (config: Config): SeriesOptions => ({
  retention: narrowed(BigInt(config['ts-retention-policy'])),
  chunkSize: config['ts-chunk-size-bytes'],
  isCompressed: true,
  policy: config['ts-duplicate-policy'] as Policy,
  ignoredTime: narrowed(BigInt(config['ts-ignore-max-time-diff'])),
  ignoredValue: config['ts-ignore-max-val-diff'],
  labels: [],
});
