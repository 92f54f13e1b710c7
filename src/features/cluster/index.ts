import type { CommandFlag } from '../../kernel/commands/command';
import { container, type CommandDefinition, type Handler } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';

/** This is how a lone server answers. A cluster's nodes put handlers of their own in its place. */
const run: Handler = () => {
  throw error('This instance has cluster support disabled');
};

const VARYING = ['nondeterministic_output'];

function subcommands(flags: CommandFlag[], tips: string[], arities: Record<string, number>): CommandDefinition[] {
  return Object.entries(arities).map(([name, arity]) => ({ name, arity, flags, tips, run }));
}

export const clusterCommands: CommandDefinition[] = [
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
  { name: 'asking', arity: 1, flags: ['fast'], acl: ['connection'], run },
  { name: 'readonly', arity: 1, flags: ['loading', 'stale', 'fast'], acl: ['connection'], run },
  { name: 'readwrite', arity: 1, flags: ['loading', 'stale', 'fast'], acl: ['connection'], run },
];
