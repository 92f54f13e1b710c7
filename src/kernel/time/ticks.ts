import type { Server } from '../server';
import { realNow } from './host-time';
import { afterRealDelay } from './real-delay';

/** A host's timer may fire this much before the system's time says that it is due. */
const TIMER_SLACK_MS = 2;

export interface Deadline {
  readonly at: number;
  cancel(): void;
}

/**
 * Redis notices a deadline only when something wakes it: a client, or the tick that comes `hz` times a second. Each
 * wait here begins just after a tick, as when one follows another. A test that moves the clock gets the exact time.
 */
export class Ticks {
  private readonly overdue = new Set<() => void>();

  constructor(private readonly server: Server) {}

  /** `duration` is the length of the whole wait, which ends `at` a time of the server's clock. */
  schedule(at: number, duration: number, action: () => void): Deadline {
    const { server, overdue } = this;
    const { clock } = server;
    const period = 1000 / server.config.hz;
    const realDeadline = realNow() + at - clock.stamp();
    let cancelTick: (() => void) | undefined;
    const cancel = (): void => {
      timer.cancel();
      cancelTick?.();
      overdue.delete(run);
    };
    const run = (): void => {
      cancel();
      action();
    };
    const onDeadline = (): void => {
      const lateness = realNow() - realDeadline;
      if (!clock.isRunning || lateness < -TIMER_SLACK_MS) return server.turn(run);
      overdue.add(run);
      const rest = Math.ceil(duration / period) * period - duration - lateness;
      cancelTick = afterRealDelay(rest + 1, () => server.turn(run));
    };
    const timer = clock.schedule(at, onDeadline, clock.isSpied ? server.now : undefined);
    return { at, cancel };
  }

  /** The server is awake anyway, so what is overdue need not wait for its tick. */
  runOverdue(): void {
    if (this.overdue.size > 0) for (const run of this.overdue) run();
  }
}
