import { Deque } from '../../data/deque';
import type { Attachment } from '../../kernel/module';
import type { Bytes } from '../../protocol/reply';

export interface SlowCommand {
  readonly id: number;
  readonly second: number;
  readonly microseconds: number;
  readonly args: Bytes[];
  readonly address: Bytes;
  readonly clientName: Bytes;
}

export interface LatencyEvent {
  /** At most one for each second, the oldest first. */
  readonly samples: [second: number, milliseconds: number][];
  worst: number;
}

/** What SLOWLOG and LATENCY report. */
export class Timings implements Attachment {
  /** Whether commands are timed, which starts when a threshold is set. */
  isOn = false;
  /** The oldest first. */
  slowCommands = new Deque<SlowCommand>();
  nextSlowId = 0;
  readonly latencyEvents = new Map<Bytes, LatencyEvent>();

  reset(): void {
    this.slowCommands = new Deque();
    this.nextSlowId = 0;
    this.latencyEvents.clear();
  }
}
