import type { Client } from '../../kernel/client';
import type { Timer } from '../../kernel/time/clock';
import type { ServerState } from '../../kernel/server-state';

const canIdle = (client: Client): boolean =>
  !client.blocked && client.holds === 0 && !client.isSubscribed && !client.isMonitor;

/** Closes the connections that have been idle for longer than the `timeout` setting. */
export class IdleTimeout {
  private timer?: Timer;

  constructor(private readonly server: ServerState) {}

  /** Makes sure that a timer runs if any client could time out. */
  schedule(): void {
    if (this.timer) return;
    let at = Infinity;
    for (const client of this.server.clients.values()) at = Math.min(at, this.deadlineOf(client));
    if (at !== Infinity) this.timer = this.server.schedule(at, () => this.closeIdle(at), this.server.clock.stamp());
  }

  cancel(): void {
    this.timer?.cancel();
    this.timer = undefined;
  }

  /** Redis counts in whole seconds, and waits until more than the timeout has passed. */
  private deadlineOf(client: Client): number {
    return canIdle(client) ? (Math.floor(client.activeAt / 1000) + this.server.config.timeout + 1) * 1000 : Infinity;
  }

  private closeIdle(at: number): void {
    this.timer = undefined;
    for (const client of this.server.clients.values()) if (this.deadlineOf(client) <= at) client.close();
  }
}
