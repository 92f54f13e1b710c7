import { hashOf, inProbingOrder, ZERO } from './hashing';
import type { Accumulator } from './reducers';
import { Row, type Stream } from './rows';
import { plain, type Value } from './values';

interface Group {
  readonly keys: Value[];
  readonly accumulators: Accumulator[];
}

/** A level for each key. */
interface Branch {
  next?: Map<unknown, Branch>;
  group?: Group;
}

/** A row for each group, with its keys and then its reducers' results. A list puts a row in a group for each item. */
export function group(rows: Stream<Row>, places: readonly number[], reducers: readonly (() => Accumulator)[]): Row[] {
  const groups: Group[] = [];
  const keys: Value[] = [];

  function file(row: Row, branch: Branch, level: number): void {
    if (level === places.length) {
      if (!branch.group)
        groups.push((branch.group = { keys: [...keys], accumulators: reducers.map((start) => start()) }));
      const { accumulators } = branch.group;
      for (let i = 0; i < accumulators.length; i++) accumulators[i].add(row);
      return;
    }
    descend(row, branch, level, row.values[places[level]] ?? null);
  }

  function descend(row: Row, branch: Branch, level: number, value: Value): void {
    if (Array.isArray(value)) {
      for (const item of value.length > 0 ? value : [null]) descend(row, branch, level, item);
      return;
    }
    keys[level] = value;
    const key = typeof value === 'object' ? plain(value) : value;
    let next = (branch.next ??= new Map()).get(key);
    if (!next) branch.next.set(key, (next = { next: undefined, group: undefined }));
    file(row, next, level + 1);
  }

  const root: Branch = { next: undefined, group: undefined };
  for (let row = rows(); row; row = rows()) file(row, root, 0);
  return inProbingOrder(groups, (one) => hashOf(one.keys, ZERO)).map(({ keys, accumulators }) => {
    const row = new Row();
    row.values.push(...keys, ...accumulators.map((accumulator) => accumulator.result()));
    return row;
  });
}
