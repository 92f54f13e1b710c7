import { compareIds, isMinId } from '../../data/stream-id';
import { UNKNOWN } from '../../types/stream/group';
import type { Counting } from '../../types/stream/progress';

/** A group's counter is trusted until XDEL leaves a gap ahead of it, even if trimming has passed it by. */
export const withoutRegardToTrimming = ({ entriesAfter }: Counting): Counting => ({
  isSound({ length, firstId, maxDeletedId, entriesAdded }, { entriesRead, lastId }, next = lastId) {
    const hasGap =
      length > 0 && !isMinId(maxDeletedId) && [firstId, next].every((id) => compareIds(id, maxDeletedId) <= 0);
    return entriesRead !== UNKNOWN && entriesAdded !== 0 && !hasGap;
  },
  entriesAfter: (stream, id) =>
    stream.entriesAdded === 0 ? 0 : compareIds(id, stream.lastId) > 0 ? undefined : entriesAfter(stream, id),
});
