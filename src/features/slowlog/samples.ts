import Denque from 'denque';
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
export class Timings {
  /** The newest first. */
  readonly slowCommands = new Denque<SlowCommand>();
  nextSlowId = 0;
  readonly latencyEvents = new Map<Bytes, LatencyEvent>();
}
