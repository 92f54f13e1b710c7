import type { Bytes } from '../protocol/reply';
import { Dict } from './dict';
import type { Int64 } from './integer';

/** When each of some keys falls due, in Unix milliseconds, with the earliest at hand: an indexed binary heap. */
export class Deadlines {
  /** Each key's place in the heap. */
  private places = Dict.indexed<number>();
  /** By place: the time, and the key's slot in `places`. An object for each deadline would double their memory. */
  private times: Int64[] = [];
  private slots: number[] = [];

  get size(): number {
    return this.times.length;
  }

  /** Infinity when there is none. */
  get earliest(): Int64 {
    return this.times.length === 0 ? Infinity : this.times[0];
  }

  get earliestKey(): Bytes {
    return this.places.keyAt(this.slots[0]);
  }

  /** All that share the earliest time. There must be one. */
  earliestKeys(): Bytes[] {
    const { times } = this;
    const tied = [0];
    for (const place of tied) {
      for (let child = 2 * place + 1; child <= 2 * place + 2; child++) if (times[child] === times[0]) tied.push(child);
    }
    return tied.map((place) => this.places.keyAt(this.slots[place]));
  }

  get(key: Bytes): Int64 | undefined {
    const place = this.places.get(key);
    return place === undefined ? undefined : this.times[place];
  }

  set(key: Bytes, at: Int64): void {
    const place = this.places.get(key);
    if (place !== undefined) return this.settle(place, this.slots[place], at);
    const { size } = this;
    this.places.set(key, size);
    this.times.push(at);
    this.slots.push(size);
    this.settle(size, size, at);
  }

  delete(key: Bytes): boolean {
    const { places, slots } = this;
    const slot = places.slotOf(key);
    if (slot < 0) return false;
    const place = places.valueAt(slot);
    places.deleteAt(slot);
    if (slot < places.size) slots[places.valueAt(slot)] = slot;
    const lastTime = this.times.pop() as Int64;
    const lastSlot = slots.pop() as number;
    if (place < slots.length) this.settle(place, lastSlot, lastTime);
    return true;
  }

  forEach(visit: (at: Int64, key: Bytes) => void): void {
    this.times.forEach((at, place) => visit(at, this.places.keyAt(this.slots[place])));
  }

  clone(): Deadlines {
    const copy = new Deadlines();
    copy.places = this.places.clone();
    copy.times = this.times.slice();
    copy.slots = this.slots.slice();
    return copy;
  }

  /** Moves a vacant place up or down to where a deadline belongs, and puts it there. */
  private settle(place: number, slot: number, at: Int64): void {
    const { times, slots } = this;
    while (place > 0 && times[(place - 1) >> 1] > at) {
      const parent = (place - 1) >> 1;
      this.put(place, slots[parent], times[parent]);
      place = parent;
    }
    for (let child = 2 * place + 1; child < times.length; child = 2 * place + 1) {
      if (child + 1 < times.length && times[child + 1] < times[child]) child++;
      if (times[child] >= at) break;
      this.put(place, slots[child], times[child]);
      place = child;
    }
    this.put(place, slot, at);
  }

  private put(place: number, slot: number, at: Int64): void {
    this.times[place] = at;
    this.slots[place] = slot;
    this.places.setAt(slot, place);
  }
}
