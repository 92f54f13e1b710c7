import { Dict } from '../../data/dict';
import { idAfter, type StreamId } from '../../data/stream-id';
import type { Client } from '../../kernel/client';
import type { Database } from '../../kernel/database';
import type { Bytes } from '../../protocol/reply';

/** Past this many streams, the marks of the half that was written least lately go. */
const GENERATION_SIZE = 10_000;

interface Mark {
  id: StreamId;
  readers: Client[];
}

/**
 * The last id that the clock gave each stream, which outlasts the key. A test's clock goes back, as at a reset, where
 * Redis's never does; a reader would then miss all that is added below the id that it has reached.
 */
class StreamMarks {
  private recent = new Dict<Mark>();
  private older = new Dict<Mark>();

  /** The least id for a new entry. A test that pins the time gets that time, unless a reader would miss the entry. */
  leastId(key: Bytes, now: number, isRunning: boolean): StreamId {
    const mark = this.find(key);
    const fresh = { ms: now, seq: 0 };
    if (!mark || mark.id.ms < now) return fresh;
    const holds = (isRunning && mark.id.ms > now) || mark.readers.some((reader) => !reader.isClosed);
    return (holds && idAfter(mark.id)) || fresh;
  }

  noteAdded(key: Bytes, id: StreamId): void {
    const mark = this.recent.get(key);
    if (mark) mark.id = id;
    else this.recent.set(key, { id, readers: this.older.get(key)?.readers ?? [] });
    if (this.recent.size >= GENERATION_SIZE) [this.older, this.recent] = [this.recent, new Dict()];
  }

  noteReader(key: Bytes, client: Client): void {
    const mark = this.find(key);
    if (mark && !mark.readers.includes(client))
      mark.readers = [...mark.readers.filter((reader) => !reader.isClosed), client];
  }

  private find(key: Bytes): Mark | undefined {
    return this.recent.get(key) ?? this.older.get(key);
  }
}

export class MarksByDatabase {
  readonly marks: StreamMarks[] = [];
}

export const marksOf = ({ server, id }: Database): StreamMarks =>
  (server.get(MarksByDatabase).marks[id] ??= new StreamMarks());
