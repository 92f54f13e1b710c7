import { ByteBuffer, type StringValue } from '../data/byte-buffer';
import type { Int64 } from '../data/integer';
import { MultiMap } from '../data/multi-map';
import { typeOf, type StoredValue, type Value, type ValueClass } from '../data/value';
import { ReplyError, type Bytes } from '../protocol/reply';
import type { Client } from './client';
import { Keyspace, UNPACKED_KEYS } from './keyspace';
import type { Server } from './server';
import type { EventClass, KeyWrite } from './writes';

export const wrongType = (): ReplyError =>
  new ReplyError('WRONGTYPE Operation against a key holding the wrong kind of value');

function asType<T extends StoredValue>(value: Value | undefined, type: ValueClass<T>): T | undefined {
  if (value === undefined || value instanceof type) return value;
  throw wrongType();
}

const asString = (value: Value | undefined): StringValue | undefined =>
  typeof value === 'string' ? value : asType(value, ByteBuffer);

/**
 * One numbered database, as commands see it. `read…` looks a key up for reading, which counts as a hit or a miss;
 * `find…` looks it up for writing; `obtain…` creates it if need be. Every write ends in `changed`.
 */
export class Database {
  keyspace = new Keyspace();
  readonly waiters = new MultiMap<Client>();
  /** The keys added in this turn. Undefined until the database is large enough to pack its values. */
  private addedKeys?: number = undefined;

  /** Off while a command runs whose look-ups an older version does not count or announce. */
  countsReads = true;

  constructor(
    readonly id: number,
    readonly server: Server,
  ) {}

  get size(): number {
    return this.keyspace.values.size;
  }

  /** Looks without counting as a use of the key. */
  peek(key: Bytes): Value | undefined {
    return this.expireIfDue(key) ? undefined : this.keyspace.values.get(key);
  }

  /** Counts as a hit or a miss, but not as a use: for TYPE, TTL and their like. */
  inspect(key: Bytes): Value | undefined {
    return this.countRead(key, this.peek(key));
  }

  findAny(key: Bytes): Value | undefined {
    if (this.expireIfDue(key)) return undefined;
    const { keyspace } = this;
    const slot = keyspace.values.slotOf(key);
    if (slot < 0) return undefined;
    if (!this.server.current?.isNoTouch) this.markUsed(key, slot);
    return keyspace.values.valueAt(slot);
  }

  /** The key must exist. */
  markUsed(key: Bytes, slot = this.keyspace.values.slotOf(key)): void {
    this.keyspace.usedAt[slot] = this.server.stamp / 1000;
    this.noteLookup('use', key);
  }

  readAny(key: Bytes): Value | undefined {
    return this.countRead(key, this.findAny(key));
  }

  find<T extends StoredValue>(key: Bytes, type: ValueClass<T>): T | undefined {
    return asType(this.findAny(key), type);
  }

  read<T extends StoredValue>(key: Bytes, type: ValueClass<T>): T | undefined {
    return asType(this.readAny(key), type);
  }

  obtain<T extends StoredValue>(key: Bytes, type: new () => T): T {
    return this.find(key, type) ?? this.put(key, new type());
  }

  findString(key: Bytes): StringValue | undefined {
    return asString(this.findAny(key));
  }

  readString(key: Bytes): StringValue | undefined {
    return asString(this.readAny(key));
  }

  /** The string at a key, ready to be edited in place. */
  obtainBuffer(key: Bytes): ByteBuffer {
    const value = this.findString(key) ?? '';
    if (typeof value === 'string') return this.replace(key, ByteBuffer.from(value));
    value.encoding = 'raw';
    return value;
  }

  /** Stores a value and clears the key's expiry. */
  put<T extends Value>(key: Bytes, value: T): T {
    this.replace(key, value);
    this.keyspace.expiries.delete(key);
    return value;
  }

  /** Stores a value and keeps the key's expiry. */
  replace<T extends Value>(key: Bytes, value: T): T {
    this.expireIfDue(key);
    if (typeof value !== 'string') this.server.arrivals.emit(value);
    if (this.keyspace.set(key, value, this.server.stamp)) {
      if (this.keyspace.values.size > UNPACKED_KEYS) this.packLater();
      this.wake(key);
      this.noted(key, 'new', 'new');
    } else {
      this.noteLookup('use', key);
    }
    return value;
  }

  /** Stores a value in place of whatever is there, and says so to the write feed. */
  overwrite(key: Bytes, value: Value, keepsExpiry = false): void {
    const previous = this.server.writes.isHeard ? this.peek(key) : undefined;
    if (keepsExpiry) this.replace(key, value);
    else this.put(key, value);
    this.noteOverwritten(key, previous, value);
  }

  noteOverwritten(key: Bytes, previous: Value | undefined, value: Value): void {
    if (previous === undefined) return;
    this.noted(key, 'overwritten', 'overwritten');
    if (typeOf(previous) !== typeOf(value)) this.noted(key, 'type_changed', 'type_changed');
  }

