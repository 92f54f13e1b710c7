// COMMANDLOG: the slow log, and two more like it for large requests and large replies.
import { Deque } from '../../data/deque';
import { newestEntries, parseEntryCount } from '../../features/slowlog/handlers';
import { Timings } from '../../features/slowlog/samples';
import { abridge } from '../../features/slowlog/stopwatch';
import { Traffic } from '../../features/traffic';
import type { Client } from '../../kernel/client';
import { keyword } from '../../kernel/commands/arguments';
import { container } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import { redact } from '../../kernel/commands/redaction';
import { ON_EVERY_NODE } from '../../kernel/commands/traits';
import type { SettingDefinitions } from '../../kernel/config/definitions';
import { whole } from '../../kernel/config/kinds';
import type { Call } from '../../kernel/dispatch';
import type { Attachment, Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { OK, type Bytes, type Reply } from '../../protocol/reply';

const SETTINGS = {
  'commandlog-request-larger-than': { kind: whole(-1), initial: 2 ** 20 },
  'commandlog-reply-larger-than': { kind: whole(-1), initial: 2 ** 20 },
  'commandlog-large-request-max-len': { kind: whole(), initial: 128 },
  'commandlog-large-reply-max-len': { kind: whole(), initial: 128 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof SETTINGS> {}
}

/** Shaped like the slow log, with a size in bytes where that has microseconds. */
type Log = Pick<Timings, 'slowCommands' | 'nextSlowId'>;

const newLog = (): Log => ({ slowCommands: new Deque(), nextSlowId: 0 });

function note(log: Log, { client, command, args }: Call, size: number, threshold: number, maxLength: number): void {
  if (threshold < 0) return;
  if (size >= threshold) {
    const { server, address, name } = client;
    const shown = abridge(redact(command, args), server.config);
    const second = Math.floor(server.stamp / 1000);
    log.slowCommands.push({ id: log.nextSlowId++, second, microseconds: size, args: shown, address, clientName: name });
  }
  while (log.slowCommands.length > maxLength) log.slowCommands.shift();
}

class LargeCommands implements Attachment {
  requests = newLog();
  replies = newLog();

  private readonly traffic: Traffic;

  constructor(server: Server) {
    this.traffic = server.get(Traffic);
    this.traffic.onExchange = (call, request, reply) => {
      const { config } = server;
      if (call.command.name === 'exec') return;
      note(
        this.requests,
        call,
        request,
        config['commandlog-request-larger-than'],
        config['commandlog-large-request-max-len'],
      );
      note(this.replies, call, reply, config['commandlog-reply-larger-than'], config['commandlog-large-reply-max-len']);
    };
  }

  reset(): void {
    this.requests = newLog();
    this.replies = newLog();
  }

  detach(): void {
    this.traffic.onExchange = undefined;
  }
}

function logNamed({ server }: Client, word: Bytes): Log {
  const type = keyword(word);
  if (type === 'slow') return server.get(Timings);
  if (type === 'large-request') return server.get(LargeCommands).requests;
  if (type === 'large-reply') return server.get(LargeCommands).replies;
  throw error('type should be one of the following: slow, large-request, large-reply');
}

function get(client: Client, args: Bytes[]): Reply {
  const count = parseEntryCount(args[2]);
  return newestEntries(logNamed(client, args[3]).slowCommands, count);
}

function reset(client: Client, args: Bytes[]): Reply {
  logNamed(client, args[2]).slowCommands = new Deque();
  return OK;
}

const flags = ['admin', 'loading', 'stale'] as const;
const [ALL_NODES, VARIES] = ['request_policy:all_nodes', 'nondeterministic_output'];

export const commandLog: Module = {
  name: 'command-log',
  group: 'server',
  commands: [
    container(
      'commandlog',
      [],
      [
        { name: 'get', arity: 4, flags, tips: [ALL_NODES, VARIES], run: get },
        {
          name: 'len',
          arity: 3,
          flags,
          tips: [ALL_NODES, 'response_policy:agg_sum', VARIES],
          run: (client, args) => logNamed(client, args[2]).slowCommands.length,
        },
        { name: 'reset', arity: 3, flags, tips: ON_EVERY_NODE, run: reset },
      ],
    ),
  ],
  settings: SETTINGS,
  attach: (server) => new LargeCommands(server),
};
