import { Dict } from '../../data/dict';
import { parseInt64 } from '../../data/integer';
import { MAX_PACKED_SIZE, pack, unpack, type Packed } from '../../data/packed';
import type { TableOrder } from '../../data/table-order';
import type { StoredValue } from '../../data/value';
import type { Bytes } from '../../protocol/reply';

export interface SetLimits {
  readonly 'set-max-intset-entries': number;
  readonly 'set-max-listpack-entries': number;
  readonly 'set-max-listpack-value': number;
}

export const isInteger = (member: Bytes): boolean => parseInt64(member) !== undefined;

/** Orders canonical integers without reading them as numbers. */
function compareIntegers(a: Bytes, b: Bytes): number {
  const sign = a[0] === '-' ? -1 : 1;
  if (sign !== (b[0] === '-' ? -1 : 1)) return sign;
  return sign * (a.length - b.length || (a < b ? -1 : 1));
}

export class MemberSet implements StoredValue {
  readonly type = 'set';
  /** It decides the order that users see: an intset is sorted, a listpack is as inserted, a hashtable by chance. */
  encoding: 'intset' | 'listpack' | 'hashtable' = 'intset';
  private contents: Dict<true> | Packed = new Dict();
  /** Whether it was filled in a hash table's order, so that even its order of insertion is an accident. */
  isShuffled = false;
  /** An intset is put in order only when it is listed. */
  private isSorted = false;

  static from(members: Iterable<Bytes>, limits: SetLimits): MemberSet {
    const set = new MemberSet();
    for (const member of members) set.add(member, limits);
    return set;
  }

  get members(): Dict<true> {
    if (typeof this.contents !== 'string') return this.contents;
    return (this.contents = Dict.from(unpack(this.contents).map((member) => [member, true] as const)));
  }

  get size(): number {
    return this.members.size;
  }

  get isEmpty(): boolean {
    return this.members.size === 0;
  }

  has(member: Bytes): boolean {
    return this.members.has(member);
  }

  /** Picks the encoding ahead of one command's members, as Redis does from the first and their number. */
  expect(first: Bytes, count: number, limits: SetLimits): void {
    const fitsIntset = count <= limits['set-max-intset-entries'];
    if (this.isEmpty) this.encoding = fitsIntset && isInteger(first) ? 'intset' : 'listpack';
    if (this.encoding === 'intset' ? !fitsIntset : count > limits['set-max-listpack-entries'])
      this.encoding = 'hashtable';
  }

  add(member: Bytes, limits: SetLimits): boolean {
    if (this.encoding === 'intset' && !isInteger(member)) this.leaveIntset(limits);
    if (!this.members.set(member, true)) return false;
    this.isSorted = false;
    const isOutgrown =
      this.encoding === 'intset'
        ? this.size > limits['set-max-intset-entries']
        : this.size > limits['set-max-listpack-entries'] || member.length > limits['set-max-listpack-value'];
    if (isOutgrown) this.encoding = 'hashtable';
    return true;
  }

  delete(member: Bytes): boolean {
    return this.members.delete(member);
  }

  /** In the order that Redis shows. */
  list(order: TableOrder): Bytes[] {
    return this.encoding === 'hashtable' ? order.of(this.members.keys()) : this.toArray();
  }

  /** In an order that does not depend on the random seed. */
  listStably(): Bytes[] {
    return this.isShuffled ? this.members.keys().sort() : this.toArray();
  }

  /** Sorted if it is an intset, and otherwise as inserted. */
  toArray(): Bytes[] {
    if (this.encoding === 'intset' && !this.isSorted) {
      for (const member of this.members.keys().sort(compareIntegers)) this.members.moveToEnd(member);
      this.isSorted = true;
    }
    return this.members.keys();
  }

  clone(): MemberSet {
    const copy = new MemberSet();
    copy.encoding = this.encoding;
    copy.isShuffled = this.isShuffled;
    copy.contents = typeof this.contents === 'string' ? this.contents : this.contents.clone();
    return copy;
  }

  pack(): void {
    const { contents } = this;
    if (typeof contents === 'string' || this.encoding === 'hashtable' || contents.size > MAX_PACKED_SIZE) return;
    this.contents = pack(contents.keys()) ?? contents;
  }

  memoryUsage(): number {
    if (this.encoding === 'intset') return 4 * this.size;
    return this.members.weigh((_, member) => member.length + (this.encoding === 'listpack' ? 2 : 32));
  }

  private leaveIntset(limits: SetLimits): void {
    this.encoding = this.toArray().some((member) => member.length > limits['set-max-listpack-value'])
      ? 'hashtable'
      : 'listpack';
  }
}
