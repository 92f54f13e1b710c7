import type { CommandFlag } from '../../kernel/commands/command';
import { container, unsupported, type CommandDefinition, type Handler } from '../../kernel/commands/define';
import type { Module } from '../../kernel/module';
import { OK } from '../../protocol/reply';
import { readFromReplica, SUBCOMMANDS } from './handlers';
import { memberOf } from './member';

const VARYING = ['nondeterministic_output'];

/** On a lone server, each one says that it has no cluster support. */
function subcommand(definition: CommandDefinition): CommandDefinition {
  const handler = SUBCOMMANDS[definition.name];
  return handler ? { ...definition, run: (client, args) => handler(memberOf(client), args) } : needsBus(definition);
}

export function needsBus(definition: CommandDefinition): CommandDefinition {
  const refused = unsupported(definition, 'its cluster has no bus; reshape it with server.cluster');
  return { ...refused, run: (client, args) => memberOf(client) && (refused.run as Handler)(client, args) };
}

function subcommands(flags: CommandFlag[], tips: string[], arities: Record<string, number>): CommandDefinition[] {
  return Object.entries(arities).map(([name, arity]) => subcommand({ name, arity, flags, tips }));
}

const commands: CommandDefinition[] = [
  container(
    'cluster',
    [],
    [
      ...subcommands(['stale'], [], { keyslot: 3, myid: 2, countkeysinslot: 3 }),
      ...subcommands(['stale'], VARYING, { info: 2, nodes: 2, links: 2, myshardid: 2, getkeysinslot: 4 }),
      ...subcommands(['loading', 'stale'], VARYING, { slots: 2, shards: 2 }),
      ...subcommands(['admin', 'stale'], VARYING, { replicas: 3, slaves: 3, 'count-failure-reports': 3 }),
      ...subcommands(['admin', 'noscript', 'stale'], [], { reset: -2 }),
      ...subcommands(['admin', 'stale', 'no_async_loading'], VARYING, { bumpepoch: 2 }),
      ...subcommands(['admin', 'stale', 'no_async_loading'], [], {
        addslots: -3,
        addslotsrange: -4,
        delslots: -3,
        delslotsrange: -4,
        failover: -2,
        flushslots: 2,
        forget: 3,
        meet: -4,
        replicate: 3,
        saveconfig: 2,
        'set-config-epoch': 3,
        setslot: -4,
      }),
    ],
  ),
  // A slot moves all at once, so none is ever half imported.
  { name: 'asking', arity: 1, flags: ['fast'], acl: ['connection'], run: (client) => memberOf(client) && OK },
  { name: 'readonly', arity: 1, flags: ['loading', 'stale', 'fast'], acl: ['connection'], run: readFromReplica(true) },
  {
    name: 'readwrite',
    arity: 1,
    flags: ['loading', 'stale', 'fast'],
    acl: ['connection'],
    run: readFromReplica(false),
  },
];

export const cluster: Module = { name: 'cluster', commands };
