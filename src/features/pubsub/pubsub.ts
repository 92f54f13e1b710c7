import { globMatches } from '../../data/glob';
import type { TableOrder } from '../../data/table-order';
import { push, type Bytes } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import { MultiMap } from '../../data/multi-map';
import type { ServerState } from '../../kernel/server-state';

export type SubscriptionKind = 'channel' | 'pattern' | 'shard';

const SUBSCRIPTION_KINDS: readonly SubscriptionKind[] = ['channel', 'pattern', 'shard'];

export class PubSub {
  readonly subscribers: Record<SubscriptionKind, MultiMap<Client>> = {
    channel: new MultiMap(),
    pattern: new MultiMap(),
    shard: new MultiMap(),
  };

  constructor(private readonly server: ServerState) {}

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
    const { order } = this.server.random;
    let count = deliver(order, this.subscribers.channel.get(channel), ['message', channel, message]);
    const patterns = this.subscribers.pattern;
    const matching = patterns.keys().filter((pattern) => globMatches(pattern, channel));
    for (const pattern of order.of(matching, patterns.size)) {
      count += deliver(order, patterns.get(pattern), ['pmessage', pattern, channel, message]);
    }
    return count;
  }

  publishToShard(channel: Bytes, message: Bytes): number {
    return deliver(this.server.random.order, this.subscribers.shard.get(channel), ['smessage', channel, message]);
  }
}

function deliver(order: TableOrder, clients: Set<Client> | undefined, items: Bytes[]): number {
  if (!clients) return 0;
  const count = clients.size;
  const frame = push(items);
  // Redis hashes their addresses. Ours go by their place, as ids would not replay after a reset.
  for (const client of order.byHash([...clients], (_, place) => place)) client.push(frame);
  return count;
}
