import type { StoredValue } from '../../data/value';
import { checkSize } from '../sketch-common/numbers';
import { sortCentroids } from './sort';

export const DEFAULT_COMPRESSION = 100;

/**
 * A merging t-digest (Dunning and Ertl, 2019). Values wait in a buffer, and are then sorted and merged into centroids,
 * which stay small near both ends.
 */
export class TDigest implements StoredValue {
  readonly type = 'TDIS-TYPE';
  readonly encoding = 'raw';
  readonly isEmpty = false;
  readonly capacity: number;
  /** The merged centroids in order, and after them the buffer. */
  means: number[] = [];
  weights: number[] = [];
  mergedCount = 0;
  mergedWeight = 0;
  totalWeight = 0;
  compressions = 0;
  min = Number.MAX_VALUE;
  max = -Number.MAX_VALUE;

  constructor(readonly compression: number) {
    this.capacity = 6 * compression + 10;
    checkSize(this.memoryUsage(), 'a t-digest');
  }

  add(mean: number, weight = 1): void {
    if (this.means.length >= this.capacity - 1) this.compress();
    if (mean < this.min) this.min = mean;
    if (mean > this.max) this.max = mean;
    this.means.push(mean);
    this.weights.push(weight);
    this.totalWeight += weight;
  }

  /** Both are compressed first. */
  absorb(other: TDigest): void {
    this.compress();
    other.compress();
    other.means.forEach((mean, i) => this.add(mean, other.weights[i]));
  }

  /** Merges the buffer into the centroids. As in Redis, a lone value stays in the buffer. */
  compress(): void {
    const { means, weights, totalWeight } = this;
    if (this.mergedCount === means.length || totalWeight <= 1) return;
    sortCentroids(means, weights);
    const scale = this.compression / (2 * Math.PI * totalWeight * Math.log(totalWeight));
    let last = 0;
    let before = 0;
    for (let next = 1; next < means.length; next++) {
      const joined = weights[last] + weights[next];
      const low = before / totalWeight;
      const high = (before + joined) / totalWeight;
      if (joined * scale <= low * (1 - low) && joined * scale <= high * (1 - high)) {
        means[last] += ((means[next] - means[last]) * weights[next]) / joined;
        weights[last] = joined;
      } else {
        before += weights[last++];
        means[last] = means[next];
        weights[last] = weights[next];
      }
    }
    this.mergedCount = last + 1;
    if (this.mergedCount < means.length) means.length = weights.length = this.mergedCount;
    this.mergedWeight = totalWeight;
    this.compressions++;
  }

  clone(): TDigest {
    return Object.assign(new TDigest(this.compression), this, { means: [...this.means], weights: [...this.weights] });
  }

  /** The size that TDIGEST.INFO reports. */
  memoryUsage(): number {
    return 8 + 16 * this.capacity;
  }
}
