import type { TableOrder } from '../../data/table-order';
import type { Value } from '../../data/value';
import { wrongType } from '../../kernel/database';
import type { Bytes } from '../../protocol/reply';
import { List } from '../../types/list/list';
import { MemberSet } from '../../types/set/set';
import { SortedSet } from '../../types/sorted-set/sorted-set';

/** A list, a set or a sorted set, as SORT reads it. */
export interface Source {
  readonly size: number;
  /** Whether its own order means something, as a set's does not. */
  readonly isOrdered: boolean;
  /** A part of the elements, in its own order. */
  slice(start: number, end: number): Bytes[];
  /** All the elements, in the order that Redis reads them for a sort, which decides ties. */
  unsorted(): Bytes[];
}

const ofList = (list: List): Source => ({
  size: list.size,
  isOrdered: true,
  slice: (start, end) => list.slice(start, end),
  unsorted: () => list.slice(),
});

const ofSet = (set: MemberSet, order: TableOrder): Source => ({
  size: set.size,
  isOrdered: false,
  slice: (start, end) => set.list(order).slice(start, end),
  unsorted: () => set.list(order),
});

function ofSortedSet(zset: SortedSet, order: TableOrder): Source {
  // Redis unpacks a sorted set to read its hash table, and leaves it so.
  zset.encoding = 'skiplist';
  return {
    size: zset.size,
    isOrdered: true,
    slice: (start, end) => zset.members(start, end),
    unsorted: () => order.of(zset.members()),
  };
}

/** A missing key is an empty list. */
export function openSource(value: Value | undefined, order: TableOrder): Source {
  if (value === undefined || value instanceof List) return ofList(value ?? new List());
  if (value instanceof MemberSet) return ofSet(value, order);
  if (value instanceof SortedSet) return ofSortedSet(value, order);
  throw wrongType();
}
