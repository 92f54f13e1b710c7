import { globMatches } from '../data/glob';
import { push, type Bytes } from '../protocol/reply';
import type { Client } from './client';
import { MultiMap } from './multi-map';

export type SubscriptionKind = 'channel' | 'pattern' | 'shard';

const SUBSCRIPTION_KINDS: readonly SubscriptionKind[] = ['channel', 'pattern', 'shard'];

export class PubSub {
  readonly subscribers: Record<SubscriptionKind, MultiMap<Client>> = {
    channel: new MultiMap(),
    pattern: new MultiMap(),
    shard: new MultiMap(),
  };

  subscribe(client: Client, kind: SubscriptionKind, name: Bytes): void {
    client.subscriptions[kind].set(name, true);
    this.subscribers[kind].add(name, client);
  }

  unsubscribe(client: Client, kind: SubscriptionKind, name: Bytes): void {
    client.subscriptions[kind].delete(name);
    this.subscribers[kind].remove(name, client);
  }

  unsubscribeAll(client: Client): void {
    for (const kind of SUBSCRIPTION_KINDS) {
      for (const name of client.subscriptions[kind].keys()) this.unsubscribe(client, kind, name);
    }
  }

  /** Returns the number of deliveries. */
  publish(channel: Bytes, message: Bytes): number {
    let count = deliver(this.subscribers.channel.get(channel), ['message', channel, message]);
    for (const [pattern, clients] of this.subscribers.pattern) {
      if (globMatches(pattern, channel)) count += deliver(clients, ['pmessage', pattern, channel, message]);
    }
    return count;
  }

  publishToShard(channel: Bytes, message: Bytes): number {
    return deliver(this.subscribers.shard.get(channel), ['smessage', channel, message]);
  }
}

function deliver(clients: Set<Client> | undefined, items: Bytes[]): number {
  if (!clients) return 0;
  const count = clients.size;
  const frame = push(items);
  for (const client of clients) client.push(frame);
  return count;
}
