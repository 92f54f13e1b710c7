import { OK, verbatim } from '../../protocol/reply';
import { container, key, type CommandDefinition } from '../../kernel/commands/define';
import { ADMIN, ON_EVERY_NODE } from '../../kernel/commands/traits';

const latency = (): typeof import('./handlers') => require('./handlers');
const memory = (): typeof import('../eviction/commands') => require('../eviction/commands');

const VARIES = 'nondeterministic_output';
const ALL_NODES = 'request_policy:all_nodes';
const SUMMED = 'response_policy:agg_sum';

const slowlog = ['admin', 'loading', 'stale'] as const;
const latencyReport = { flags: ADMIN, tips: [VARIES, ALL_NODES, 'response_policy:special'] };
const memoryReport = { arity: 2, flags: [], tips: [VARIES, 'request_policy:all_shards', 'response_policy:special'] };

export const diagnosticCommands: CommandDefinition[] = [
  container(
    'slowlog',
    [],
    [
      {
        name: 'get',
        arity: -2,
        flags: slowlog,
        tips: [ALL_NODES, VARIES],
        run: (client, args) => latency().slowCommands(client, args),
      },
      {
        name: 'len',
        arity: 2,
        flags: slowlog,
        tips: [ALL_NODES, SUMMED, VARIES],
        run: ({ server }) => server.timings?.slowCommands.length ?? 0,
      },
      {
        name: 'reset',
        arity: 2,
        flags: slowlog,
        tips: ON_EVERY_NODE,
        run: (client) => latency().resetSlowCommands(client),
      },
    ],
  ),
  container(
    'latency',
    [],
    [
      { name: 'latest', arity: 2, ...latencyReport, run: (client) => latency().latest(client) },
      { name: 'history', arity: 3, ...latencyReport, run: (client, args) => latency().history(client, args) },
      { name: 'histogram', arity: -2, ...latencyReport, run: (client, args) => latency().histogram(client, args) },
      { name: 'graph', arity: 3, ...latencyReport, run: (client, args) => latency().graph(client, args) },
      { name: 'doctor', arity: 2, ...latencyReport, run: (client) => latency().doctor(client) },
      {
        name: 'reset',
        arity: -2,
        flags: ADMIN,
        tips: [ALL_NODES, SUMMED],
        run: (client, args) => latency().reset(client, args),
      },
    ],
  ),
  container(
    'memory',
    [],
    [
      {
        name: 'usage',
        arity: -3,
        flags: ['readonly'],
        keys: [key(2, ['RO'])],
        limitation: 'an estimate',
        run: (client, args) => memory().usage(client, args),
      },
      { name: 'stats', ...memoryReport, limitation: 'an estimate', run: (client) => memory().stats(client) },
      { name: 'doctor', ...memoryReport, run: (client) => memory().doctor(client) },
      { name: 'malloc-stats', ...memoryReport, run: () => verbatim('Stats not supported for the current allocator') },
      {
        name: 'purge',
        arity: 2,
        flags: [],
        tips: ['request_policy:all_shards', 'response_policy:all_succeeded'],
        run: () => OK,
      },
    ],
  ),
];
