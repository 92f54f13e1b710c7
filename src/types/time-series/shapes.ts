import type { Scalar } from '../../data/plain/shapes';
import type { Aggregation } from './aggregations';
import type { Policy } from './series';

export type PlainSamples = readonly (readonly [timestamp: number | bigint, value: number])[];

export interface PlainRule {
  destination: string;
  aggregation: Aggregation;
  bucket: number | bigint;
  align?: number | bigint;
}

/** A dump leaves out whatever has its default value. */
export interface PlainTimeSeries {
  $timeSeries: PlainSamples;
  $labels?: Record<string, Scalar>;
  $retention?: number | bigint;
  $duplicatePolicy?: Policy;
  $ignore?: readonly [time: number | bigint, value: number];
  $chunkSize?: number;
  $encoding?: 'compressed' | 'uncompressed';
  /** A rule holds only if its destination names this series as its `$source`. */
  $rules?: readonly PlainRule[];
  $source?: string;
}
