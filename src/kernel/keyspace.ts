import { Deadlines } from '../data/deadlines';
import { Dict } from '../data/dict';
import type { Value } from '../data/value';
import type { Bytes } from '../protocol/reply';

/** The latest keys are likely to be used again, so their values are not packed. Nor are those of a smaller database. */
export const UNPACKED_KEYS = 4096;

/** The contents of one database, with no rules attached: what SWAPDB swaps and FLUSHDB drops. */
export class Keyspace {
  /** When each key was last used, in Unix seconds, by its slot in `values`. */
  usedAt = new Uint32Array(0);
  readonly values = Dict.indexed<Value>();
  readonly expiries = new Deadlines();
  /** For each value whose elements expire, when the first one does. */
  readonly fieldExpiries = new Deadlines();
  private packingSlot = 0;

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

  /** For each key that was added, packs one that is no longer new, and one more in turn, which may have been unpacked. */
  packSome(added: number): void {
    const { values } = this;
    const older = values.size - UNPACKED_KEYS;
    for (let i = Math.min(added, older); i > 0; i--) {
      this.packingSlot = (this.packingSlot + 1) % older;
      for (const value of [values.valueAt(older - i), values.valueAt(this.packingSlot)]) {
        if (typeof value !== 'string') value.pack?.();
      }
    }
  }

  /** When the first key or field expires; Infinity if none will. */
  get nextExpiry(): number {
    return Math.min(Number(this.expiries.earliest), Number(this.fieldExpiries.earliest));
  }
}
