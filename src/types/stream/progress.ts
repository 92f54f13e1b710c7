// A group's `entries-read` and `lag`, as XINFO GROUPS documents them. Either comes from the group's own counter or from
// where it stands in the stream.
import { addInt64, toInt64, type Int64 } from '../../data/integer';
import { compareIds, type StreamId } from '../../data/stream-id';
import { Behaviour } from '../../kernel/behaviour';
import { UNKNOWN, type ConsumerGroup } from './group';
import type { Stream } from './stream';

const subtract = (a: Int64, b: Int64): Int64 =>
  typeof a === 'number' && typeof b === 'number' && b >= 0
    ? a - b
    : (toInt64(BigInt.asIntN(64, BigInt(a) - BigInt(b))) as Int64);

/** How many entries follow an id, where that takes no counting: at the end, or at the start if no gap follows. */
function entriesAfter({ length, firstId, lastId, maxDeletedId }: Stream, id: StreamId): number | undefined {
  if (length === 0 || compareIds(id, lastId) === 0) return 0;
  const fromFirst = compareIds(id, firstId);
  if (fromFirst > 0 || compareIds(maxDeletedId, firstId) >= 0) return undefined;
  return fromFirst === 0 ? length - 1 : length;
}

/** A counter holds while nothing has been removed from the group's place on, whether by trimming or by XDEL. */
function hasSoundCounter(stream: Stream, { entriesRead, lastId }: ConsumerGroup): boolean {
  return (
    entriesRead !== UNKNOWN &&
    stream.length > 0 &&
    compareIds(lastId, stream.firstId) >= 0 &&
    compareIds(lastId, stream.maxDeletedId) > 0
  );
}

/** How a group's `entries-read` and `lag` are found. */
export interface Counting {
  /** Whether the group's own counter can be relied on. `next` is the entry that it is being given, if any. */
  isSound(stream: Stream, group: ConsumerGroup, next?: StreamId): boolean;
  /** How many entries follow an id, where that takes no counting. */
  entriesAfter(stream: Stream, id: StreamId): number | undefined;
}

export const COUNTING = new Behaviour<Counting>({ isSound: hasSoundCounter, entriesAfter });

/** How many entries were ever added up to an id, or UNKNOWN. */
export function entriesAddedUpTo(stream: Stream, id: StreamId, counting = COUNTING.usual): Int64 {
  const later = counting.entriesAfter(stream, id);
  return later === undefined ? UNKNOWN : subtract(stream.entriesAdded, later);
}

/** Moves a group on to an entry that it has just been given. */
export function advanceGroup(stream: Stream, group: ConsumerGroup, id: StreamId, counting: Counting): void {
  group.entriesRead = counting.isSound(stream, group, id)
    ? (addInt64(group.entriesRead, 1) ?? group.entriesRead)
    : entriesAddedUpTo(stream, id, counting);
  group.lastId = id;
}

/** How many entries a group has yet to be given; null when that cannot be known without counting. */
export function lagOf(stream: Stream, group: ConsumerGroup, counting: Counting): Int64 | null {
  if (counting.isSound(stream, group)) return subtract(stream.entriesAdded, group.entriesRead);
  return counting.entriesAfter(stream, group.lastId) ?? null;
}
