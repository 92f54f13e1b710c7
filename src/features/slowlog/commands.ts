import * as latency from './handlers';
import { container, type CommandDefinition } from '../../kernel/commands/define';
import { ADMIN, ON_EVERY_NODE } from '../../kernel/commands/traits';
import { Timings } from './samples';

const VARIES = 'nondeterministic_output';
const ALL_NODES = 'request_policy:all_nodes';
const SUMMED = 'response_policy:agg_sum';

const slowlog = ['admin', 'loading', 'stale'] as const;
const latencyReport = { flags: ADMIN, tips: [VARIES, ALL_NODES, 'response_policy:special'] };

export const slowlogCommands: CommandDefinition[] = [
  container(
    'slowlog',
    [],
    [
      {
        name: 'get',
        arity: -2,
        flags: slowlog,
        tips: [ALL_NODES, VARIES],
        run: latency.slowCommands,
      },
      {
        name: 'len',
        arity: 2,
        flags: slowlog,
        tips: [ALL_NODES, SUMMED, VARIES],
        run: ({ server }) => server.get(Timings).slowCommands.length,
      },
      {
        name: 'reset',
        arity: 2,
        flags: slowlog,
        tips: ON_EVERY_NODE,
        run: latency.resetSlowCommands,
      },
    ],
  ),
  container(
    'latency',
    [],
    [
      { name: 'latest', arity: 2, ...latencyReport, run: latency.latest },
      { name: 'history', arity: 3, ...latencyReport, run: latency.history },
      { name: 'histogram', arity: -2, ...latencyReport, run: latency.histogram },
      { name: 'graph', arity: 3, ...latencyReport, run: latency.graph },
      { name: 'doctor', arity: 2, ...latencyReport, run: latency.doctor },
      {
        name: 'reset',
        arity: -2,
        flags: ADMIN,
        tips: [ALL_NODES, SUMMED],
        run: latency.reset,
      },
    ],
  ),
];
