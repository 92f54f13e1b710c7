const MIN_CAPACITY = 4;

/** A ring buffer. The denque package would do, but that it cannot overwrite an item in O(1). */
export class Deque<T> {
  length = 0;
  private head = 0;
  /** Its length is a power of two. */
  private ring = new Array<T | undefined>(MIN_CAPACITY);

  /** The index must be in range, here and in `set`. */
  at(index: number): T {
    return this.ring[this.placeOf(index)] as T;
  }

  set(index: number, item: T): void {
    this.ring[this.placeOf(index)] = item;
  }

  /** Moves the items on the shorter side, so it is O(1) at either end. */
  insert(index: number, item: T): void {
    if (this.length === this.ring.length) this.resize(2 * this.length);
    if (2 * index < this.length) {
      this.head = this.placeOf(-1);
      for (let i = 0; i < index; i++) this.set(i, this.at(i + 1));
    } else {
      for (let i = this.length; i > index; i--) this.set(i, this.at(i - 1));
    }
    this.length++;
    this.set(index, item);
  }

  push(item: T): void {
    this.insert(this.length, item);
  }

  pop(): T | undefined {
    return this.length === 0 ? undefined : this.vacate(this.placeOf(this.length - 1));
  }

  shift(): T | undefined {
    if (this.length === 0) return undefined;
    const { head } = this;
    this.head = this.placeOf(1);
    return this.vacate(head);
  }

  slice(start = 0, end = this.length): T[] {
    const items: T[] = [];
    for (let i = start; i < end; i++) items.push(this.at(i));
    return items;
  }

  clone(): Deque<T> {
    return Object.assign(new Deque<T>(), this, { ring: this.ring.slice() });
  }

  private placeOf(index: number): number {
    return (this.head + index) & (this.ring.length - 1);
  }

  private vacate(place: number): T {
    const { ring } = this;
    const item = ring[place] as T;
    ring[place] = undefined;
    if (8 * --this.length < ring.length && ring.length > MIN_CAPACITY) this.resize(ring.length / 2);
    return item;
  }

  private resize(capacity: number): void {
    const ring = new Array<T | undefined>(capacity);
    for (let i = 0; i < this.length; i++) ring[i] = this.at(i);
    this.ring = ring;
    this.head = 0;
  }
}
