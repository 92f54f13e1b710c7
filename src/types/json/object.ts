import type { Bytes } from '../../protocol/reply';

/** Up to this size, a search of the names is as fast as an index. */
const MAX_UNINDEXED = 16;
const NONE: never[] = [];

/** An object's members, in Redis's order: a new one comes last, and the last takes the place of one that is deleted. */
export class Members<V> {
  /** The compact text of a small object, kept by the printer. Whoever edits inside the object must drop it. */
  printed: Bytes | undefined = undefined;
  /** The text of an object whose members have not been needed yet, and how to read it. */
  private source: Bytes = '';
  private parse: ((text: Bytes) => Members<V>) | undefined = undefined;
  private ownsNames = false;
  private slots: Map<Bytes, number> | undefined = undefined;

  /** Objects of one shape share their list of names, until one of them gains or loses a member. */
  constructor(
    private nameList: readonly Bytes[] = [],
    private memberList: V[] = [],
  ) {}

  /** An object that stays compact text until something looks inside it. */
  static unparsed<V>(text: Bytes, parse: (text: Bytes) => Members<V>): Members<V> {
    const object = new Members<V>(NONE, NONE);
    object.printed = object.source = text;
    object.parse = parse;
    return object;
  }

  static from<V>(entries: Iterable<readonly [Bytes, V]>): Members<V> {
    const object = new Members<V>();
    for (const [name, member] of entries) object.set(name, member);
    return object;
  }

  get names(): readonly Bytes[] {
    if (this.parse) this.open(this.parse);
    return this.nameList;
  }

  get members(): V[] {
    if (this.parse) this.open(this.parse);
    return this.memberList;
  }

  get size(): number {
    return this.names.length;
  }

  get(name: Bytes): V | undefined {
    const slot = this.slotOf(name);
    return slot < 0 ? undefined : this.memberList[slot];
  }

  set(name: Bytes, member: V): void {
    this.printed = undefined;
    const slot = this.slotOf(name);
    if (slot >= 0) {
      this.members[slot] = member;
    } else {
      this.slots?.set(name, this.size);
      this.namesToEdit().push(name);
      this.members.push(member);
    }
  }

  delete(name: Bytes): boolean {
    const slot = this.slotOf(name);
    if (slot < 0) return false;
    this.printed = undefined;
    const names = this.namesToEdit();
    const lastName = names.pop() as Bytes;
    const lastMember = this.members.pop() as V;
    this.slots?.delete(name);
    if (slot === this.size) return true;
    names[slot] = lastName;
    this.members[slot] = lastMember;
    this.slots?.set(lastName, slot);
    return true;
  }

  forEach(visit: (member: V, name: Bytes) => void): void {
    for (let slot = 0; slot < this.size; slot++) visit(this.members[slot], this.names[slot]);
  }

  map<T>(convert: (member: V, name: Bytes) => T): T[] {
    return this.members.map((member, slot) => convert(member, this.names[slot]));
  }

  [Symbol.iterator](): IterableIterator<[Bytes, V]> {
    return this.map((member, name): [Bytes, V] => [name, member]).values();
  }

  /** For another object to hold as well. */
  shareNames(): readonly Bytes[] {
    this.ownsNames = false;
    return this.names;
  }

  private open(parse: (text: Bytes) => Members<V>): void {
    const { nameList, memberList } = parse(this.source);
    this.nameList = nameList;
    this.memberList = memberList;
    this.parse = undefined;
    this.source = '';
  }

  private namesToEdit(): Bytes[] {
    if (!this.ownsNames) this.nameList = this.names.slice();
    this.ownsNames = true;
    return this.names as Bytes[];
  }

  private slotOf(name: Bytes): number {
    if (this.parse) this.open(this.parse);
    const names = this.nameList;
    if (!this.slots && names.length <= MAX_UNINDEXED) return names.indexOf(name);
    this.slots ??= new Map(names.map((one, slot) => [one, slot]));
    return this.slots.get(name) ?? -1;
  }
}
