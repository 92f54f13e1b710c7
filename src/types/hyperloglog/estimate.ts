// The improved raw estimator of Otmar Ertl, "New cardinality estimation algorithms for HyperLogLog sketches" (2017).
import { INT64_MIN, toInt64, type Int64 } from '../../data/integer';
import { MAX_RANK, REGISTER_COUNT } from './hash';

const { round, sqrt } = Math;
const ALPHA = 1 / (2 * Math.LN2);

/** How many registers hold each of the 64 possible values. */
export type Histogram = Int32Array;

export const emptyHistogram = (): Histogram => new Int32Array(64);

/** The correction for the share of registers that are still zero. */
function sigma(share: number): number {
  if (share === 1) return Infinity;
  let sum = share;
  for (let power = share * share, weight = 1; ; power *= power, weight *= 2) {
    const next = sum + power * weight;
    if (next === sum) return sum;
    sum = next;
  }
}

/** The correction for saturated registers, given the share that are not. */
function tau(share: number): number {
  if (share === 0 || share === 1) return 0;
  let sum = 1 - share;
  for (let root = sqrt(share), weight = 0.5; ; root = sqrt(root), weight /= 2) {
    const next = sum - (1 - root) ** 2 * weight;
    if (next === sum) return sum / 3;
    sum = next;
  }
}

export function estimate(histogram: Histogram): Int64 {
  let sum = REGISTER_COUNT * tau(1 - histogram[MAX_RANK] / REGISTER_COUNT);
  for (let rank = MAX_RANK - 1; rank > 0; rank--) sum = (sum + histogram[rank]) / 2;
  sum += REGISTER_COUNT * sigma(histogram[0] / REGISTER_COUNT);
  const count = round((ALPHA * REGISTER_COUNT * REGISTER_COUNT) / sum);
  // Only a hand-made sketch counts past 64 bits, and Redis then answers with the least integer.
  return count < 2 ** 63 ? (toInt64(BigInt(count)) as Int64) : INT64_MIN;
}

/** The estimate for registers that are a byte each. */
export function estimateRegisters(registers: Uint8Array): Int64 {
  const histogram = emptyHistogram();
  for (let i = 0; i < REGISTER_COUNT; i++) histogram[registers[i]]++;
  return estimate(histogram);
}
