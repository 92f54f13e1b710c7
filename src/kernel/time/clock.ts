import { IdIndex } from '../../data/id-index';
import { realms } from '../../data/realms';
import {
  applicationNow,
  dateIsReal,
  dateIsSpied,
  MAX_HOST_DELAY,
  realNow,
  realTimers,
  unspiedNow,
  untouchedNow,
  type HostTimers,
} from './host-time';
import { Microseconds, type PreciseTime } from './microseconds';

/** A callback at a time of the server's clock. It never keeps the process alive. */
export class Timer {
  private handle?: ReturnType<typeof setTimeout> = undefined;
  private host: HostTimers = realTimers;
  private clear = realTimers.clearTimeout;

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
    return this.handle !== undefined && this.clear !== this.host.clearTimeout;
  }

  cancel(): void {
    this.disarm();
    this.pending.delete(this);
  }

  fire(): void {
    this.cancel();
    this.callback();
  }

  arm(delay: number, host: HostTimers): void {
    this.disarm();
    const rest = delay - MAX_HOST_DELAY;
    const { setTimeout, clearTimeout } = (this.host = host);
    this.clear = clearTimeout;
    this.handle = setTimeout(
      () => (rest > 0 ? this.arm(rest, host) : this.fire()),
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
  private frozenAt?: number = undefined;
  private readonly timers = new IdIndex<Timer>();
  private scheduled = 0;
  private isFollowing = true;
  private readings: { time?: Microseconds; monitor?: Microseconds } = {};

  /** Whether a call of `now` would reach a spy of the application's. */
  get isSpied(): boolean {
    return this.isFollowing && this.frozenAt === undefined && dateIsSpied();
  }

  /** Whether it moves with the system's time: neither frozen nor faked. */
  get isRunning(): boolean {
    return this.frozenAt === undefined && (!this.isFollowing || dateIsReal());
  }

  now(): number {
    return this.frozenAt ?? this.hostNow() + this.offset;
  }

  /** The same as `now`, in fewer steps, for as long as the application has left `Date` alone. */
  plainNow(): number | undefined {
    const time = untouchedNow();
    return time === undefined ? undefined : (this.frozenAt ?? time + this.offset);
  }

  /** The same as `now`, except that it looks past a spy on `Date.now`. */
  stamp(): number {
    return this.frozenAt ?? (this.isFollowing ? unspiedNow() : realNow()) + this.offset;
  }

  /** A time of this clock with microseconds, later than the last that this reader was given. */
  refine(ms: number, reader: 'time' | 'monitor'): PreciseTime {
    return (this.readings[reader] ??= new Microseconds()).read(ms, this.isRunning);
  }

  /** `now` is for a caller that has read the time already. */
  schedule(at: number, callback: () => void, now = this.now()): Timer {
    const timer = new Timer(this.timers, at, this.scheduled++, callback);
    this.arm(timer, now);
    return timer;
  }

  /** Whether to go by the application's `Date` and timers, or by the system's. */
  follow(isFollowing: boolean): void {
    if (isFollowing !== this.isFollowing) this.jump(() => (this.isFollowing = isFollowing));
  }

  freeze(at?: number): void {
    if (at !== undefined) this.readings = {};
    this.frozenAt = at ?? this.now();
    this.advance(0);
  }

  unfreeze(): void {
    if (this.frozenAt === undefined) return;
    this.offset = this.frozenAt - this.hostNow();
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

  /** Fires the timers that are due, for when the event loop cannot. Returns whether there were any. */
  fireDue(): boolean {
    const isDue = this.timers.first !== undefined && this.timers.first.at <= this.stamp();
    if (isDue) this.advance(0);
    return isDue;
  }

  /** Goes back to the host's time. */
  reset(): void {
    if (this.offset !== 0 || !this.isRunning) this.readings = {};
    this.jump(() => {
      this.offset = 0;
      this.frozenAt = undefined;
    });
  }

  private hostNow(): number {
    return this.isFollowing ? applicationNow() : realNow();
  }

  /** Timers keep the time that they had left. */
  private jump(change: () => void): void {
    const before = this.timers.first && this.now();
    change();
    if (before === undefined) return;
    const shift = this.now() - before;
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

  private arm(timer: Timer, now: number): void {
    if (this.frozenAt === undefined) timer.arm(timer.at - now, this.isFollowing ? realms.application : realTimers);
    else timer.disarm();
  }

  private armAll(): void {
    let now: number | undefined;
    for (const timer of this.timers) this.arm(timer, (now ??= this.now()));
  }
}
