function swap(array: number[], i: number, j: number): void {
  const kept = array[i];
  array[i] = array[j];
  array[j] = kept;
}

/**
 * Sorts centroids by their means: Hoare's quicksort with Lomuto's partition about the middle element. The order in which
 * it leaves equal means decides which centroids merge, and so shows in the estimates.
 */
export function sortCentroids(means: number[], weights: number[]): void {
  const exchange = (i: number, j: number): void => {
    swap(means, i, j);
    swap(weights, i, j);
  };
  const ranges = [0, means.length - 1];
  while (ranges.length > 0) {
    const last = ranges.pop()!;
    const first = ranges.pop()!;
    if (last - first < 2) {
      if (first < last && means[first] > means[last]) exchange(first, last);
      continue;
    }
    exchange((first + last) >> 1, last);
    let border = first;
    for (let i = first; i < last; i++) if (means[i] < means[last]) exchange(i, border++);
    exchange(border, last);
    ranges.push(first, border - 1, border + 1, last);
  }
}
