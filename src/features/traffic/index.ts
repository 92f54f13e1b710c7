import { BLOCKED } from '../../kernel/blocking';
import type { Client } from '../../kernel/client';
import type { Call } from '../../kernel/dispatch';
import type { Attachment, Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import { encodedLength } from '../../protocol/length';
import type { Reply } from '../../protocol/reply';

export interface Counts {
  requests: number;
  bytesIn: number;
  /** Of the replies to its commands, and not of what is pushed to it. */
  bytesOut: number;
  /** Those that have run, also in its transactions and scripts. */
  commands: number;
}

/** What each client has sent and been sent, for CLIENT LIST. */
export class Traffic implements Attachment {
  /** Told the sizes of each command that has run, and of its reply. */
  onExchange?: (call: Call, request: number, reply: number) => void;
  private readonly counts = new WeakMap<Client, Counts>();
  private readonly hooks: Switch[];

  constructor(server: Server) {
    this.hooks = [
      server.around('receive', (call) => this.countBytes(call)),
      server.around('measure', (call) => this.countCommand(call)),
    ];
    for (const hook of this.hooks) hook.set(true);
  }

  of(client: Client): Counts {
    let counts = this.counts.get(client);
    if (!counts) this.counts.set(client, (counts = { requests: 0, bytesIn: 0, bytesOut: 0, commands: 0 }));
    return counts;
  }

  detach(): void {
    for (const hook of this.hooks) hook.set(false);
  }

  private countBytes(call: Call): Reply {
    const counts = this.of(call.client);
    const request = encodedLength(call.args, 2);
    if (call.source === 'sent' && !call.isRetry) {
      counts.requests++;
      counts.bytesIn += request;
    }
    const { commands } = counts;
    const reply = call.proceed();
    if (reply === BLOCKED) return reply;
    const size = encodedLength(reply, call.client.protocol);
    counts.bytesOut += size;
    if (counts.commands > commands) this.onExchange?.(call, request, size);
    return reply;
  }

  private countCommand(call: Call): Reply {
    const reply = call.proceed();
    if (reply !== BLOCKED) this.of(call.client.origin).commands++;
    return reply;
  }
}

export const traffic: Module = { name: 'traffic', attach: (server) => new Traffic(server) };
