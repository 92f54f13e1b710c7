import { Dict } from '../../data/dict';
import { IdIndex } from '../../data/id-index';
import { addInt64, INT64_MIN, type Int64 } from '../../data/integer';
import type { StreamId } from '../../data/stream-id';
import type { Bytes } from '../../protocol/reply';

/** An entry that was delivered and is not acknowledged yet. */
export interface PendingEntry extends StreamId {
  consumer: Consumer;
  /** Unix milliseconds. */
  deliveryTime: number;
  deliveryCount: Int64;
}

/** The count of deliveries after one more. RETRYCOUNT can set it so high that it wraps. */
export const deliverAgain = ({ deliveryCount }: Pick<PendingEntry, 'deliveryCount'>): Int64 =>
  addInt64(deliveryCount, 1) ?? INT64_MIN;

/** For a group's count of entries read, and for the time at which a consumer last got an entry. */
export const UNKNOWN = -1;

export class Consumer {
  readonly pending = new IdIndex<PendingEntry>();

  /** `seenTime` is that of its last attempt to read or claim, and `activeTime` that of its last success. */
  constructor(
    readonly name: Bytes,
    public seenTime: number,
    public activeTime: number = UNKNOWN,
  ) {}
}

/** Groups and consumers are listed in the order of their names' bytes. */
export const sortedByName = <T extends { readonly name: Bytes }>(items: Dict<T>): T[] =>
  items.values().sort((a, b) => (a.name < b.name ? -1 : 1));

export class ConsumerGroup {
  readonly consumers = new Dict<Consumer>();
  /** The pending entries of all its consumers. */
  readonly pending = new IdIndex<PendingEntry>();

  constructor(
    readonly name: Bytes,
    public lastId: StreamId,
    public entriesRead: Int64 = UNKNOWN,
  ) {}

  addConsumer(name: Bytes, seenTime: number, activeTime?: number): Consumer {
    const consumer = new Consumer(name, seenTime, activeTime);
    this.consumers.set(name, consumer);
    return consumer;
  }

  deleteConsumer(consumer: Consumer): void {
    for (const entry of consumer.pending) this.pending.delete(entry);
    this.consumers.delete(consumer.name);
  }

  /** Makes an id pending for a consumer, taking it from whichever had it. */
  assign(id: StreamId, consumer: Consumer, deliveryTime: number, deliveryCount: Int64): void {
    let entry = this.pending.get(id);
    if (entry) {
      entry.deliveryTime = deliveryTime;
      entry.deliveryCount = deliveryCount;
      if (entry.consumer === consumer) return;
      entry.consumer.pending.delete(entry);
      entry.consumer = consumer;
    } else {
      entry = { ms: id.ms, seq: id.seq, consumer, deliveryTime, deliveryCount };
      this.pending.add(entry);
    }
    consumer.pending.add(entry);
  }

  /** Whether the id was pending. */
  acknowledge(id: StreamId): boolean {
    return this.pending.delete(id)?.consumer.pending.delete(id) !== undefined;
  }

  clone(): ConsumerGroup {
    const copy = new ConsumerGroup(this.name, this.lastId, this.entriesRead);
    for (const { name, seenTime, activeTime, pending } of this.consumers.values()) {
      const consumer = copy.addConsumer(name, seenTime, activeTime);
      for (const entry of pending) copy.assign(entry, consumer, entry.deliveryTime, entry.deliveryCount);
    }
    return copy;
  }
}
