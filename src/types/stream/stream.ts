import { Dict, MAX_WEIGHED } from '../../data/dict';
import { countBelow, IdIndex } from '../../data/id-index';
import { addInt64, type Int64 } from '../../data/integer';
import { compareIds, idAfter, MAX_ID, MIN_ID, type StreamId } from '../../data/stream-id';
import type { StoredValue } from '../../data/value';
import type { Config } from '../../kernel/config/definitions';
import type { Bytes } from '../../protocol/reply';
import type { ConsumerGroup } from './group';
import { Idempotence } from './idempotence';
import { DEFAULT_NODE_LIMITS, StreamNode, type NodeLimits, type StreamEntry } from './node';
import { countRadixNodes } from './radix';

export interface Trim {
  /** A greatest length, or a least id. */
  readonly threshold: number | StreamId;
  /** Whether to remove only whole nodes. */
  readonly isApproximate: boolean;
  /** The most entries to remove. */
  readonly limit: number;
  /** Is asked before each entry goes. With it, even an approximate trim goes entry by entry. */
  readonly mayRemove?: (id: StreamId) => boolean;
}

const STREAM_OVERHEAD = 600;
const GROUP_OVERHEAD = 300;
const PENDING_OVERHEAD = 100;

/** To rebuild one, `append` its entries (or `addNode` its nodes), then set the ids and the count, and fill `groups`. */
export class Stream implements StoredValue {
  readonly type = 'stream';
  readonly encoding = 'stream';
  readonly isEmpty = false;

  readonly nodes = new IdIndex<StreamNode>();
  readonly groups = new Dict<ConsumerGroup>();
  length = 0;
  /** The greatest id so far, even if its entry is gone. */
  lastId = MIN_ID;
  /** The greatest id removed by XDEL; trimming does not count. */
  maxDeletedId = MIN_ID;
  entriesAdded: Int64 = 0;
  /** Kept until a node comes or goes. */
  private knownRadixNodeCount?: number = undefined;

  constructor(public idempotence = new Idempotence()) {}

  get firstEntry(): StreamEntry | undefined {
    const node = this.nodes.first;
    return node?.entries[node.firstLive] ?? this.range(MIN_ID, MAX_ID, 1)[0];
  }

  get lastEntry(): StreamEntry | undefined {
    return this.reverseRange(MIN_ID, MAX_ID, 1)[0];
  }

  /** 0-0 when there is no entry. */
  get firstId(): StreamId {
    return this.firstEntry ?? MIN_ID;
  }

  get radixNodeCount(): number {
    return (this.knownRadixNodeCount ??= countRadixNodes(this.nodes));
  }

  /** `id` must be above `lastId`. The stream keeps `fields`, which is `[field, value, field, value…]`. */
  append(id: StreamId, fields: readonly Bytes[], limits: NodeLimits = DEFAULT_NODE_LIMITS): void {
    let node = this.nodes.last;
    if (!node?.hasRoomFor(fields, limits)) {
      const names = fields.filter((_, index) => index % 2 === 0);
      node = new StreamNode(id, names);
      this.addNode(node);
    }
    node.push({ ms: id.ms, seq: id.seq, fields, isDeleted: false });
    this.length++;
    this.lastId = id;
    this.entriesAdded = addInt64(this.entriesAdded, 1) ?? this.entriesAdded;
  }

  /** Takes a filled node, whose ids are above all present. */
  addNode(node: StreamNode): void {
    this.nodes.add(node);
    this.length += node.liveCount;
    this.knownRadixNodeCount = undefined;
  }

  /** `id` must not be below the last entry. Deleted entries above it are forgotten, as their ids may come again. */
  moveLastId(id: StreamId): void {
    this.lastId = id;
    for (let node = this.nodes.last; node; node = this.nodes.last) {
      const { entries } = node;
      while (entries.length > 0 && compareIds(entries[entries.length - 1], id) > 0) entries.pop();
      if (node.firstLive > entries.length) node.firstLive = entries.length;
      if (entries.length > 0) return;
      this.removeNode(node);
    }
  }

  get(id: StreamId): StreamEntry | undefined {
    return this.nodes.atOrBefore(id)?.get(id);
  }

