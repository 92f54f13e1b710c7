import { hashOf, homeOf, stringHashing } from './hashing';
import { charge, chargeTable } from './limits';
import { LuaError } from './machine';
import { ceilLog2, chooseSizes, isIndex } from './table-sizes';
import { NOTHING, type Value } from './values';

const MAX_INDEX = 2 ** 31 - 1;

class Node {
  constructor(
    public key: Value,
    public hash: number,
    public value: Value,
    public position: number,
    public next?: Node,
  ) {}

  /** It stays in whichever chain it is in. */
  reuse(key: Value, hash: number, value: Value): void {
    this.key = key;
    this.hash = hash;
    this.value = value;
  }
}

const NO_NODES: (Node | undefined)[] = [];

export const READONLY = 'Attempt to modify a readonly table';

export function pad<T>(items: (T | undefined)[], length: number): (T | undefined)[] {
  while (items.length < length) items.push(undefined);
  return items;
}

/**
 * A Lua table: an array part, and a scatter table whose chains run through its own nodes. That is Lua 5.1's layout
 * (see NOTICE), which scripts can see: in the order of `pairs`, and in the length of an array with holes.
 */
export class Table {
  readonly type = 'table';
  metatable?: Table = undefined;
  isReadonly = false;
  private readonly hashString = stringHashing.ofNewTables;
  private nodes = NO_NODES;
  /** No node from here up is free. */
  private free = 0;

  /** Takes over the array, which holds the values of the keys from 1 up. */
  constructor(
    public array: Value[] = [],
    expectedFields = 0,
  ) {
    if (expectedFields > 0) this.allocateNodes(expectedFields);
  }

  static of(fields: Record<string, Value>): Table {
    const table = new Table([], Object.keys(fields).length);
    for (const name in fields) table.set(name, fields[name]);
    return table;
  }

  /** Takes over the items, laid out as if they had been appended one by one. */
  static appended(items: Value[]): Table {
    if (!items.includes(undefined))
      return new Table(items.length > 2 ? pad(items, 1 << ceilLog2(items.length)) : items);
    const table = new Table();
    items.forEach((item, i) => table.set(i + 1, item));
    return table;
  }

  /** False when all that it holds is in its array part. */
  get hasFields(): boolean {
    return this.nodes !== NO_NODES;
  }

  get(key: Value): Value {
    if (isIndex(key) && key <= this.array.length) return this.array[key - 1];
    return this.nodes === NO_NODES ? undefined : this.find(key, hashOf(key, this.hashString))?.value;
  }

  /** `get` for a string whose hash is known. */
  field(name: string, hash: number): Value {
    const { nodes } = this;
    if (nodes === NO_NODES) return undefined;
    if (this.hashString !== undefined) hash = this.hashString(name);
    for (let node = nodes[hash & (nodes.length - 1)]; node !== undefined; node = node.next) {
      if (node.hash === hash && node.key === name) return node.value;
    }
    return undefined;
  }

  /** The key must be neither nil nor NaN. Read-only tables are the caller's business. */
  set(key: Value, value: Value): void {
    if (isIndex(key) && key <= this.array.length) this.array[key - 1] = value;
    else this.setHashed(key, hashOf(key), value);
  }

  /** `set` for a key that is not in the array part. */
  setHashed(key: Value, hash: number, value: Value): void {
    if (this.hashString !== undefined) hash = hashOf(key, this.hashString);
    const node = this.find(key, hash);
    if (node) node.value = value;
    else this.insert(key, hash, value);
  }

  /** Some index whose value is not nil while the next one's is. Where there are holes, Lua 5.1's bisection picks it. */
  get length(): number {
    let present = this.array.length;
    let absent = present;
    if (present > 0 && this.array[present - 1] === undefined) present = 0;
    else if (this.nodes === NO_NODES) return present;
    else {
      for (absent++; this.get(absent) !== undefined; absent *= 2) {
        present = absent;
        if (absent * 2 > MAX_INDEX) return this.firstGap() - 1;
      }
    }
    while (absent - present > 1) {
      const middle = (present + absent) >>> 1;
      if (this.get(middle) === undefined) absent = middle;
      else present = middle;
    }
    return present;
  }

  /** The position of the first entry from a position on, or -1. Positions run through the array, then the nodes. */
  seek(from: number): number {
    const end = this.array.length + this.nodes.length;
    let position = from;
    while (position < end && this.valueAt(position) === undefined) position++;
    charge((position - from) >> 2);
    return position < end ? position : -1;
  }

  keyAt(position: number): Value {
    const { length } = this.array;
    return position < length ? position + 1 : this.nodes[position - length]?.key;
  }

