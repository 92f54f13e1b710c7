import { Deque } from '../../data/deque';
import { EMPTY_LISTPACK_BYTES, packedSize } from '../../data/listpack-size';
import { MAX_PACKED_SIZE, pack, unpack, type Packed } from '../../data/packed';
import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';

export type End = 'left' | 'right';

export interface ListLimits {
  /** A number of elements, or from -1 to -5 a size of 4 to 64 KB. */
  readonly 'list-max-listpack-size': number;
}

const COUNTED_LISTPACK_BYTES = 8192;

function exceeds(limits: ListLimits, bytes: number, count: number): boolean {
  const limit = limits['list-max-listpack-size'];
  if (limit < 0) return bytes > 2048 << Math.min(-limit, 5);
  return bytes > COUNTED_LISTPACK_BYTES || count > Math.max(limit, 1);
}

export class List implements StoredValue {
  readonly type = 'list';
  encoding: 'listpack' | 'quicklist' = 'listpack';
  private contents: Deque<Bytes> | Packed = new Deque();
  private packedBytes = EMPTY_LISTPACK_BYTES;

  static from(elements: Iterable<Bytes>, limits: ListLimits): List {
    const list = new List();
    for (const element of elements) list.push('right', element, limits);
    return list;
  }

  get size(): number {
    return this.items.length;
  }

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  /** Counts from the end where negative. */
  at(index: number): Bytes | undefined {
    const { size } = this;
    return index >= -size && index < size ? this.items.at(index < 0 ? index + size : index) : undefined;
  }

  slice(start = 0, end = this.size): Bytes[] {
    return this.items.slice(start, end);
  }

  push(end: End, element: Bytes, limits: ListLimits): void {
    this.admit(element, limits);
    this.put(end, element);
  }

  /** Redis weighs one command's elements together, and by their lengths alone. */
  pushAll(end: End, elements: Bytes[], limits: ListLimits): void {
    let bytes = this.packedBytes;
    for (const element of elements) {
      bytes += element.length;
      this.packedBytes += packedSize(element);
      this.put(end, element);
    }
    if (exceeds(limits, bytes, this.size)) this.encoding = 'quicklist';
  }

  /** The list must not be empty. */
  pop(end: End, limits: ListLimits): Bytes {
    return this.release(this.take(end), limits);
  }

  /** The list must not be empty. It may be its own target, so it is weighed again only once the element has arrived. */
  move(from: End, target: List, to: End, limits: ListLimits): Bytes {
    const element = this.take(from);
    this.packedBytes -= packedSize(element);
    target.push(to, element, limits);
    this.shrink(limits);
    return element;
  }

  /** Takes the encoding that one more element would need, as Redis does even for an edit that then finds no place. */
  makeRoomFor(element: Bytes, limits: ListLimits): void {
    if (exceeds(limits, this.packedBytes + element.length, this.size + 1)) this.encoding = 'quicklist';
  }

  insert(index: number, element: Bytes, limits: ListLimits): void {
    this.admit(element, limits);
    this.items.insert(index, element);
  }

  replace(index: number, element: Bytes, limits: ListLimits): void {
    const old = this.items.at(index);
    this.admit(element, limits);
    this.items.set(index, element);
    this.release(old, limits);
  }

  /** Removes up to `count` equal elements, starting from one end, and returns how many. */
  remove(element: Bytes, count: number, from: End, limits: ListLimits): number {
    const kept: Bytes[] = [];
    let removed = 0;
    while (removed < count && !this.isEmpty) {
      const next = this.take(from);
      if (next === element) removed++;
      else kept.push(next);
    }
    for (let i = kept.length - 1; i >= 0; i--) this.put(from, kept[i]);
    for (let i = 0; i < removed; i++) this.release(element, limits);
    return removed;
  }

  clone(): List {
    const copy = new List();
    copy.contents = typeof this.contents === 'string' ? this.contents : this.contents.clone();
    copy.encoding = this.encoding;
    copy.packedBytes = this.packedBytes;
    return copy;
  }

  pack(): void {
    const { contents } = this;
    if (typeof contents === 'string' || contents.length > MAX_PACKED_SIZE) return;
    this.contents = pack(contents.slice()) ?? contents;
  }

  memoryUsage(): number {
    return this.packedBytes;
  }

  private get items(): Deque<Bytes> {
    if (typeof this.contents !== 'string') return this.contents;
    const items = new Deque<Bytes>();
    for (const element of unpack(this.contents)) items.push(element);
    return (this.contents = items);
  }

  private take(end: End): Bytes {
    return (end === 'left' ? this.items.shift() : this.items.pop()) as Bytes;
  }

  private put(end: End, element: Bytes): void {
    const { items } = this;
    items.insert(end === 'left' ? 0 : items.length, element);
  }

  private admit(element: Bytes, limits: ListLimits): void {
    this.makeRoomFor(element, limits);
    this.packedBytes += packedSize(element);
  }

  private release(element: Bytes, limits: ListLimits): Bytes {
    this.packedBytes -= packedSize(element);
    this.shrink(limits);
    return element;
  }

  /** A list turns back into a listpack only at half the limit, so that it does not flap. */
  private shrink(limits: ListLimits): void {
    if (!exceeds(limits, 2 * this.packedBytes, 2 * this.size)) this.encoding = 'listpack';
  }
}
