import { Deadlines } from '../data/deadlines';
import { Dict } from '../data/dict';
import type { Value } from '../data/value';
import type { Bytes } from '../protocol/reply';

/** The contents of one database, with no rules attached: what SWAPDB swaps and FLUSHDB drops. */
export class Keyspace {
  /** When each key was last used, in Unix seconds, by its slot in `values`. */
  usedAt = new Uint32Array(0);
  readonly values = Dict.indexed<Value>();
  readonly expiries = new Deadlines();
  /** For each value whose elements expire, when the first one does. */
  readonly fieldExpiries = new Deadlines();

  /** Returns whether the key is new. Its expiry is left as it is. */
  set(key: Bytes, value: Value, now: number): boolean {
    const isNew = this.values.set(key, value);
    const slot = isNew ? this.values.size - 1 : this.values.slotOf(key);
    if (slot === this.usedAt.length) {
      const grown = new Uint32Array(2 * slot + 16);
      grown.set(this.usedAt);
      this.usedAt = grown;
    }
    this.usedAt[slot] = now / 1000;
    this.noteFieldExpiry(key, value);
    return isNew;
  }

  delete(key: Bytes): boolean {
    const slot = this.values.slotOf(key);
    if (slot < 0) return false;
    this.usedAt[slot] = this.usedAt[this.values.size - 1];
    this.values.deleteAt(slot);
    this.expiries.delete(key);
    this.fieldExpiries.delete(key);
    return true;
  }

  noteFieldExpiry(key: Bytes, value: Value): void {
    const at = typeof value === 'string' ? undefined : value.expiries?.earliest;
    if (at === undefined || at === Infinity) this.fieldExpiries.delete(key);
    else this.fieldExpiries.set(key, at);
  }

  /** When the first key or field expires; Infinity if none will. */
  get nextExpiry(): number {
    return Math.min(Number(this.expiries.earliest), Number(this.fieldExpiries.earliest));
  }
}
