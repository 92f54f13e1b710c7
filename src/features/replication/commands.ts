import type { Client } from '../../kernel/client';
import { integer, integerBetween, keyword, nonNegative, timeoutInMilliseconds } from '../../kernel/commands/arguments';
import { unsupported, type CommandDefinition } from '../../kernel/commands/define';
import { error, notSupported } from '../../kernel/commands/errors';
import { declareOptions, flag, value, values } from '../../kernel/commands/options';
import { OK, type Bytes, type Reply } from '../../protocol/reply';
import { isInCluster, topologyOf } from './topology';
import { waitForReplicas } from './waits';

const NO_REPLICATION = 'only a real process can replicate';

function wait(client: Client, args: Bytes[]): Reply {
  if (topologyOf(client.server)?.role === 'replica') {
    throw error(
      'WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a replica is configured to be writable (which is not the default) writes to replicas are just local and are not propagated.',
    );
  }
  return waitForReplicas(
    client,
    integer(args[1]),
    timeoutInMilliseconds(args[2], client.server.stamp),
    (replicas) => replicas,
  );
}

function waitForAof(client: Client, args: Bytes[]): Reply {
  const { config, stamp } = client.server;
  const wantsLocal = integerBetween(args[1], 0, 1) === 1;
  const wanted = nonNegative(args[2]);
  const timeout = timeoutInMilliseconds(args[3], stamp);
  if (topologyOf(client.server)?.role === 'replica') {
    throw error(
      'WAITAOF cannot be used with replica instances. Please also note that writes to replicas are just local and are not propagated.',
    );
  }
  if (wantsLocal && !config.appendonly) {
    throw error('WAITAOF cannot be used when numlocal is set but appendonly is disabled.');
  }
  return waitForReplicas(client, wanted, timeout, (replicas) => [Number(config.appendonly), replicas]);
}

function replicaOf({ server }: Client, args: Bytes[]): Reply {
  if (isInCluster(server)) throw error('REPLICAOF not allowed in cluster mode.');
  if (keyword(args[1]) === 'no' && keyword(args[2]) === 'one' && topologyOf(server)?.role !== 'replica') return OK;
  throw notSupported('changing whom a server replicates', NO_REPLICATION);
}

function checkFailoverTimeout(arg: Bytes): void {
  if (integer(arg) <= 0) throw error('FAILOVER timeout must be greater than 0');
}

const FAILOVER_OPTIONS = declareOptions({
  timeout: value(checkFailoverTimeout, { once: true }),
  to: values(2, ([, port]) => integer(port), { once: true }),
  force: flag({ once: true }),
});

function failover(client: Client, args: Bytes[]): Reply {
  const { server } = client;
  if (isInCluster(server)) throw error('FAILOVER not allowed in cluster mode. Use CLUSTER FAILOVER command instead.');
  if (args.length === 2 && keyword(args[1]) === 'abort') throw error('No failover in progress.');
  FAILOVER_OPTIONS.parse(client, args, 1);
  if (topologyOf(server)) throw notSupported('FAILOVER', NO_REPLICATION);
  throw error('FAILOVER requires connected replicas.');
}

const waiting = {
  flags: ['blocking'],
  acl: ['connection'],
  tips: ['request_policy:all_shards', 'response_policy:agg_min'],
} as const;
const syncing = ['admin', 'noscript', 'no_async_loading', 'no_multi'] as const;
const following = { arity: 3, flags: ['admin', 'noscript', 'stale', 'no_async_loading'], run: replicaOf } as const;

export const replicationCommands: CommandDefinition[] = [
  { name: 'wait', arity: 3, ...waiting, run: wait },
  { name: 'waitaof', arity: 4, ...waiting, run: waitForAof },
  {
    name: 'role',
    arity: 1,
    flags: ['noscript', 'loading', 'stale', 'fast'],
    acl: ['admin', 'dangerous'],
    run: ({ server }) => topologyOf(server)?.describeRole() ?? ['master', 0, []],
  },
  { name: 'replicaof', ...following, limitation: `only \`NO ONE\`: ${NO_REPLICATION}` },
  { name: 'slaveof', ...following, limitation: `only \`NO ONE\`: ${NO_REPLICATION}` },
  {
    name: 'failover',
    arity: -1,
    flags: ['admin', 'noscript', 'stale'],
    run: failover,
    unsupported: `${NO_REPLICATION}; use server.sentinel.failover() or server.cluster.failover()`,
  },
  unsupported({ name: 'sync', arity: 1, flags: syncing }, NO_REPLICATION),
  unsupported({ name: 'psync', arity: -3, flags: syncing }, NO_REPLICATION),
  unsupported(
    { name: 'replconf', arity: -1, flags: ['admin', 'noscript', 'loading', 'stale', 'allow_busy'] },
    NO_REPLICATION,
  ),
];
