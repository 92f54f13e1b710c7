import { Command } from '../../kernel/commands/command';
import { container, unsupported, type CommandDefinition } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import { CommandTable } from '../../kernel/commands/table';
import type { InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { map, NULL_ARRAY, OK, type Bytes, type Reply } from '../../protocol/reply';
import { announcedAddress, hostOf, idOf, type Node } from '../replication/shard';
import { topologyOf } from '../replication/topology';
import type { Sentinel, Service } from './sentinel';

function describe(node: Node, name: Bytes, role: string, more: InfoFields = {}): Reply {
  const flags = node.isStopped ? `s_down,${role},disconnected` : role;
  const fields = { name, ip: hostOf(node), port: node.port, runid: idOf(node), flags, ...more };
  return map(Object.entries(fields).flat().map(String));
}

function describeMaster({ name, shard, sentinels, quorum }: Service): Reply {
  return describe(shard.master, name, 'master', {
    'role-reported': 'master',
    'config-epoch': shard.epoch,
    'num-slaves': shard.replicas.length,
    'num-other-sentinels': sentinels.size - 1,
    quorum,
  });
}

function describeReplicas({ shard: { master, replicas } }: Service): Reply {
  const link = {
    'role-reported': 'slave',
    'master-link-status': master.isStopped ? 'err' : 'ok',
    'master-host': hostOf(master),
    'master-port': master.port,
  };
  return replicas.map((node) => describe(node, announcedAddress(node), 'slave', link));
}

function subcommand(name: string, arity: number, run: (sentinel: Sentinel, args: Bytes[]) => Reply): CommandDefinition {
  return { name, arity, flags: ['admin'], run: ({ server }, args) => run(topologyOf(server) as Sentinel, args) };
}

function aboutService(name: string, run: (service: Service, sentinel: Sentinel) => Reply): CommandDefinition {
  return subcommand(name, 3, (sentinel, args) => {
    const service = sentinel.services.get(args[2]);
    if (!service) throw error('No such master with that name');
    return run(service, sentinel);
  });
}

const ADMINISTRATION = [
  'ckquorum',
  'config',
  'debug',
  'flushconfig',
  'info-cache',
  'is-master-down-by-addr',
  'monitor',
  'pending-scripts',
  'remove',
  'reset',
  'set',
  'simulate-failure',
];

const sentinelCommand = container(
  'sentinel',
  [],
  [
    subcommand('myid', 2, ({ node }) => idOf(node)),
    subcommand('masters', 2, ({ services }) => [...services.values()].map(describeMaster)),
    subcommand('get-master-addr-by-name', 3, ({ services }, args) => {
      const master = services.get(args[2])?.shard.master;
      return master ? [hostOf(master), `${master.port}`] : NULL_ARRAY;
    }),
    aboutService('master', describeMaster),
    aboutService('replicas', describeReplicas),
    aboutService('slaves', describeReplicas),
    aboutService('sentinels', ({ sentinels }, { node: self }) =>
      [...sentinels].filter((node) => node !== self).map((node) => describe(node, idOf(node), 'sentinel')),
    ),
    aboutService('failover', (service) => {
      service.failover();
      return OK;
    }),
    ...ADMINISTRATION.map((name) =>
      unsupported(
        { name, arity: -2, flags: ['admin'] },
        'its sentinels only answer clients and fail over when told to',
      ),
    ),
  ],
);

const SHARED_COMMANDS = [
  'acl',
  'auth',
  'client',
  'command',
  'hello',
  'info',
  'ping',
  'psubscribe',
  'publish',
  'punsubscribe',
  'role',
  'shutdown',
  'subscribe',
  'unsubscribe',
];

export function sentinelTable({ modules }: Server): CommandTable {
  const table = new CommandTable();
  for (const name of SHARED_COMMANDS) table.add(name, () => modules.commands.named(name));
  table.add(
    'sentinel',
    () => new Command(modules.revise(sentinelCommand, 'sentinel') as CommandDefinition, 'sentinel'),
  );
  return table;
}
