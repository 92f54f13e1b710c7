import { addInt64, type Int64 } from '../integer';
import type { Stream } from './index';
import { UNKNOWN, type ConsumerGroup } from './group';
import { compareIds, isMinId, type StreamId } from './id';

const subtract = (a: Int64, b: Int64): Int64 => addInt64(a, -b) ?? UNKNOWN;

/** Whether XDEL may have left a gap at or after an id. */
function hasGapFrom(stream: Stream, id: StreamId): boolean {
  return stream.length > 0 && !isMinId(stream.maxDeletedId) && compareIds(id, stream.maxDeletedId) <= 0;
}

/** How many entries were ever added up to an id. That is known only at the stream's two ends. */
export function entriesAddedUpTo(stream: Stream, id: StreamId): Int64 {
  const { entriesAdded, length, maxDeletedId, firstId } = stream;
  if (entriesAdded === 0) return 0;
  const toLast = compareIds(id, stream.lastId);
  if (length === 0 && toLast <= 0) return entriesAdded;
  if (!isMinId(id) && compareIds(id, maxDeletedId) < 0) return UNKNOWN;
  if (toLast >= 0) return toLast === 0 ? entriesAdded : UNKNOWN;
  const toFirst = compareIds(id, firstId);
  if (toFirst > 0 || hasGapFrom(stream, firstId)) return UNKNOWN;
  return subtract(entriesAdded, toFirst === 0 ? length - 1 : length);
}

/** Moves a group on to an entry that it has just been given. */
export function advanceGroup(stream: Stream, group: ConsumerGroup, id: StreamId): void {
  const { entriesRead, lastId } = group;
  if (entriesRead !== UNKNOWN && compareIds(lastId, stream.firstId) >= 0 && !hasGapFrom(stream, lastId)) {
    group.entriesRead = addInt64(entriesRead, 1) ?? UNKNOWN;
  } else if (stream.entriesAdded !== 0) {
    group.entriesRead = entriesAddedUpTo(stream, id);
  }
  group.lastId = id;
}

/** How many entries a group has yet to be given; null when that cannot be known without counting. */
export function lagOf(stream: Stream, { lastId, entriesRead }: ConsumerGroup): Int64 | null {
  const { entriesAdded, length, firstId } = stream;
  if (entriesAdded === 0 || length === 0) return 0;
  if (compareIds(lastId, firstId) < 0 && !hasGapFrom(stream, firstId)) return length;
  const read = entriesRead !== UNKNOWN && !hasGapFrom(stream, lastId) ? entriesRead : entriesAddedUpTo(stream, lastId);
  return read === UNKNOWN ? null : subtract(entriesAdded, read);
}
