import type { StreamId, Uint64 } from '../../data/stream-id';

const ID_BYTES = 16;

function sharedBytes(a: Uint64, b: Uint64): number {
  return 8 - Math.ceil((BigInt(a) ^ BigInt(b)).toString(16).length / 2);
}

const sharedPrefix = (a: StreamId, b: StreamId): number =>
  a.ms === b.ms ? 8 + sharedBytes(a.seq, b.seq) : sharedBytes(a.ms, b.ms);

const nodesBetween = (fork: number, child: number): number => (child > fork + 1 ? 2 : 1);

/**
 * How many nodes a radix tree of some ascending ids has, as XINFO reports: one for each id, one for each fork, and one
 * for each run of bytes between those.
 */
export function countRadixNodes(ids: Iterable<StreamId>): number {
  /** The depths of the forks on the way to the latest id, below a notional one above the root. */
  const forks = [-1];
  let count = 0;
  let previous: StreamId | undefined;

  const closeBelow = (depth: number): void => {
    let child = ID_BYTES;
    while (forks[forks.length - 1] > depth) {
      const fork = forks.pop() as number;
      count += nodesBetween(fork, child);
      child = fork;
    }
    count += nodesBetween(depth, child);
    if (forks[forks.length - 1] < depth) forks.push(depth);
  };

  for (const id of ids) {
    if (previous) closeBelow(sharedPrefix(previous, id));
    previous = id;
  }
  if (previous) closeBelow(-1);
  return Math.max(count, 1);
}
