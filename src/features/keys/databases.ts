import { Behaviour } from '../../kernel/behaviour';
import type { Client } from '../../kernel/client';
import { int32, oneOf } from '../../kernel/commands/arguments';
import type { CommandDefinition } from '../../kernel/commands/define';
import { error, syntaxError } from '../../kernel/commands/errors';
import type { Database } from '../../kernel/database';
import { OK, type Bytes, type Reply } from '../../protocol/reply';
import { isInCluster } from '../replication/topology';

export function databaseAt({ server }: Client, index: number): Database {
  if (index < 0 || index >= (isInCluster(server) ? 1 : server.databases.length))
    throw error('DB index is out of range');
  return server.databases[index];
}

/** Whether a cluster takes SELECT and MOVE, and refuses only the number of a database that it lacks. */
export const CLUSTER_HAS_DATABASES = new Behaviour(false);

export function refuseInCluster({ server }: Client, command: string): void {
  if (isInCluster(server) && !CLUSTER_HAS_DATABASES.in(server))
    throw error(`${command} is not allowed in cluster mode`);
}

function flush(name: string, scope: (client: Client) => Database[]): CommandDefinition {
  return {
    name,
    arity: -1,
    flags: ['write'],
    acl: ['keyspace', 'dangerous'],
    tips: ['request_policy:all_shards', 'response_policy:all_succeeded'],
    run(client, args) {
      if (args.length > 2) throw syntaxError();
      if (args.length === 2) oneOf(args[1], 'sync', 'async');
      client.server.flush(scope(client));
      return OK;
    },
  };
}

function swap(client: Client, args: Bytes[]): Reply {
  if (isInCluster(client.server)) throw error('SWAPDB is not allowed in cluster mode');
  const indexes = [int32(args[1], 'invalid first DB index'), int32(args[2], 'invalid second DB index')];
  const [first, second] = indexes.map((index) => databaseAt(client, index));
  if (first === second) return OK;
  const { keyspace } = first;
  first.load(second.keyspace);
  second.load(keyspace);
  return OK;
}

export const databaseCommands: CommandDefinition[] = [
  {
    name: 'select',
    arity: 2,
    flags: ['loading', 'stale', 'fast'],
    acl: ['connection'],
    run(client, [, index]) {
      if (int32(index) !== 0) refuseInCluster(client, 'SELECT');
      client.db = databaseAt(client, int32(index));
      return OK;
    },
  },
  {
    name: 'dbsize',
    arity: 1,
    flags: ['readonly', 'fast'],
    acl: ['keyspace'],
    tips: ['request_policy:all_shards', 'response_policy:agg_sum'],
    run: ({ db }) => db.size,
  },
  { name: 'swapdb', arity: 3, flags: ['write', 'fast'], acl: ['keyspace', 'dangerous'], run: swap },
  flush('flushdb', ({ db }) => [db]),
  flush('flushall', ({ server }) => server.databases),
];
