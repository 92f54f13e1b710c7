import type { Bytes } from '../protocol/reply';
import type { Int64 } from './integer';
import { KeyIndex } from './key-index';

interface Deadline {
  readonly key: Bytes;
  at: Int64;
  index: number;
}

/** When each of some keys falls due, in Unix milliseconds, with the earliest at hand: an indexed binary heap. */
export class Deadlines {
  private readonly byKey = new KeyIndex<Deadline>();
  private readonly heap: Deadline[] = [];

  get size(): number {
    return this.heap.length;
  }

  /** Infinity when there is none. */
  get earliest(): Int64 {
    return this.heap.length === 0 ? Infinity : this.heap[0].at;
  }

  get earliestKey(): Bytes {
    return this.heap[0].key;
  }

  get(key: Bytes): Int64 | undefined {
    return this.heap.length === 0 ? undefined : this.byKey.get(key)?.at;
  }

  set(key: Bytes, at: Int64): void {
    let deadline = this.byKey.get(key);
    if (deadline) {
      deadline.at = at;
    } else {
      deadline = { key, at, index: this.heap.length };
      this.byKey.set(key, deadline);
      this.heap.push(deadline);
    }
    this.settle(deadline);
  }

  delete(key: Bytes): boolean {
    const deadline = this.heap.length === 0 ? undefined : this.byKey.get(key);
    if (!deadline) return false;
    this.byKey.delete(key);
    const last = this.heap.pop() as Deadline;
    if (last !== deadline) {
      last.index = deadline.index;
      this.settle(last);
    }
    return true;
  }

  forEach(visit: (at: Int64, key: Bytes) => void): void {
    for (const { at, key } of this.heap) visit(at, key);
  }

  clone(): Deadlines {
    const copy = new Deadlines();
    this.forEach((at, key) => copy.set(key, at));
    return copy;
  }

  /** Moves a deadline from its index, up or down, to where it belongs. */
  private settle(deadline: Deadline): void {
    const { heap } = this;
    let { index } = deadline;
    for (;;) {
      let next = (index - 1) >> 1;
      if (index === 0 || heap[next].at <= deadline.at) {
        next = 2 * index + 1;
        if (next + 1 < heap.length && heap[next + 1].at < heap[next].at) next++;
        if (next >= heap.length || heap[next] === deadline || heap[next].at >= deadline.at) break;
      }
      heap[index] = heap[next];
      heap[index].index = index;
      heap[next] = deadline;
      index = next;
    }
    heap[index] = deadline;
    deadline.index = index;
  }
}
