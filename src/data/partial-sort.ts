export type Comparison<T> = (a: T, b: T) => number;

const SMALL = 7;
const MEDIUM = 40;

function swap<T>(items: T[], a: number, b: number, count = 1): void {
  for (let i = 0; i < count; i++) {
    const item = items[a + i];
    items[a + i] = items[b + i];
    items[b + i] = item;
  }
}

function insertionSort<T>(items: T[], compare: Comparison<T>, start: number, end: number): void {
  for (let next = start + 1; next < end; next++) {
    for (let i = next; i > start && compare(items[i - 1], items[i]) > 0; i--) swap(items, i - 1, i);
  }
}

function choosePivot<T>(items: T[], compare: Comparison<T>, start: number, end: number): number {
  const median = (a: number, b: number, c: number): number => {
    if (compare(items[a], items[b]) < 0)
      return compare(items[b], items[c]) < 0 ? b : compare(items[a], items[c]) < 0 ? c : a;
    return compare(items[b], items[c]) > 0 ? b : compare(items[a], items[c]) < 0 ? a : c;
  };
  const length = end - start;
  const middle = start + (length >> 1);
  const last = end - 1;
  if (length === SMALL) return middle;
  if (length <= MEDIUM) return median(start, middle, last);
  const step = length >> 3;
  return median(
    median(start, start + step, start + 2 * step),
    median(middle - step, middle, middle + step),
    median(last - 2 * step, last - step, last),
  );
}

/** Splits three ways around the first item, and gives how many are smaller and how many larger. */
function partition<T>(
  items: T[],
  compare: Comparison<T>,
  start: number,
  end: number,
): [smaller: number, larger: number] {
  const pivot = items[start];
  // Items that equal the pivot gather at both ends, and move to the middle afterwards.
  let equalEnd = start + 1;
  let equalStart = end;
  let low = equalEnd;
  let high = end - 1;
  for (;;) {
    for (let order; low <= high && (order = compare(items[low], pivot)) <= 0; low++) {
      if (order === 0) swap(items, equalEnd++, low);
    }
    for (let order; low <= high && (order = compare(items[high], pivot)) >= 0; high--) {
      if (order === 0) swap(items, high, --equalStart);
    }
    if (low > high) break;
    swap(items, low++, high--);
  }
  const smaller = low - equalEnd;
  const larger = equalStart - low;
  const movedLeft = Math.min(equalEnd - start, smaller);
  const movedRight = Math.min(end - equalStart, larger);
  swap(items, start, low - movedLeft, movedLeft);
  swap(items, low, end - movedRight, movedRight);
  return [smaller, larger];
}

/**
 * The items that a sort would put from `start` up to `end`; `items` is reordered. Ties come out as they do in Redis,
 * which sorts a whole list stably, and a part of one with the quicksort of Bentley and McIlroy ("Engineering a Sort
 * Function"), leaving alone what lies outside that part.
 */
export function sortedSlice<T>(items: T[], compare: Comparison<T>, start: number, end: number): T[] {
  if (start === 0 && end >= items.length) return items.sort(compare);
  const pending = [[0, items.length]];
  for (let part = pending.pop(); part; part = pending.pop()) {
    const [from, to] = part;
    if (to <= start || from >= end) continue;
    if (to - from < SMALL) {
      insertionSort(items, compare, from, to);
      continue;
    }
    swap(items, from, choosePivot(items, compare, from, to));
    const [smaller, larger] = partition(items, compare, from, to);
    pending.push([from, from + smaller], [to - larger, to]);
  }
  return items.slice(start, end);
}
