import type { TDigest } from './digest';

// Each takes a digest that has been compressed. Half of a centroid's weight lies on either side of its mean, except
// that a centroid of one value is all at its mean.

/** The weight that lies on one side of a centroid's mean and is not spread out. */
const unspread = (weight: number): number => (weight === 1 ? 0.5 : 0);

function blend(low: number, lowShare: number, high: number, highShare: number): number {
  const value = (low * lowShare + high * highShare) / (lowShare + highShare);
  return Math.max(low, Math.min(value, high));
}

/** The value below which this fraction of the observations lies. */
export function quantile({ means, weights, mergedCount, totalWeight, min, max }: TDigest, fraction: number): number {
  if (mergedCount === 0) return NaN;
  if (mergedCount === 1) return means[0];
  const rank = fraction * totalWeight;
  if (rank > totalWeight - 1) return max;
  const last = mergedCount - 1;
  if (weights[0] > 1 && rank < weights[0] / 2) return min + ((rank - 1) / (weights[0] / 2 - 1)) * (means[0] - min);
  if (weights[last] > 1 && totalWeight - rank <= weights[last] / 2) {
    return max - ((totalWeight - rank - 1) / (weights[last] / 2 - 1)) * (max - means[last]);
  }
  let here = weights[0] / 2;
  for (let i = 0; i < last; i++) {
    const next = here + (weights[i] + weights[i + 1]) / 2;
    if (next > rank) {
      const past = rank - here - unspread(weights[i]);
      const short = next - rank - unspread(weights[i + 1]);
      if (past < 0) return means[i];
      return short <= 0 ? means[i + 1] : blend(means[i], short, means[i + 1], past);
    }
    here = next;
  }
  return max;
}

/** The fraction of the observations below a value, with half of those equal to it. */
export function cdf({ means, weights, mergedCount, totalWeight, min, max }: TDigest, value: number): number {
  if (mergedCount === 0) return NaN;
  if (value < min) return 0;
  if (value > max) return 1;
  if (mergedCount === 1) return max > min ? (value - min) / (max - min) : 0.5;
  const last = mergedCount - 1;
  const inTail = (share: number, weight: number): number =>
    (share === 0 ? 0.5 : 1 + share * (weight / 2 - 1)) / totalWeight;
  if (value < means[0]) return inTail((value - min) / (means[0] - min), weights[0]);
  if (value > means[last]) return 1 - inTail((max - value) / (max - means[last]), weights[last]);
  let before = 0;
  for (let i = 0; i < last; i++) {
    if (means[i] === value) {
      let equal = 0;
      while (means[i] === value) equal += weights[i++];
      return (before + equal / 2) / totalWeight;
    }
    if (means[i] < value && value < means[i + 1]) {
      const [left, right] = [unspread(weights[i]), unspread(weights[i + 1])];
      const spread = (weights[i] + weights[i + 1]) / 2 - left - right;
      return (before + weights[i] / 2 + left + (spread * (value - means[i])) / (means[i + 1] - means[i])) / totalWeight;
    }
    before += weights[i];
  }
  return 1 - 0.5 / totalWeight;
}

/** The mean of the observations between two fractions, each rounded outward to a whole observation. */
export function trimmedMean({ means, weights, mergedCount, totalWeight }: TDigest, low: number, high: number): number {
  if (mergedCount === 1) return means[0];
  const [from, to] = [Math.floor(totalWeight * low), Math.ceil(totalWeight * high)];
  let [before, sum, count] = [0, 0, 0];
  for (let i = 0; i < mergedCount && before < to; before += weights[i++]) {
    const inside = Math.max(Math.min(weights[i], before + weights[i] - from, to - before), 0);
    sum += means[i] * inside;
    count += inside;
  }
  return sum / count;
}
