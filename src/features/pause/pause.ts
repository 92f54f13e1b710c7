import type { Bytes } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import type { ServerState } from '../../kernel/server-state';
import type { Deadline } from '../../kernel/time/ticks';

/** A CLIENT PAUSE that is in force. Meanwhile no key is swept or evicted. */
export class Pause {
  holdsReads = false;
  /** The clients that wait, each with what lets it go on. */
  readonly waiting = new Map<Client, () => void>();
  private timer?: Deadline;

  constructor(private readonly server: ServerState) {}

  /** Of several pauses, the latest end and the strictest mode hold. */
  extend(until: number, holdsReads: boolean): void {
    this.holdsReads ||= holdsReads;
    if (this.timer && this.timer.at >= until) return;
    this.timer?.cancel();
    this.timer = this.server.ticks.schedule(until, until - this.server.now, () => this.end());
  }

  get isOver(): boolean {
    return (this.timer?.at ?? 0) <= this.server.now;
  }

  postpone(client: Client, args: Bytes[]): void {
    client.postponed = args;
    this.waiting.set(client, client.hold());
  }

  end(): void {
    this.timer?.cancel();
    this.server.pause = undefined;
    for (const release of this.waiting.values()) release();
    this.waiting.clear();
  }
}
