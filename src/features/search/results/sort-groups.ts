import type { Row, Stream } from './rows';

type Test = (a: number, b: number) => boolean;

/**
 * The first `count` groups in some order. Groups have no age to settle their ties, so in Redis those fall as they do in
 * the min-max heap of Atkinson, Sack, Santoro and Strothotte. `compare` gives 0 for a tie.
 */
export function sortGroups(
  rows: Stream<Row>,
  count: number,
  compare: (a: Row, b: Row) => number,
  isDescending: boolean,
): Row[] {
  /** From place 1, with the row that would come last on top. */
  const heap: Row[] = [];
  /** One row counts as younger than the rest: the first, or the one that follows when that has been dropped. */
  let youngest: Row | undefined;
  const isAhead = (a: Row, b: Row): boolean => {
    const order = compare(a, b);
    return order === 0 ? isDescending !== (b === youngest) : order < 0;
  };
  const ahead: Test = (a, b) => isAhead(heap[a], heap[b]);
  const behind: Test = (a, b) => !ahead(a, b);

  function swap(a: number, b: number): void {
    const row = heap[a];
    heap[a] = heap[b];
    heap[b] = row;
  }

  function rise(place: number): void {
    const [usual, other] = Math.clz32(place) % 2 === 1 ? [behind, ahead] : [ahead, behind];
    const strays = place > 1 && other(place, place >> 1);
    const belongs = strays ? other : usual;
    let at = place;
    if (strays) swap(at, (at >>= 1));
    while (at > 3 && belongs(at, at >> 2)) swap(at, (at >>= 2));
  }

  function sink(place: number, belongs: Test): void {
    for (let at = place; 2 * at < heap.length;) {
      let next = 0;
      // The children that have none of their own, and then the grandchildren.
      for (
        let other = 2 * at;
        other < heap.length && other < 4 * at + 4;
        other = other === 2 * at + 1 ? 4 * at : other + 1
      ) {
        const isCandidate = other >= 4 * at || 2 * other >= heap.length;
        if (isCandidate && (next === 0 || !belongs(next, other))) next = other;
      }
      if (!belongs(next, at)) return;
      swap(next, at);
      if (next < 4 * at) return;
      if (!belongs(next, next >> 1)) swap(next, next >> 1);
      at = next;
    }
  }

  heap.length = 1;
  for (let row = rows(); row; row = rows()) {
    youngest ??= row;
    if (heap.length <= count) {
      rise(heap.push(row) - 1);
      continue;
    }
    const dropped = isAhead(row, heap[1]) ? heap[1] : row;
    if (dropped === youngest) youngest = undefined;
    if (dropped === row) continue;
    heap[1] = row;
    sink(1, behind);
  }

  const sorted: Row[] = [];
  while (heap.length > 1) {
    const first = heap.length <= 3 ? heap.length - 1 : behind(2, 3) ? 3 : 2;
    sorted.push(heap[first]);
    swap(first, heap.length - 1);
    heap.pop();
    sink(first, ahead);
  }
  return sorted;
}
