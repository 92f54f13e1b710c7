import { BLOCKED } from '../../kernel/blocking';
import type { Client } from '../../kernel/client';
import type { Call } from '../../kernel/dispatch';
import type { Attachment, InfoFields, Module } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import type { Deadline } from '../../kernel/time/ticks';
import type { Reply } from '../../protocol/reply';

/** CLIENT PAUSE. While one is in force, no key is swept or evicted. */
export class Pause implements Attachment {
  private holdsReads = false;
  /** The clients that wait, each with what lets it go on. */
  private readonly waiting = new Map<Client, () => void>();
  private timer?: Deadline;
  private readonly hook: Switch;

  constructor(private readonly server: Server) {
    this.hook = server.around('pause', (call) => this.hold(call));
  }

  /** Of several pauses, the latest end and the strictest mode hold. */
  extend(until: number, holdsReads: boolean): void {
    const { server } = this;
    this.holdsReads ||= holdsReads;
    if (this.timer && this.timer.at >= until) return;
    this.timer?.cancel();
    this.timer = server.ticks.schedule(until, until - server.now, () => this.end());
    this.hook.set((server.holdsWrites = true));
  }

  end(): void {
    this.timer?.cancel();
    this.timer = undefined;
    this.hook.set((this.server.holdsWrites = this.holdsReads = false));
    for (const release of this.waiting.values()) release();
    this.waiting.clear();
  }

  /** What is held back, and for how many more milliseconds. */
  get status(): [actions: 'none' | 'write' | 'all', remaining: number] {
    const remaining = (this.timer?.at ?? 0) - this.server.now;
    return remaining > 0 ? [this.holdsReads ? 'all' : 'write', remaining] : ['none', 0];
  }

  info(section: string): InfoFields | undefined {
    return section === 'clients'
      ? { blocked_clients: this.server.blocking.clients.size + this.waiting.size }
      : undefined;
  }

  release(client: Client): void {
    this.waiting.delete(client);
  }

  reset(): void {
    this.end();
  }

  private hold(call: Call): Reply {
    const { server } = this;
    if ((this.timer?.at ?? 0) <= server.now) {
      this.end();
      server.expiry.sweepIfDue();
    } else if (call.client.link && (this.holdsReads || call.mayChangeData)) {
      this.waiting.set(call.client, call.postpone());
      return BLOCKED;
    }
    return call.proceed();
  }
}

export const pause: Module = { name: 'pause', attach: (server) => new Pause(server) };
