/** The first place in `items`, from `low` on, where `isBefore` no longer holds. */
export function boundary<T>(items: ArrayLike<T>, isBefore: (item: T) => boolean, low = 0): number {
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
