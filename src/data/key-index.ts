import type { Bytes } from '../protocol/reply';

const NativeMap = Map;

/** Up to this size removals are immediate, so a key that comes back is the last in the order. */
const SMALL_SIZE = 1024;
const LIVE_PER_REMOVED = 16;

/**
 * A Map for keys that come and go. V8 leaves a deleted entry in its bucket until the table is rebuilt, so taking and
 * releasing one lock among a million keys would cost O(N) each time. Here a removed key keeps its entry for a while,
 * empty, and gets it back if it returns.
 */
export class KeyIndex<V> {
  private removed?: Bytes[] = undefined;

  constructor(private readonly entries = new NativeMap<Bytes, V | undefined>()) {}

  get(key: Bytes): V | undefined {
    return this.entries.get(key);
  }

  set(key: Bytes, value: V): void {
    this.entries.set(key, value);
  }

  /** The key must be present. */
  delete(key: Bytes): void {
    const { entries } = this;
    if (entries.size <= SMALL_SIZE) {
      entries.delete(key);
      return;
    }
    entries.set(key, undefined);
    const removed = (this.removed ??= []);
    if (removed.push(key) * LIVE_PER_REMOVED < entries.size) return;
    for (const old of removed) if (entries.get(old) === undefined) entries.delete(old);
    this.removed = undefined;
  }

  moveToEnd(key: Bytes): void {
    const value = this.entries.get(key);
    this.entries.delete(key);
    this.entries.set(key, value);
  }

  forEach(visit: (value: V, key: Bytes) => void): void {
    this.entries.forEach((value, key) => value !== undefined && visit(value, key));
  }

  keys(): IterableIterator<Bytes> {
    return this.removed ? this.liveKeys() : this.entries.keys();
  }

  clone(): KeyIndex<V> {
    const copy = new KeyIndex(new NativeMap(this.entries));
    copy.removed = this.removed?.slice();
    return copy;
  }

  private *liveKeys(): IterableIterator<Bytes> {
    for (const [key, value] of this.entries) if (value !== undefined) yield key;
  }
}
