import { MinMaxHeap } from './min-max-heap';
import type { Row, Stream } from './rows';

/** The first `count` groups in some order. `compare` gives 0 for a tie. */
export function sortGroups(
  rows: Stream<Row>,
  count: number,
  compare: (a: Row, b: Row) => number,
  isDescending: boolean,
): Row[] {
  /** One row counts as younger than the rest: the first, or the one that follows when that has been dropped. */
  let youngest: Row | undefined;
  const isAhead = (a: Row, b: Row): boolean => {
    const order = compare(a, b);
    return order === 0 ? isDescending !== (b === youngest) : order < 0;
  };
  const heap = new MinMaxHeap<Row>((a, b) => (isAhead(a, b) ? 1 : -1));
  for (let row = rows(); row; row = rows()) {
    youngest ??= row;
    if (heap.size < count) {
      heap.add(row);
      continue;
    }
    const dropped = isAhead(row, heap.least) ? heap.least : row;
    if (dropped === youngest) youngest = undefined;
    if (dropped !== row) heap.replaceLeast(row);
  }
  return heap.takeFrom('greatest');
}
