import { countBelow } from '../../data/id-index';
import { EMPTY_LISTPACK_BYTES, integerSize, packedSize } from '../../data/listpack-size';
import { compareIds, difference, type StreamId, type Uint64 } from '../../data/stream-id';
import type { Bytes } from '../../protocol/reply';

export interface StreamEntry extends StreamId {
  /** `[field, value, field, value…]`, never changed once stored. */
  readonly fields: readonly Bytes[];
  /** A deleted entry keeps its place until its whole node goes. */
  isDeleted: boolean;
}

/** `stream-node-max-entries` and `stream-node-max-bytes`; 0 is no limit. */
export interface NodeLimits {
  readonly maxEntries: number;
  readonly maxBytes: number;
}

export const DEFAULT_NODE_LIMITS: NodeLimits = { maxEntries: 100, maxBytes: 4096 };

const FLAG_SIZE = 2;

/**
 * A run of entries that Redis would pack into one listpack. Approximate trimming removes only whole nodes, so where a
 * node ends is visible, and we count the bytes that Redis would use. Its id is that of the entry that opened it.
 */
export class StreamNode implements StreamId {
  readonly ms: Uint64;
  readonly seq: Uint64;
  /** Deleted ones included. */
  readonly entries: StreamEntry[] = [];
  liveCount = 0;
  /** Every entry before this index is deleted. */
  firstLive = 0;
  /** All but the two counts at the head, whose size changes. */
  private fixedBytes: number;

  /** `fieldNames` are stored once for all the entries that have just these. */
  constructor(
    id: StreamId,
    readonly fieldNames: readonly Bytes[],
  ) {
    this.ms = id.ms;
    this.seq = id.seq;
    this.fixedBytes = EMPTY_LISTPACK_BYTES + integerSize(fieldNames.length) + integerSize(0);
    for (const name of fieldNames) this.fixedBytes += packedSize(name);
  }

  get byteLength(): number {
    return this.fixedBytes + integerSize(this.liveCount) + integerSize(this.entries.length - this.liveCount);
  }

  get(id: StreamId): StreamEntry | undefined {
    const entry = this.entries[countBelow(this.entries, id)];
    return entry && !entry.isDeleted && compareIds(entry, id) === 0 ? entry : undefined;
  }

  hasRoomFor(fields: readonly Bytes[], { maxEntries, maxBytes }: NodeLimits): boolean {
    if (maxEntries > 0 && this.entries.length >= maxEntries) return false;
    let bytes = this.byteLength;
    for (let i = 0; i < fields.length; i++) bytes += fields[i].length;
    return maxBytes === 0 || bytes < maxBytes;
  }

  sharesFieldNames(fields: readonly Bytes[]): boolean {
    const { fieldNames } = this;
    if (fields.length !== 2 * fieldNames.length) return false;
    for (let i = 0; i < fieldNames.length; i++) if (fields[2 * i] !== fieldNames[i]) return false;
    return true;
  }

  push(entry: StreamEntry): void {
    const { fields } = entry;
    let bytes = FLAG_SIZE + integerSize(difference(entry.ms, this.ms)) + integerSize(difference(entry.seq, this.seq));
    if (this.sharesFieldNames(fields)) {
      for (let i = 1; i < fields.length; i += 2) bytes += packedSize(fields[i]);
      bytes += integerSize(fields.length / 2 + 3);
    } else {
      for (let i = 0; i < fields.length; i++) bytes += packedSize(fields[i]);
      bytes += integerSize(fields.length / 2) + integerSize(fields.length + 4);
    }
    this.fixedBytes += bytes;
    this.entries.push(entry);
    if (!entry.isDeleted) this.liveCount++;
    else this.skipDeleted();
  }

  delete(entry: StreamEntry): void {
    entry.isDeleted = true;
    this.liveCount--;
    this.skipDeleted();
  }

  clone(): StreamNode {
    const copy = new StreamNode(this, this.fieldNames);
    for (const { ms, seq, fields, isDeleted } of this.entries) copy.entries.push({ ms, seq, fields, isDeleted });
    copy.liveCount = this.liveCount;
    copy.firstLive = this.firstLive;
    copy.fixedBytes = this.fixedBytes;
    return copy;
  }

  private skipDeleted(): void {
    while (this.firstLive < this.entries.length && this.entries[this.firstLive].isDeleted) this.firstLive++;
  }
}
