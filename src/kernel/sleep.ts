import type { Client } from './client';
import type { Server } from './server';
import type { Timer } from './time/clock';
import { afterRealDelay } from './time/real-delay';

/** A DEBUG SLEEP or a hang. The server reads no command and sends no reply, while the process runs on. */
export class Sleep {
  private milliseconds = 0;
  /** What lets each waiting client go on, in order of arrival. */
  private readonly releases: (() => void)[] = [];
  private isEndless = false;
  private timer?: Timer;
  private cancelRealTimer?: () => void;

  constructor(private readonly server: Server) {}

  /** It ends by the server's clock or the real one, so that it needs no help under fake timers. */
  extend(milliseconds: number): void {
    if (this.isEndless) return;
    const { server } = this;
    this.cancelTimers();
    this.milliseconds += milliseconds;
    server.sleptMilliseconds += milliseconds;
    this.timer = server.clock.schedule(server.now + Math.ceil(this.milliseconds), () => this.end(), server.now);
    this.cancelRealTimer = afterRealDelay(this.milliseconds, () => this.end());
  }

  /** Only `end` ends it now. */
  makeEndless(): void {
    this.cancelTimers();
    this.isEndless = true;
  }

  postpone(client: Client): void {
    this.releases.push(client.hold());
  }

  end(): void {
    this.cancelTimers();
    this.server.sleep = undefined;
    // In one turn, the clients that the sleeper has unblocked are served, and then the sleeper goes on.
    this.server.turn(() => this.releases.shift()?.());
    for (const release of this.releases) release();
  }

  private cancelTimers(): void {
    this.timer?.cancel();
    this.cancelRealTimer?.();
  }
}
