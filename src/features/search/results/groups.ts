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

/** Sorts rows into groups, and keeps none of them. A list puts a row in a group for each item. */
export class Grouping {
  private readonly groups: Group[] = [];
  private readonly root: Branch = { next: undefined, group: undefined };
  /** Those of the row in hand. */
  private readonly keys: Value[] = [];

  constructor(
    private readonly places: readonly number[],
    private readonly reducers: readonly (() => Accumulator)[],
  ) {}

  /** A row for each group, with its keys and then its reducers' results. */
  of(rows: Stream<Row>): Row[] {
    for (let row = rows(); row; row = rows()) this.file(row, this.root, 0);
    return inProbingOrder(this.groups, ({ keys }) => hashOf(keys, ZERO)).map(({ keys, accumulators }) => {
      for (let i = 0; i < accumulators.length; i++) keys.push(accumulators[i].result());
      return new Row(undefined, 0, keys);
    });
  }

  private file(row: Row, from: Branch, first: number): void {
    const { places, keys } = this;
    let branch = from;
    for (let level = first; level < places.length; level++) {
      const value = row.values[places[level]] ?? null;
      if (typeof value === 'object' && value !== null) return this.fileEach(row, branch, level, value);
      keys[level] = value;
      branch = branch.next?.get(value) ?? childOf(branch, value);
    }
    const { accumulators } = (branch.group ??= this.startGroup());
    for (let i = 0; i < accumulators.length; i++) accumulators[i].add(row);
  }

  private fileEach(row: Row, branch: Branch, level: number, value: Value): void {
    if (Array.isArray(value)) {
      for (const item of value.length > 0 ? value : [null]) this.fileEach(row, branch, level, item);
    } else {
      this.keys[level] = value;
      this.file(row, childOf(branch, plain(value)), level + 1);
    }
  }

  private startGroup(): Group {
    const group = { keys: this.keys.slice(), accumulators: this.reducers.map((start) => start()) };
    this.groups.push(group);
    return group;
  }
}

function childOf(branch: Branch, key: unknown): Branch {
  let child = (branch.next ??= new Map()).get(key);
  if (!child) branch.next.set(key, (child = { next: undefined, group: undefined }));
  return child;
}