  delete(id: StreamId): boolean {
    const node = this.nodes.atOrBefore(id);
    const entry = node?.get(id);
    if (!node || !entry) return false;
    node.delete(entry);
    if (node.liveCount === 0) this.removeNode(node);
    this.length--;
    if (compareIds(id, this.maxDeletedId) > 0) this.maxDeletedId = id;
    return true;
  }

  /** Up to `count` entries from `start` to `end`, both included; by default all. */
  range(start = MIN_ID, end = MAX_ID, count = Infinity): StreamEntry[] {
    const found: StreamEntry[] = [];
    for (const { entries, firstLive } of this.nodes.from(this.nodes.atOrBefore(start) ?? start)) {
      const below = countBelow(entries, start);
      for (let i = below > firstLive ? below : firstLive; i < entries.length; i++) {
        const entry = entries[i];
        if (compareIds(entry, end) > 0) return found;
        if (!entry.isDeleted && found.push(entry) >= count) return found;
      }
    }
    return found;
  }

  /** Like `range`, from `end` down. */
  reverseRange(start: StreamId, end: StreamId, count: number): StreamEntry[] {
    const found: StreamEntry[] = [];
    for (let node = this.nodes.atOrBefore(end); node; node = this.nodes.before(node)) {
      const { entries, firstLive } = node;
      const below = countBelow(entries, end);
      for (let i = below < entries.length ? below : below - 1; i >= firstLive; i--) {
        const entry = entries[i];
        if (compareIds(entry, start) < 0) return found;
        if (!entry.isDeleted && compareIds(entry, end) <= 0 && found.push(entry) >= count) return found;
      }
    }
    return found;
  }

  /** Removes the oldest entries, and tells how many. */
  trim({ threshold, isApproximate, limit, mayRemove }: Trim): number {
    const before = this.length;
    const byLength = typeof threshold === 'number';
    for (let node = this.nodes.first; node; node = this.nodeAfter(node)) {
      const { entries, liveCount } = node;
      if ((byLength && this.length <= threshold) || before - this.length + liveCount > limit) break;
      const goesWhole = byLength
        ? this.length - liveCount >= threshold
        : compareIds(entries[entries.length - 1], threshold) < 0;
      if (mayRemove || !(goesWhole || isApproximate)) this.trimWithin(node, threshold, mayRemove);
      if (!goesWhole) break;
      if (!mayRemove || node.liveCount === 0) this.removeNode(node);
    }
    return before - this.length;
  }

  clone(): Stream {
    const copy = new Stream(this.idempotence.clone());
    for (const node of this.nodes) copy.addNode(node.clone());
    for (const [name, group] of this.groups) copy.groups.set(name, group.clone());
    copy.lastId = this.lastId;
    copy.maxDeletedId = this.maxDeletedId;
    copy.entriesAdded = this.entriesAdded;
    return copy;
  }

  memoryUsage(): number {
    let weighed = 0;
    let nodeBytes = 0;
    for (const node of this.nodes) {
      nodeBytes += node.byteLength;
      if (++weighed === MAX_WEIGHED) break;
    }
    let bytes = STREAM_OVERHEAD + Math.round((nodeBytes * this.nodes.size) / (weighed || 1));
    for (const { consumers, pending } of this.groups.values()) {
      bytes += GROUP_OVERHEAD * (1 + consumers.size) + PENDING_OVERHEAD * pending.size;
    }
    return bytes;
  }

  private nodeAfter(node: StreamNode): StreamNode | undefined {
    const id = idAfter(node);
    return id && this.nodes.atOrAfter(id);
  }

  private removeNode(node: StreamNode): void {
    this.nodes.delete(node);
    this.length -= node.liveCount;
    this.knownRadixNodeCount = undefined;
  }

  /** As in Redis, the node stays even if this leaves it no entry. */
  private trimWithin(node: StreamNode, threshold: number | StreamId, mayRemove: Trim['mayRemove']): void {
    for (let i = node.firstLive; i < node.entries.length; i++) {
      const entry = node.entries[i];
      if (typeof threshold === 'number' ? this.length <= threshold : compareIds(entry, threshold) >= 0) return;
      if (entry.isDeleted || mayRemove?.(entry) === false) continue;
      node.delete(entry);
      this.length--;
    }
  }
}

/** A stream keeps the settings that it was made under. */
export const newStream = (config: Config): Stream =>
  new Stream(new Idempotence(config['stream-idmp-duration'], config['stream-idmp-maxsize']));
