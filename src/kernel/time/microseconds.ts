const { hrtime } = process;

export type PreciseTime = readonly [seconds: number, microseconds: number];

/** Adds microseconds to a clock that has none, so that each reading is later than the one before. */
export class Microseconds {
  private lastMs = Infinity;
  private lastExtra = 0;
  /** When by `hrtime` the last millisecond began, as far as is known. It errs late, so no reading runs ahead. */
  private began = 0;

  /** On a clock that is not running, the first reading of each millisecond is exact. */
  read(ms: number, isRunning: boolean): PreciseTime {
    const passed = (ms - this.lastMs) * 1000;
    const least = passed < 0 ? 0 : this.lastExtra + 1 - passed;
    const extra = Math.max(isRunning ? this.measure(passed) : 0, least);
    this.lastMs = ms;
    this.lastExtra = extra;
    const seconds = Math.floor(ms / 1000);
    const microseconds = (ms - seconds * 1000) * 1000 + extra;
    return [seconds + Math.floor(microseconds / 1e6), microseconds % 1e6];
  }

  private measure(passed: number): number {
    const ticks = Number(hrtime.bigint() / 1000n);
    this.began += passed;
    if (!(ticks >= this.began && ticks < this.began + 1000)) this.began = ticks;
    return ticks - this.began;
  }
}
