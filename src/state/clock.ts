import { IdIndex } from '../data/stream/id-index';

const MAX_HOST_DELAY = 2 ** 31 - 1;

/** A callback at a time of the server's clock. It never keeps the process alive. */
export class Timer {
  private handle?: ReturnType<typeof setTimeout>;
  private clear = clearTimeout;

  constructor(
    private readonly pending: IdIndex<Timer>,
    public at: number,
    readonly seq: number,
    private readonly callback: () => void,
  ) {
    pending.add(this);
  }

  /** Timers are ordered as stream entries are: by time, and then by arrival. */
  get ms(): number {
    return this.at;
  }

  /** Whether the test runner has swapped the timer functions since this was armed, so that it may never fire. */
  get isOrphaned(): boolean {
    return this.handle !== undefined && this.clear !== clearTimeout;
  }

  cancel(): void {
    this.disarm();
    this.pending.delete(this);
  }

  fire(): void {
    this.cancel();
    this.callback();
  }

  arm(delay: number): void {
    this.disarm();
    const rest = delay - MAX_HOST_DELAY;
    this.clear = clearTimeout;
    this.handle = setTimeout(
      () => (rest > 0 ? this.arm(rest) : this.fire()),
      rest > 0 ? MAX_HOST_DELAY : Math.max(delay, 0),
    );
    // Under jsdom a timer is a number.
    if (typeof this.handle === 'object') this.handle.unref?.();
  }

  disarm(): void {
    const { clear, handle } = this;
    if (handle !== undefined) clear(handle);
    this.handle = undefined;
  }
}

/** The server's one source of time. It reads `Date.now` and `setTimeout` on each use, so it follows fake timers. */
export class Clock {
  private offset = 0;
  private frozenAt?: number;
  private readonly timers = new IdIndex<Timer>();
  private scheduled = 0;

  now(): number {
    return this.frozenAt ?? Date.now() + this.offset;
  }

  schedule(at: number, callback: () => void): Timer {
    const timer = new Timer(this.timers, at, this.scheduled++, callback);
    this.arm(timer);
    return timer;
  }

  freeze(at = this.now()): void {
    this.frozenAt = at;
    this.advance(0);
  }

  unfreeze(): void {
    this.offset = this.now() - Date.now();
    this.frozenAt = undefined;
    this.armAll();
  }

  /** Moves forward, stopping at each timer on the way so that it fires at its own time. */
  advance(milliseconds: number): void {
    const end = this.now() + milliseconds;
    for (let timer = this.timers.first; timer && timer.at <= end; timer = this.timers.first) {
      this.moveTo(timer.at);
      timer.fire();
    }
    this.moveTo(end);
    this.armAll();
  }

  /** Goes back to the host's time. Timers keep the time that they had left. */
  reset(): void {
    const shift = Date.now() - this.now();
    this.offset = 0;
    this.frozenAt = undefined;
    const timers = [...this.timers];
    for (const timer of timers) this.timers.delete(timer);
    for (const timer of timers) {
      timer.at += shift;
      this.timers.add(timer);
    }
    this.armAll();
  }

  private moveTo(time: number): void {
    const step = Math.max(time - this.now(), 0);
    if (this.frozenAt === undefined) this.offset += step;
    else this.frozenAt += step;
  }

  private arm(timer: Timer): void {
    if (this.frozenAt === undefined) timer.arm(timer.at - this.now());
    else timer.disarm();
  }

  private armAll(): void {
    for (const timer of this.timers) this.arm(timer);
  }
}
