import { Dict } from '../../data/dict';
import { globMatches } from '../../data/glob';
import { MultiMap } from '../../data/multi-map';
import type { TableOrder } from '../../data/table-order';
import type { Client } from '../../kernel/client';
import type { Attachment, InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import { push, type Bytes } from '../../protocol/reply';

export type SubscriptionKind = 'channel' | 'pattern' | 'shard';

const SUBSCRIPTION_KINDS: readonly SubscriptionKind[] = ['channel', 'pattern', 'shard'];

type Subscriptions = Readonly<Record<SubscriptionKind, Dict<true>>>;

const noSubscriptions = (): Subscriptions => ({ channel: new Dict(), pattern: new Dict(), shard: new Dict() });

export class PubSub implements Attachment {
  readonly subscribers: Record<SubscriptionKind, MultiMap<Client>> = {
    channel: new MultiMap(),
    pattern: new MultiMap(),
    shard: new MultiMap(),
  };

  /** Only the clients that have a subscription. */
  readonly byClient = new Map<Client, Subscriptions>();

  constructor(
    private readonly server: Server,
    private readonly modeCheck: Switch,
  ) {}

  subscribe(client: Client, kind: SubscriptionKind, name: Bytes): void {
    const subscriptions = this.byClient.get(client) ?? noSubscriptions();
    subscriptions[kind].set(name, true);
    this.byClient.set(client, subscriptions);
    this.subscribers[kind].add(name, client);
    client.listensTo.add(this);
    this.modeCheck.set(true);
  }

  unsubscribe(client: Client, kind: SubscriptionKind, name: Bytes): void {
    const subscriptions = this.byClient.get(client);
    if (!subscriptions?.[kind].delete(name)) return;
    this.subscribers[kind].remove(name, client);
    if (SUBSCRIPTION_KINDS.some((each) => subscriptions[each].size > 0)) return;
    this.byClient.delete(client);
    client.listensTo.delete(this);
  }

  release(client: Client): void {
    const subscriptions = this.byClient.get(client);
    if (!subscriptions) return;
    for (const kind of SUBSCRIPTION_KINDS)
      for (const name of subscriptions[kind].keys()) this.unsubscribe(client, kind, name);
  }

  info(section: string): InfoFields | undefined {
    const { channel, pattern, shard } = this.subscribers;
    if (section === 'clients') return { pubsub_clients: this.byClient.size };
    if (section !== 'stats') return undefined;
    return { pubsub_channels: channel.size, pubsub_patterns: pattern.size, pubsubshard_channels: shard.size };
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

export const isSubscribed = (client: Client): boolean =>
  client.listensTo.size > 0 && client.server.get(PubSub).byClient.has(client);

export const subscriptionsOf = (client: Client): Subscriptions =>
  client.server.get(PubSub).byClient.get(client) ?? noSubscriptions();

function deliver(order: TableOrder, clients: Set<Client> | undefined, items: Bytes[]): number {
  if (!clients) return 0;
  const count = clients.size;
  const frame = push(items);
  // Redis hashes their addresses. Ours go by their place, as ids would not replay after a reset.
  for (const client of order.byHash([...clients], (_, place) => place)) client.push(frame);
  return count;
}
