import { globMatches } from '../../data/glob';
import type { Client } from '../../kernel/client';
import { container, key, keyRange, type CommandDefinition } from '../../kernel/commands/define';
import { badSubcommand, error } from '../../kernel/commands/errors';
import { push, sequence, type Bytes, type Reply } from '../../protocol/reply';
import { PubSub, subscriptionsOf, type SubscriptionKind } from './pubsub';

function confirmation(client: Client, command: string, kind: SubscriptionKind, name: Bytes | null): Reply {
  const count = (of: SubscriptionKind): number => subscriptionsOf(client)[of].size;
  return push([command, name, kind === 'shard' ? count('shard') : count('channel') + count('pattern')]);
}

/** The commands that start and end one kind of subscription. */
function subscription(prefix: string, kind: SubscriptionKind): CommandDefinition[] {
  const [subscribe, unsubscribe] = [`${prefix}subscribe`, `${prefix}unsubscribe`];
  const traits = {
    flags: ['pubsub', 'noscript', 'loading', 'stale'],
    keys: kind === 'shard' ? [keyRange(1, ['not_key'])] : [],
  } as const;
  return [
    {
      name: subscribe,
      arity: -2,
      ...traits,
      run(client, args) {
        if (!client.link || (kind === 'shard' && client.isInBatch)) {
          throw error(`${subscribe.toUpperCase()} isn't allowed for a DENY BLOCKING client`);
        }
        return sequence(
          args.slice(1).map((name) => {
            client.server.get(PubSub).subscribe(client, kind, name);
            return confirmation(client, subscribe, kind, name);
          }),
        );
      },
    },
    {
      name: unsubscribe,
      arity: -1,
      ...traits,
      run(client, args) {
        const names =
          args.length > 1 ? args.slice(1) : client.server.random.order.of(subscriptionsOf(client)[kind].keys());
        if (names.length === 0) return sequence([confirmation(client, unsubscribe, kind, null)]);
        return sequence(
          names.map((name) => {
            client.server.get(PubSub).unsubscribe(client, kind, name);
            return confirmation(client, unsubscribe, kind, name);
          }),
        );
      },
    },
  ];
}

const inspecting = { flags: ['pubsub', 'loading', 'stale'] } as const;

/** The subcommands that list one kind of channel and count its subscribers. */
function inspection(prefix: string, kind: SubscriptionKind): CommandDefinition[] {
  return [
    {
      name: `${prefix}channels`,
      arity: -2,
      ...inspecting,
      run({ server }, args) {
        if (args.length > 3) throw badSubcommand(args);
        const names = server.random.order.of(server.get(PubSub).subscribers[kind].keys());
        return names.filter((name) => args.length === 2 || globMatches(args[2], name));
      },
    },
    {
      name: `${prefix}numsub`,
      arity: -2,
      ...inspecting,
      run: ({ server }, args) =>
        args.slice(2).flatMap((name) => [name, server.get(PubSub).subscribers[kind].get(name)?.size ?? 0]),
    },
  ];
}

const publishing = { arity: 3, flags: ['pubsub', 'loading', 'stale', 'fast', 'may_replicate'] } as const;

export const pubsubCommands: CommandDefinition[] = [
  ...subscription('', 'channel'),
  ...subscription('p', 'pattern'),
  ...subscription('s', 'shard'),
  { name: 'publish', ...publishing, run: ({ server }, args) => server.get(PubSub).publish(args[1], args[2]) },
  {
    name: 'spublish',
    ...publishing,
    keys: [key(1, ['not_key'])],
    run: ({ server }, args) => server.get(PubSub).publishToShard(args[1], args[2]),
  },
  container(
    'pubsub',
    [],
    [
      ...inspection('', 'channel'),
      ...inspection('shard', 'shard'),
      { name: 'numpat', arity: 2, ...inspecting, run: ({ server }) => server.get(PubSub).subscribers.pattern.size },
    ],
  ),
];
