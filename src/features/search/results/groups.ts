import { probingOrder } from './hashing';
import type { Reduce } from './reducers';
import { Row, type Table } from './rows';
import { plain, type Value } from './values';

/** A level for each key. One of the last level is a group. */
class Branch {
  next?: Map<unknown, Branch> = undefined;
  /** The numbers of its rows in the table. */
  rows?: number[] = undefined;

  child(key: unknown): Branch {
    let child = (this.next ??= new Map()).get(key);
    if (!child) this.next.set(key, (child = new Branch()));
    return child;
  }
}

/** Sorts a table's rows into groups. A list puts a row in a group for each item. */
class Grouping {
  /** For each group, in the order that they were met. */
  readonly keysOf: Value[][] = [];
  readonly rowsOf: number[][] = [];
  private readonly root = new Branch();
  /** Those of the row in hand. */
  private readonly keys: Value[] = [];

  constructor(private readonly columns: Table['columns']) {}

  fileAll(size: number): void {
    const { columns, root } = this;
    const levels = columns.length;
    for (let row = 0; row < size; row++) {
      // Most rows have plain keys that were met before.
      let known: Branch | undefined = root;
      for (let level = 0; level < levels; level++) known = known?.next?.get(columns[level][row] ?? null);
      if (known?.rows) known.rows.push(row);
      else this.file(row, root, 0);
    }
  }

  private file(row: number, branch: Branch, level: number, value = this.columns[level]?.[row] ?? null): void {
    if (level === this.columns.length) {
      if (branch.rows) return void branch.rows.push(row);
      this.rowsOf.push((branch.rows = [row]));
      this.keysOf.push(this.keys.slice());
    } else if (Array.isArray(value)) {
      for (const item of value.length > 0 ? value : [null]) this.file(row, branch, level, item);
    } else {
      this.keys[level] = value;
      this.file(row, branch.child(plain(value)), level + 1);
    }
  }
}

/** A row for each group, with its keys and then its reducers' results. */
export function groupsOf(table: Table, places: readonly number[], reducers: readonly Reduce[]): Row[] {
  const grouping = new Grouping(places.map((place) => table.columns[place]));
  grouping.fileAll(table.size);
  const { keysOf, rowsOf } = grouping;
  return probingOrder(keysOf).map((group) => {
    const values = keysOf[group];
    for (let i = 0; i < reducers.length; i++) values.push(reducers[i](rowsOf[group], table.columns));
    return new Row(undefined, 0, values);
  });
}
