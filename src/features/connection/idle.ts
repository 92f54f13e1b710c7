import type { Client } from '../../kernel/client';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import type { Timer } from '../../kernel/time/clock';

const canIdle = (client: Client): boolean => !client.blocked && client.holds === 0 && client.listensTo.size === 0;

/** Closes the connections that have been idle for longer than the `timeout` setting. */
export class IdleTimeout {
  private timer?: Timer;

  private readonly listener: Switch;

  constructor(private readonly server: Server) {
    this.listener = server.turnEnds.add(() => this.schedule());
  }

  update(): void {
    this.timer?.cancel();
    this.timer = undefined;
    this.listener.set(this.server.config.timeout > 0);
  }

  /** Makes sure that a timer runs if any client could time out. */
  private schedule(): void {
    if (this.timer) return;
    let at = Infinity;
    for (const client of this.server.clients.values()) at = Math.min(at, this.deadlineOf(client));
    if (at !== Infinity) this.timer = this.server.schedule(at, () => this.closeIdle(at), this.server.clock.stamp());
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
