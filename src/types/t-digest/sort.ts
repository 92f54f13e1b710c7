/**
 * A read after each write finds only the last centroid out of place. This moves it, unless there are equal means whose
 * order could show.
 */
function placeLast(means: number[], weights: number[]): boolean {
  const last = means.length - 1;
  const mean = means[last];
  const weight = weights[last];
  let place = 0;
  for (let i = 0; i < last; i++) {
    if (means[i] < mean) place++;
    else if (means[i] === mean && (weights[i] !== weight || mean === 0)) return false;
    if (i === 0 || means[i - 1] < means[i]) continue;
    if (means[i - 1] !== means[i] || weights[i - 1] !== weights[i] || means[i] === 0) return false;
  }
  for (let i = last; i > place; i--) {
    means[i] = means[i - 1];
    weights[i] = weights[i - 1];
  }
  means[place] = mean;
  weights[place] = weight;
  return true;
}

/**
 * Sorts centroids by their means: Hoare's quicksort with Lomuto's partition about the middle element. The order in which
 * it leaves equal means decides which centroids merge, and so shows in the estimates.
 */
export function sortCentroids(means: number[], weights: number[]): void {
  if (placeLast(means, weights)) return;
  const exchange = (i: number, j: number): void => {
    const mean = means[i];
    const weight = weights[i];
    means[i] = means[j];
    weights[i] = weights[j];
    means[j] = mean;
    weights[j] = weight;
  };
  const ranges = [0, means.length - 1];
  for (let top = 2; top > 0;) {
    const last = ranges[--top];
    const first = ranges[--top];
    if (last - first < 2) {
      if (first < last && means[first] > means[last]) exchange(first, last);
      continue;
    }
    exchange((first + last) >> 1, last);
    let border = first;
    const pivot = means[last];
    // The means are nearly in order, so most stay where they are.
    while (means[border] < pivot) border++;
    for (let i = border + 1; i < last; i++) if (means[i] < pivot) exchange(i, border++);
    exchange(border, last);
    ranges[top++] = first;
    ranges[top++] = border - 1;
    ranges[top++] = border + 1;
    ranges[top++] = last;
  }
}
