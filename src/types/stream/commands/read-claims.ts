// XREADGROUP's CLAIM, with which a reader first takes over the entries that others have left pending for too long.
import { formatId } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import type { Bytes, Reply } from '../../../protocol/reply';
import { deliverAgain, type Consumer, type ConsumerGroup, type PendingEntry } from '../group';
import type { StreamEntry } from '../node';
import type { Stream } from '../stream';

export const unclaimedReply = (entry: StreamEntry): Reply => [formatId(entry), entry.fields.slice(), 0, 0];

/** Released entries come first, then the longest idle. Each reply ends in the idle time and the earlier deliveries. */
export function claimIdle(
  { server }: Client,
  stream: Stream,
  group: ConsumerGroup,
  consumer: Consumer,
  minIdle: number,
  count: number,
): Reply[] {
  const { now } = server;
  const timeOf = (entry: PendingEntry): number => (entry.consumer === group.nobody ? -1 : entry.deliveryTime);
  const idle = [...group.pending].filter((entry) => group.idleTime(entry, now) >= minIdle);
  const replies: Reply[] = [];
  for (const pending of idle.sort((a, b) => timeOf(a) - timeOf(b) || a.turn - b.turn)) {
    const entry = stream.get(pending);
    if (!entry) continue;
    replies.push([
      formatId(entry),
      entry.fields.slice(),
      Math.max(now - pending.deliveryTime, 0),
      pending.deliveryCount,
    ]);
    group.assign(entry, consumer, now, deliverAgain(pending));
    consumer.activeTime = now;
    if (replies.length === count) break;
  }
  return replies;
}

/** When a blocked reader should look again. What is delivered from now on cannot be claimed before `minIdle` is over. */
export function timeUntilIdle(
  { db, server }: Client,
  keys: Bytes[],
  groupName: Bytes,
  minIdle: number,
): number | undefined {
  let longest = 0;
  for (const key of keys) {
    const stream = db.peek(key) as Stream;
    const group = stream.groups.get(groupName) as ConsumerGroup;
    for (const entry of group.pending) {
      const idle = group.idleTime(entry, server.now);
      if (idle > longest && stream.get(entry)) longest = idle;
    }
  }
  return minIdle > longest ? minIdle - longest : undefined;
}
