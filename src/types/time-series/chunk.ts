import { Encoder } from './gorilla';
import type { Time } from './time';

export const SAMPLE_BYTES = 16;

/** A compressed chunk that is too small for a sample in its middle grows by this much. */
const GROWTH_BYTES = 32;

/**
 * A run of samples in order of time. It is never really compressed, but it fills up when Redis's would, because
 * retention drops whole chunks and TS.INFO counts them.
 */
export class Chunk {
  times: Time[] = [];
  values: number[] = [];
  private meter?: Encoder;

  constructor(
    /** In bytes. */
    public size: number,
    readonly isCompressed: boolean,
  ) {
    this.meter = isCompressed ? new Encoder() : undefined;
  }

  get lastTime(): Time {
    return this.times[this.times.length - 1];
  }

  /** False if there is no room. */
  append(time: Time, value: number): boolean {
    const { meter, size, times } = this;
    if (meter ? !meter.append(time, value, 8 * size) : SAMPLE_BYTES * (times.length + 1) > size) return false;
    times.push(time);
    this.values.push(value);
    return true;
  }

  /** The index of the first sample at or after a time. */
  indexOf(time: Time): number {
    const { times } = this;
    let low = 0;
    for (let high = times.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (times[middle] < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The index after the last sample at or before a time. */
  indexAfter(time: Time): number {
    const index = this.indexOf(time);
    return this.times[index] === time ? index + 1 : index;
  }

  /** Adds a sample anywhere, or replaces the one at its time. */
  set(time: Time, value: number): void {
    const index = this.indexOf(time);
    const replaced = this.times[index] === time ? 1 : 0;
    this.times.splice(index, replaced, time);
    this.values.splice(index, replaced, value);
    this.refit();
  }

  /** Gives how many went. */
  delete(from: Time, to: Time): number {
    const start = this.indexOf(from);
    const count = this.indexAfter(to) - start;
    if (count <= 0) return 0;
    this.times.splice(start, count);
    this.values.splice(start, count);
    this.refit();
    return count;
  }

  /** Moves the later half to a new chunk, and leaves neither with room to spare. */
  split(): Chunk {
    const other = new Chunk(this.size, this.isCompressed);
    const kept = Math.ceil(this.times.length / 2);
    other.times = this.times.splice(kept);
    other.values = this.values.splice(kept);
    for (const part of [this, other]) {
      part.refit();
      const used = part.meter
        ? 8 * (Math.floor((Math.ceil(part.meter.bitCount / 8) + 1) / 8) + 1)
        : SAMPLE_BYTES * part.times.length;
      part.size = Math.min(part.size, used);
    }
    return other;
  }

  clone(): Chunk {
    const copy = new Chunk(this.size, this.isCompressed);
    return Object.assign(copy, { times: [...this.times], values: [...this.values], meter: this.meter?.copy() });
  }

  /** Measures the samples anew, and grows until they fit. */
  refit(): void {
    const { times, values } = this;
    if (!this.isCompressed) {
      while (SAMPLE_BYTES * times.length > this.size) this.size += SAMPLE_BYTES;
      return;
    }
    const meter = (this.meter = new Encoder());
    for (let i = 0; i < times.length; i++) meter.append(times[i], values[i]);
    while (meter.bitCount > 8 * this.size) this.size += GROWTH_BYTES;
  }
}