  valueAt(position: number): Value {
    const { array } = this;
    return position < array.length ? array[position] : this.nodes[position - array.length]?.value;
  }

  /** The position of the entry that follows a key, or -1. */
  after(key: Value): number {
    if (key === undefined) return this.seek(0);
    if (isIndex(key) && key <= this.array.length) return this.seek(key);
    const node = this.find(key, hashOf(key, this.hashString));
    if (!node) throw new LuaError("invalid key to 'next'");
    return this.seek(this.array.length + node.position + 1);
  }

  forEach(visit: (value: Value, key: Value) => void): void {
    for (let at = this.seek(0); at >= 0; at = this.seek(at + 1)) visit(this.valueAt(at), this.keyAt(at));
  }

  /** Makes room for the keys from 1 to `size` in the array part. */
  reserve(size: number): void {
    if (size > this.array.length) this.resize(size, this.nodes.length);
  }

  /** Makes it read-only, with its metatable and all the tables in it. */
  freeze(): this {
    if (this.isReadonly) return this;
    this.isReadonly = true;
    this.metatable?.freeze();
    this.forEach((value) => value instanceof Table && value.freeze());
    return this;
  }

  /** Shows another table's fields in place of its own. Both must be read-only. */
  shareFieldsOf(other: Table): void {
    this.nodes = other.nodes;
  }

  private find(key: Value, hash: number): Node | undefined {
    const { nodes } = this;
    if (nodes === NO_NODES) return undefined;
    let node = nodes[homeOf(key, hash, nodes.length)];
    for (; node !== undefined && (node.hash !== hash || node.key !== key); node = node.next) charge(1);
    return node;
  }

  private firstGap(): number {
    let index = 1;
    for (; this.get(index) !== undefined; index++) charge(1);
    return index;
  }

  /** Adds a key that has no node. By Brent's variation, it takes its home from any key that is only a guest there. */
  private insert(key: Value, hash: number, value: Value): void {
    const { nodes } = this;
    if (nodes === NO_NODES) return this.growWith(key, value);
    const home = homeOf(key, hash, nodes.length);
    const occupant = nodes[home];
    if (occupant === undefined) nodes[home] = new Node(key, hash, value, home);
    else if (occupant.value === undefined) occupant.reuse(key, hash, value);
    else {
      while (this.free > 0 && nodes[this.free - 1] !== undefined) this.free--;
      if (this.free === 0) return this.growWith(key, value);
      const spare = --this.free;
      if (homeOf(occupant.key, occupant.hash, nodes.length) === home) {
        nodes[spare] = occupant.next = new Node(key, hash, value, spare, occupant.next);
      } else {
        nodes[(occupant.position = spare)] = occupant;
        nodes[home] = new Node(key, hash, value, home);
      }
    }
  }

  /** Lays the table out afresh, with room for one more key. */
  private growWith(key: Value, value: Value): void {
    const otherKeys = [key];
    for (const node of this.nodes) if (node?.value !== undefined) otherKeys.push(node.key);
    charge((this.array.length + this.nodes.length) >> 2);
    const { arraySize, fields } = chooseSizes(this.array, otherKeys);
    this.resize(arraySize, fields);
    this.set(key, value);
  }

  /** The order in which the entries go back in decides who gets a contested home, and so the order of `pairs`. */
  private resize(arraySize: number, fields: number): void {
    const { array, nodes } = this;
    const cutOff = array.length > arraySize ? array.splice(arraySize) : NOTHING;
    if (array.length < arraySize) chargeTable(arraySize);
    pad(array, arraySize);
    this.allocateNodes(fields);
    cutOff.forEach((value, i) => value !== undefined && this.set(arraySize + i + 1, value));
    for (let position = nodes.length - 1; position >= 0; position--) {
      const node = nodes[position];
      if (node?.value === undefined) continue;
      if (isIndex(node.key)) this.set(node.key, node.value);
      else this.insert(node.key, node.hash, node.value);
    }
  }

  private allocateNodes(count: number): void {
    this.free = count > 0 ? 1 << ceilLog2(count) : 0;
    chargeTable(this.free);
    this.nodes = count > 0 ? pad([], this.free) : NO_NODES;
  }
}

/** Why a script may not store under this key, if it may not. */
export function refuseStore(table: Table, key: Value): string | undefined {
  if (table.isReadonly) return READONLY;
  if (key === undefined) return 'table index is nil';
  return key !== key ? 'table index is NaN' : undefined;
}

/** `set` for library functions. */
export function rawSet(table: Table, key: Value, value: Value): void {
  const refusal = refuseStore(table, key);
  if (refusal) throw new LuaError(refusal);
  table.set(key, value);
}
