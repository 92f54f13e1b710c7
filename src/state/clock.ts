const MAX_HOST_DELAY = 2 ** 31 - 1;

/** A callback at a time of the server's clock. It never keeps the process alive. */
export class Timer {
  private handle?: ReturnType<typeof setTimeout>;
  private clear = clearTimeout;

  constructor(
    private readonly pending: Set<Timer>,
    public at: number,
    private readonly callback: () => void,
  ) {
    pending.add(this);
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
  private readonly timers = new Set<Timer>();

  now(): number {
    return this.frozenAt ?? Date.now() + this.offset;
  }

  schedule(at: number, callback: () => void): Timer {
    const timer = new Timer(this.timers, at, callback);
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
    for (let timer = this.earliest(); timer && timer.at <= end; timer = this.earliest()) {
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
    for (const timer of this.timers) timer.at += shift;
    this.armAll();
  }

  private moveTo(time: number): void {
    const step = Math.max(time - this.now(), 0);
    if (this.frozenAt === undefined) this.offset += step;
    else this.frozenAt += step;
  }

  private earliest(): Timer | undefined {
    let earliest: Timer | undefined;
    for (const timer of this.timers) if (!earliest || timer.at < earliest.at) earliest = timer;
    return earliest;
  }

  private arm(timer: Timer): void {
    if (this.frozenAt === undefined) timer.arm(timer.at - this.now());
    else timer.disarm();
  }

  private armAll(): void {
    for (const timer of this.timers) this.arm(timer);
  }
}
