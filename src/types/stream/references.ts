import { compareIds, type StreamId } from '../../data/stream-id';
import type { Stream, Trim } from './stream';

/** What removing an entry does about the groups: nothing, end its pending there, or wait until all are done with it. */
export type References = 'keepref' | 'delref' | 'acked';

/** Gets an entry ready to be removed, and tells whether it may be. */
export function release({ groups }: Stream, id: StreamId, references: References = 'keepref'): boolean {
  if (references === 'delref') for (const group of groups.values()) group.acknowledge(id);
  if (references !== 'acked') return true;
  return groups.values().every(({ lastId, pending }) => compareIds(id, lastId) <= 0 && !pending.get(id));
}

export const trimStream = (stream: Stream, trim: Trim, references: References = 'keepref'): number =>
  stream.trim(references === 'keepref' ? trim : { ...trim, mayRemove: (id) => release(stream, id, references) });
