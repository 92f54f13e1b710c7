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
  /** Orders the deliveries of one millisecond. */
  turn: number;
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

export const inTurn = (entries: Iterable<PendingEntry>): PendingEntry[] => [...entries].sort((a, b) => a.turn - b.turn);

/** A pending entry's place in the order of deliveries, in the form of an id: the time, and then the turn. */
interface Delivery extends StreamId {
  readonly entry: PendingEntry;
}

export class ConsumerGroup {
  readonly consumers = new Dict<Consumer>();
  /** The pending entries of all its consumers. */
  readonly pending = new IdIndex<PendingEntry>();
  /** Holds the pending entries that XNACK has released. It is not among the consumers. */
  readonly nobody = new Consumer('', 0);
  private turns = 0;
  /** Absent until a reader asks for the idle entries. */
  private deliveries?: IdIndex<Delivery> = undefined;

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
    for (const entry of consumer.pending) {
      this.pending.delete(entry);
      this.deliveries?.delete(this.deliveryOf(entry));
    }
    this.consumers.delete(consumer.name);
  }

  /** Makes an id pending for a consumer, taking it from whichever had it. */
  assign(id: StreamId, consumer: Consumer, deliveryTime: number, deliveryCount: Int64): void {
    const known = this.pending.get(id);
    if (known) return this.redeliver(known, consumer, deliveryTime, deliveryCount);
    const entry = { ms: id.ms, seq: id.seq, consumer, deliveryTime, deliveryCount, turn: this.turns++ };
    this.pending.add(entry);
    consumer.pending.add(entry);
    this.deliveries?.add(this.deliveryOf(entry));
  }

  redeliver(entry: PendingEntry, consumer: Consumer, deliveryTime: number, deliveryCount: Int64): void {
    this.deliveries?.delete(this.deliveryOf(entry));
    if (entry.consumer !== consumer) {
      entry.consumer.pending.delete(entry);
      consumer.pending.add(entry);
      entry.consumer = consumer;
    }
    entry.deliveryTime = deliveryTime;
    entry.deliveryCount = deliveryCount;
    entry.turn = this.turns++;
    this.deliveries?.add(this.deliveryOf(entry));
  }

  /** The released entries, and then the others from the longest idle on. The group must not change meanwhile. */
  *longestIdleFirst(): Generator<PendingEntry, void> {
    if (!this.deliveries) {
      this.deliveries = new IdIndex();
      for (const entry of this.pending) this.deliveries.add(this.deliveryOf(entry));
    }
    for (const { entry } of this.deliveries) yield entry;
  }

  /** How long ago an entry was delivered. One that was released has waited for ever. */
  idleTime({ consumer, deliveryTime }: PendingEntry, now: number): number {
    return consumer === this.nobody ? Infinity : Math.max(now - deliveryTime, 0);
  }

  /** Whether the id was pending. */
  acknowledge(id: StreamId): boolean {
    const entry = this.pending.delete(id);
    if (!entry) return false;
    entry.consumer.pending.delete(id);
    this.deliveries?.delete(this.deliveryOf(entry));
    return true;
  }

  clone(): ConsumerGroup {
    const copy = new ConsumerGroup(this.name, this.lastId, this.entriesRead);
    for (const { name, seenTime, activeTime } of this.consumers.values()) copy.addConsumer(name, seenTime, activeTime);
    for (const entry of inTurn(this.pending)) {
      const owner = entry.consumer === this.nobody ? copy.nobody : copy.consumers.get(entry.consumer.name);
      copy.assign(entry, owner as Consumer, entry.deliveryTime, entry.deliveryCount);
    }
    return copy;
  }

  private deliveryOf(entry: PendingEntry): Delivery {
    return { ms: entry.consumer === this.nobody ? -Infinity : entry.deliveryTime, seq: entry.turn, entry };
  }
}
