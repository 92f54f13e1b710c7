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
  const idle: [PendingEntry, StreamEntry][] = [];
  for (const pending of group.longestIdleFirst()) {
    if (idle.length === count || group.idleTime(pending, now) < minIdle) break;
    const entry = stream.get(pending);
    if (entry) idle.push([pending, entry]);
  }
  return idle.map(([pending, entry]) => {
    const reply = [
      formatId(entry),
      entry.fields.slice(),
      Math.max(now - pending.deliveryTime, 0),
      pending.deliveryCount,
    ];
    group.redeliver(pending, consumer, now, deliverAgain(pending));
    consumer.activeTime = now;
    return reply;
  });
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
    for (const entry of group.longestIdleFirst()) {
      if (!stream.get(entry)) continue;
      longest = Math.max(longest, group.idleTime(entry, server.now));
      break;
    }
  }
  return minIdle > longest ? minIdle - longest : undefined;
}
