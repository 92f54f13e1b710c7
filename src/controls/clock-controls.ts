import type { Deployment } from '../network/deployment';
import { checkMilliseconds } from '../data/usage';

/** The clock behind TTLs, TIME, stream ids, idle times, blocking timeouts and delays. */
export interface ClockControls {
  /** The server's time, in Unix milliseconds. */
  now(): number;
  /** Moves the time forward, firing expiry, its events and blocking timeouts on the way. */
  advance(milliseconds: number): void;
  /** Stops the time, where it is or at a given one, until `unfreeze` or `reset`. */
  freeze(at?: number | Date): void;
  /** Lets the time run on from where it stands. */
  unfreeze(): void;
}

export function clockControls(deployment: Deployment): ClockControls {
  const { clock } = deployment;
  return {
    now: () => clock.now(),
    advance(milliseconds) {
      clock.advance(checkMilliseconds('the time to advance', milliseconds));
      deployment.tick();
    },
    freeze(at) {
      deployment.tick();
      clock.freeze(
        at === undefined
          ? undefined
          : checkMilliseconds('the time to freeze at', typeof at === 'object' ? Number(at) : at),
      );
      deployment.tick();
    },
    unfreeze: () => clock.unfreeze(),
  };
}