  remove(key: Bytes): boolean {
    return !this.expireIfDue(key) && this.keyspace.delete(key);
  }

  /** Removes a key and reports that, as DEL does. */
  delete(key: Bytes): boolean {
    if (!this.remove(key)) return false;
    this.changed(key, 'generic', 'del');
    return true;
  }

  /** Writes the result of a …STORE command; an empty one deletes the destination. */
  store(key: Bytes, value: StoredValue, eventClass: EventClass, event: string): void {
    if (value.isEmpty) {
      this.delete(key);
    } else {
      this.overwrite(key, value);
      this.changed(key, eventClass, event);
    }
  }

  expiryOf(key: Bytes): Int64 | undefined {
    return this.keyspace.expiries.get(key);
  }

  setExpiry(key: Bytes, at: Int64): void {
    this.keyspace.expiries.set(key, at);
    this.server.expiry.expect(at);
  }

  persist(key: Bytes): boolean {
    return this.keyspace.expiries.delete(key);
  }

  /** Whether a key is past its time but still held, which happens only while active expiry is off. */
  isStale(key: Bytes): boolean {
    const { server } = this;
    if (!server.mayHavePassed(server.expiry.next)) return false;
    const at = this.keyspace.expiries.get(key);
    return at !== undefined && at <= server.now && server.expiry.next <= server.now;
  }

  /** Ends every write: removes the key if that left it empty, and reports to the write feed. */
  changed(key: Bytes, eventClass?: EventClass, event?: string, changes = 1, subkeys?: readonly Bytes[]): void {
    const value = this.keyspace.values.get(key);
    if (typeof value === 'object' && value.isEmpty) {
      this.keyspace.delete(key);
      this.report('detail', key, eventClass, event, changes, subkeys);
      this.report('value', key, 'generic', 'del', 0);
    } else {
      if (typeof value === 'object' && value.expiries) {
        this.keyspace.noteFieldExpiry(key, value);
        this.server.expiry.expect(value.expiries.earliest);
      }
      this.report('value', key, eventClass, event, changes, subkeys);
    }
    if (this.waiters.size > 0) this.server.blocking.signalIfLost(this, key);
  }

  /** Reports what WATCH and caches overlook, or one more event of a write that also calls `changed`. */
  noted(key: Bytes, eventClass: EventClass, event?: string, changes = 0, subkeys?: readonly Bytes[]): void {
    this.report('detail', key, eventClass, event, changes, subkeys);
  }

  /** Has the clients that wait on a key try again. A new key does so by itself; as in Redis, an overwritten one does not. */
  wake(key: Bytes): void {
    if (this.waiters.size > 0) this.server.blocking.signal(this, key);
  }

  /** Puts other contents in place of the present ones, as FLUSHDB, SWAPDB and loading do. */
  load(keyspace: Keyspace): void {
    const previous = this.keyspace;
    this.keyspace = keyspace;
    this.server.changes += previous.values.size + keyspace.values.size;
    this.server.expiry.expect(keyspace.nextExpiry);
    if (keyspace.values.size > 0) this.server.arrivals.emit(keyspace);
    this.server.writes.emit({ kind: 'database', db: this, previous });
    for (const key of this.server.random.order.of(this.waiters.keys()))
      if (previous.values.has(key) || this.peek(key) !== undefined) this.wake(key);
  }

  expire(key: Bytes): void {
    this.keyspace.delete(key);
    this.server.stats.expiredKeys++;
    this.changed(key, 'expired', 'expired', 0);
  }

  private report(
    kind: KeyWrite['kind'],
    key: Bytes,
    eventClass: EventClass | undefined,
    event: string | undefined,
    changes: number,
    subkeys?: readonly Bytes[],
  ): void {
    const { server } = this;
    server.changes += changes;
    if (server.writes.isHeard) server.writes.emit({ kind, db: this, key, eventClass, event, subkeys });
  }

  private noteLookup(kind: 'use' | 'miss', key: Bytes): void {
    const { lookups } = this.server;
    if (lookups.isHeard) lookups.emit({ kind, db: this, key });
  }

  private expireIfDue(key: Bytes): boolean {
    if (this.server.expiry.next === Infinity || !this.isStale(key)) return false;
    this.expire(key);
    return true;
  }

  private countRead(key: Bytes, value: Value | undefined): Value | undefined {
    if (!this.countsReads) return value;
    if (value !== undefined) {
      this.server.stats.keyspaceHits++;
    } else {
      this.server.stats.keyspaceMisses++;
      this.noteLookup('miss', key);
    }
    return value;
  }

  /** Not at once, as the command in hand may hold a part of any value. */
  private packLater(): void {
    if (this.addedKeys === undefined) this.server.turnEnds.add(() => this.pack()).set(true);
    this.addedKeys = (this.addedKeys ?? 0) + 1;
  }

  private pack(): void {
    if (this.addedKeys) this.keyspace.packSome(this.addedKeys);
    this.addedKeys = 0;
  }
}
