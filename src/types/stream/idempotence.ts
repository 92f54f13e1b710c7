import type { StreamId } from '../../data/stream-id';
import type { Bytes } from '../../protocol/reply';

/** A producer's name, and its own name for a message. */
export interface Message {
  readonly producer: Bytes;
  readonly name: Bytes;
}

export const IDEMPOTENCE = { duration: 100, maxDuration: 86_400, size: 100, maxSize: 10_000 };

/** The messages that a stream was given lately, so that XADD can tell when a producer sends one again. */
export class Idempotence {
  /** Each producer's messages, oldest first, with the ids that they got. Most streams have none. */
  producers?: Map<Bytes, Map<Bytes, StreamId>> = undefined;
  added = 0;
  duplicates = 0;
  /** A producer that has stopped is forgotten only when all are looked through. */
  private nextSweep = 0;

  /** A message is remembered for `duration` seconds, among the last `size` of its producer. */
  constructor(
    public duration = IDEMPOTENCE.duration,
    public size = IDEMPOTENCE.size,
  ) {}

  find({ producer, name }: Message, now: number): StreamId | undefined {
    if (now >= this.nextSweep) this.sweep(now);
    else this.forgetOld(producer, now);
    return this.producers?.get(producer)?.get(name);
  }

  findDuplicate(message: Message, now: number): StreamId | undefined {
    const id = this.find(message, now);
    if (id) this.duplicates++;
    return id;
  }

  record({ producer, name }: Message, id: StreamId): void {
    const producers = (this.producers ??= new Map<Bytes, Map<Bytes, StreamId>>());
    const messages = producers.get(producer) ?? new Map<Bytes, StreamId>();
    producers.set(producer, messages.set(name, id));
    if (messages.size > this.size) messages.delete(messages.keys().next().value as Bytes);
    this.added++;
  }

  sweep(now: number): void {
    for (const producer of this.producers?.keys() ?? []) this.forgetOld(producer, now);
    this.nextSweep = now + 1000 * this.duration;
  }

  clone(): Idempotence {
    const producers = this.producers && new Map([...this.producers].map(([name, sent]) => [name, new Map(sent)]));
    return Object.assign(new Idempotence(), this, { producers });
  }

  /** As in Redis, a message's age is that of its id. */
  private forgetOld(producer: Bytes, now: number): void {
    const messages = this.producers?.get(producer);
    for (const [name, { ms }] of messages ?? []) {
      if (ms > now - 1000 * this.duration) return;
      messages?.delete(name);
    }
    this.producers?.delete(producer);
  }
}
