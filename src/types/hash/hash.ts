import { Deadlines } from '../../data/deadlines';
import { Dict } from '../../data/dict';
import type { Int64 } from '../../data/integer';
import { MAX_PACKED_SIZE, pack, unpack, type Packed } from '../../data/packed';
import type { TableOrder } from '../../data/table-order';
import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';

export interface HashLimits {
  readonly 'hash-max-listpack-entries': number;
  readonly 'hash-max-listpack-value': number;
}

export class Hash implements StoredValue {
  readonly type = 'hash';
  private contents: Dict<Bytes> | Packed = new Dict();
  expiries?: Deadlines = undefined;
  /** Whether Redis would still hold it as a listpack. Once a hash outgrows that, it never goes back. */
  isCompact = true;

  get fields(): Dict<Bytes> {
    return typeof this.contents === 'string' ? this.unpack(this.contents) : this.contents;
  }

  get size(): number {
    return this.fields.size;
  }

  get isEmpty(): boolean {
    return this.fields.size === 0;
  }

  get encoding(): string {
    return this.isCompact ? (this.expiries ? 'listpackex' : 'listpack') : 'hashtable';
  }

  /** Returns whether the field is new. Its expiry is left as it is. */
  set(field: Bytes, value: Bytes, limits: HashLimits): boolean {
    const isNew = this.fields.set(field, value);
    if (this.isCompact) {
      const longest = limits['hash-max-listpack-value'];
      this.isCompact =
        field.length <= longest && value.length <= longest && this.size <= limits['hash-max-listpack-entries'];
    }
    return isNew;
  }

  delete(field: Bytes): boolean {
    this.expiries?.delete(field);
    return this.fields.delete(field);
  }

  expiryOf(field: Bytes): Int64 | undefined {
    return this.expiries?.get(field);
  }

  /** Merely asking for an expiry changes the encoding, whether or not a field gets one. */
  allowExpiries(): Deadlines {
    return (this.expiries ??= new Deadlines());
  }

  setExpiry(field: Bytes, at: Int64): void {
    this.allowExpiries().set(field, at);
    // In a listpack a field goes ahead of those that expire with it; `forEach` relies on this order of arrival.
    if (this.isCompact) this.fields.moveToEnd(field);
  }

  persist(field: Bytes): boolean {
    if (!this.expiries?.delete(field)) return false;
    if (this.isCompact) this.fields.moveToEnd(field);
    return true;
  }

  /** Visits the fields in the order that Redis shows. */
  list(order: TableOrder, visit: (value: Bytes, field: Bytes) => void): void {
    if (this.isCompact) this.forEach(visit);
    else this.fields.forEachIn(order, visit);
  }

  /** Visits the fields as inserted, but in a listpack the soonest to expire first. */
  forEach(visit: (value: Bytes, field: Bytes) => void): void {
    const { expiries } = this;
    if (!this.isCompact || !expiries?.size) return this.fields.forEach(visit);
    const expiring: [at: number, field: Bytes, value: Bytes][] = [];
    this.fields.forEach((value, field) => {
      const at = expiries.get(field);
      if (at !== undefined) expiring.push([Number(at), field, value]);
    });
    for (const [, field, value] of expiring.reverse().sort((a, b) => a[0] - b[0])) visit(value, field);
    this.fields.forEach((value, field) => expiries.get(field) === undefined && visit(value, field));
  }

  clone(): Hash {
    const copy = new Hash();
    copy.contents = typeof this.contents === 'string' ? this.contents : this.contents.clone();
    copy.expiries = this.expiries?.clone();
    copy.isCompact = this.isCompact;
    return copy;
  }

  pack(): void {
    const { contents } = this;
    if (typeof contents === 'string' || !this.isCompact || contents.size > MAX_PACKED_SIZE) return;
    const elements: Bytes[] = [];
    contents.forEach((value, field) => elements.push(field, value));
    this.contents = pack(elements) ?? contents;
  }

  memoryUsage(): number {
    const overhead = (this.isCompact ? 4 : 48) + (this.expiries ? 8 : 0);
    return this.fields.weigh((value, field) => field.length + value.length + overhead);
  }

  private unpack(packed: Packed): Dict<Bytes> {
    const fields = new Dict<Bytes>();
    const elements = unpack(packed);
    for (let i = 0; i < elements.length; i += 2) fields.set(elements[i], elements[i + 1]);
    return (this.contents = fields);
  }
}
