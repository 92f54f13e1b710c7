import { Deque } from '../../data/deque';
import { INT64_MAX } from '../../data/integer';
import type { Client } from '../../kernel/client';
import { cString, integerBetween } from '../../kernel/commands/arguments';
import { badSubcommand, error } from '../../kernel/commands/errors';
import { record } from '../../kernel/commands/record';
import { map, OK, verbatim, type Bytes, type Reply } from '../../protocol/reply';
import { everyCommand } from '../admin/command-info';
import { cumulativeLatencies } from '../info/command-stats';
import { Timings, type LatencyEvent, type SlowCommand } from './samples';

const DEFAULT_SLOW_COUNT = 10;

export const parseEntryCount = (arg: Bytes): number =>
  integerBetween(arg, -1, INT64_MAX, 'count should be greater than or equal to -1');

export const newestEntries = (entries: Deque<SlowCommand>, count: number): Reply =>
  entries
    .slice()
    .reverse()
    .slice(0, count < 0 ? undefined : count)
    .map((entry) => [entry.id, entry.second, entry.microseconds, entry.args, entry.address, entry.clientName]);

export function slowCommands({ server }: Client, args: Bytes[]): Reply {
  if (args.length > 3) throw badSubcommand(args);
  return newestEntries(
    server.get(Timings).slowCommands,
    args.length === 3 ? parseEntryCount(args[2]) : DEFAULT_SLOW_COUNT,
  );
}

export function resetSlowCommands({ server }: Client): Reply {
  server.get(Timings).slowCommands = new Deque();
  return OK;
}

const eventsOf = ({ server }: Client): Map<Bytes, LatencyEvent> => server.get(Timings).latencyEvents;

export function latest(client: Client): Reply {
  return [...eventsOf(client)].map(([name, { samples, worst }]) => [name, ...samples[samples.length - 1], worst]);
}

export function history(client: Client, args: Bytes[]): Reply {
  return (
    eventsOf(client)
      .get(args[2])
      ?.samples.map((sample) => [...sample]) ?? []
  );
}

export function reset(client: Client, args: Bytes[]): Reply {
  const events = eventsOf(client);
  return (args.length > 2 ? args.slice(2) : [...events.keys()]).filter((name) => events.delete(name)).length;
}

function summarize(name: Bytes, { samples, worst }: LatencyEvent): Bytes {
  const spikes = samples.map(([, milliseconds]) => milliseconds);
  return `${name} - high ${Math.max(...spikes)} ms, low ${Math.min(...spikes)} ms (all time high ${worst} ms)\n`;
}

export function graph(client: Client, args: Bytes[]): Reply {
  const event = eventsOf(client).get(args[2]);
  if (!event) throw error(`No samples available for event '${cString(args[2])}'`);
  const bars = event.samples.map(([second, ms]) => `${second} ${'#'.repeat(Math.ceil((60 * ms) / event.worst))}\n`);
  return verbatim(summarize(args[2], event) + bars.join(''));
}

export function doctor(client: Client): Reply {
  const summaries = [...eventsOf(client)].map(([name, event]) => summarize(name, event));
  if (summaries.length > 0) return verbatim(summaries.join(''));
  const isOn = client.server.config['latency-monitor-threshold'] > 0;
  return verbatim(
    isOn ? 'No latency spike was observed.\n' : 'Latency monitoring is disabled: set latency-monitor-threshold.\n',
  );
}

export function histogram({ server }: Client, args: Bytes[]): Reply {
  if (!server.config['latency-tracking']) return map([]);
  const all = everyCommand(server);
  const withSubcommands = (name: Bytes): typeof all => {
    const named = server.commands.named(name);
    return named ? all.filter((command) => command === named || command.parent === named) : [];
  };
  return map(
    (args.length > 2 ? args.slice(2).flatMap(withSubcommands) : all).flatMap((command) => {
      const stats = server.stats.commands.get(command);
      if (!stats?.calls) return [];
      return [command.name, record({ calls: stats.calls, histogram_usec: map(cumulativeLatencies(stats).flat()) })];
    }),
  );
}
