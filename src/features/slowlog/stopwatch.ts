import { INT32_MAX } from '../../data/integer';
import { BLOCKED } from '../../kernel/blocking';
import { redact } from '../../kernel/commands/redaction';
import type { Config, SettingDefinitions } from '../../kernel/config/definitions';
import { whole } from '../../kernel/config/kinds';
import type { Call } from '../../kernel/dispatch';
import type { Bytes, Reply } from '../../protocol/reply';
import { Timings } from './samples';

const { hrtime } = process;

const MAX_LOGGED_ARGUMENTS = 32;
const MAX_LOGGED_LENGTH = 128;
const MAX_LATENCY_SAMPLES = 160;

/** Before Redis 8.8 these are fixed. */
export const SLOWLOG_ENTRY_SETTINGS = {
  'slowlog-entry-max-argc': { kind: whole(2, INT32_MAX), initial: MAX_LOGGED_ARGUMENTS },
  'slowlog-entry-max-string-len': { kind: whole(1), initial: MAX_LOGGED_LENGTH },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends Partial<ValuesOf<typeof SLOWLOG_ENTRY_SETTINGS>> {}
}

export function abridge(args: Bytes[], config: Config): Bytes[] {
  const maxCount = config['slowlog-entry-max-argc'] ?? MAX_LOGGED_ARGUMENTS;
  const maxLength = config['slowlog-entry-max-string-len'] ?? MAX_LOGGED_LENGTH;
  const kept = args.length > maxCount ? maxCount - 1 : args.length;
  const shown = args.slice(0, kept).map((arg) => {
    const excess = arg.length - maxLength;
    return excess > 0 ? `${arg.slice(0, maxLength)}... (${excess} more bytes)` : arg;
  });
  return kept < args.length ? [...shown, `... (${args.length - kept} more arguments)`] : shown;
}

function noteLatency({ latencyEvents }: Timings, name: string, second: number, milliseconds: number): void {
  const event = latencyEvents.get(name) ?? { samples: [], worst: 0 };
  latencyEvents.set(name, event);
  event.worst = Math.max(event.worst, milliseconds);
  const last = event.samples.at(-1);
  if (last?.[0] === second) last[1] = Math.max(last[1], milliseconds);
  else if (event.samples.push([second, milliseconds]) > MAX_LATENCY_SAMPLES) event.samples.shift();
}

/** Enters a command's duration in the statistics, the slow log and the latency monitor. */
function recordDuration(timings: Timings, { client, command, args }: Call, microseconds: number): void {
  const { server, origin } = client;
  const { config } = server;
  const second = Math.floor(server.stamp / 1000);

  const stats = server.stats.of(command);
  const histogram = (stats.histogram ??= []);
  const bucket = Math.ceil(Math.log2(Math.max(microseconds, 1)));
  histogram[bucket] = (histogram[bucket] ?? 0) + 1;
  stats.microseconds += microseconds;

  const milliseconds = Math.floor(microseconds / 1000);
  const latencyThreshold = config['latency-monitor-threshold'];
  if (latencyThreshold > 0 && milliseconds >= latencyThreshold) {
    noteLatency(timings, command.has('fast') ? 'fast-command' : 'command', second, milliseconds);
  }

  const slowThreshold = config['slowlog-log-slower-than'];
  if (slowThreshold < 0 || command.has('skip_slowlog') || command.has('skip_commandlog')) return;
  if (microseconds >= slowThreshold) {
    timings.slowCommands.push({
      id: timings.nextSlowId++,
      second,
      microseconds,
      args: abridge(redact(command, args), config),
      address: origin.address,
      clientName: origin.name,
    });
  }
  while (timings.slowCommands.length > config['slowlog-max-len']) timings.slowCommands.shift();
}

/** Reading the time costs more than most commands do, so only DEBUG is timed until a threshold is set. */
export function measure(timings: Timings, call: Call): Reply {
  const { server } = call.client;
  const { sleptMilliseconds } = server;
  const startedAt = timings.isOn || call.command.name === 'debug' ? hrtime.bigint() : undefined;
  const reply = call.proceed();
  if ((startedAt === undefined && !timings.isOn) || reply === BLOCKED) return reply;
  const microseconds = startedAt === undefined ? 0 : Math.ceil(Number(hrtime.bigint() - startedAt) / 1000);
  recordDuration(timings, call, microseconds + Math.round((server.sleptMilliseconds - sleptMilliseconds) * 1000));
  return reply;
}
