import { ByteBuffer, type StringValue } from '../data/byte-buffer';
import type { Hash } from '../types/hash/hash';
import type { Int64 } from '../data/integer';
import type { StoredValue, Value, ValueClass } from '../data/value';
import { ReplyError, type Bytes } from '../protocol/reply';
import type { Client } from './client';
import { Keyspace } from './keyspace';
import { MultiMap } from '../data/multi-map';
import { publishEvent, type EventClass } from '../features/notifications';
import type { ServerState } from './server-state';
import type { StreamMarks } from '../types/stream/marks';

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
  readonly watchers = new MultiMap<Client>();
  readonly waiters = new MultiMap<Client>();
  streamMarks?: StreamMarks = undefined;

  constructor(
    readonly id: number,
    private readonly server: ServerState,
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
    const { current, executing, frequencies, stamp } = this.server;
    if (!current?.isNoTouch || executing?.command?.name === 'touch') {
      keyspace.usedAt[slot] = stamp / 1000;
      frequencies?.noteUse(keyspace, key);
    }
    return keyspace.values.valueAt(slot);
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
    if (this.keyspace.set(key, value, this.server.stamp)) {
      this.server.frequencies?.set(this.keyspace, key);
      this.wake(key);
      this.notify(key, 'new', 'new');
    } else {
      this.server.frequencies?.noteUse(this.keyspace, key);
    }
    return value;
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
      this.put(key, value);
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

  /** Ends every write: tells whoever cares about the key, and removes it if that left it empty. */
  changed(key: Bytes, eventClass: EventClass, event: string, changes = 1): void {
    this.server.changes += changes;
    this.notify(key, eventClass, event);
    const value = this.keyspace.values.get(key);
    if (typeof value === 'object') {
      if (value.isEmpty) {
        this.keyspace.delete(key);
        this.notify(key, 'generic', 'del');
      } else if (value.expiries) {
        this.keyspace.noteFieldExpiry(key, value);
        this.server.expiry.expect(value.expiries.earliest);
      }
    }
    this.touch(key);
    if (event === 'xadd' || event === 'restore') this.wake(key);
  }

  /** Publishes an event and nothing else, for a write that has several. */
  notify(key: Bytes, eventClass: EventClass, event: string): void {
    const letters = this.server.config['notify-keyspace-events'];
    if (letters !== '') publishEvent(this.server.pubsub, letters, { eventClass, event, db: this.id, key });
  }

  /** Tells all who depend on a key that it has changed, with no event. */
  touch(key: Bytes): void {
    const { tracking, memoryLimit, frequencies } = this.server;
    this.breakWatches(key);
    if (this.waiters.size > 0) this.server.blocking.signalIfLost(this, key);
    tracking?.invalidate(key);
    memoryLimit?.noteWrite(this.keyspace, key);
    frequencies?.noteWrite(this.keyspace, key);
  }

  /** Puts other contents in place of the present ones, as FLUSHDB, SWAPDB and loading do. */
  load(keyspace: Keyspace): void {
    const previous = this.keyspace;
    this.keyspace = keyspace;
    this.server.changes += previous.values.size + keyspace.values.size;
    this.server.expiry.expect(keyspace.nextExpiry);
    for (const key of [...this.watchers.keys(), ...this.server.random.order.of(this.waiters.keys())]) {
      if (previous.values.has(key) || (keyspace.values.has(key) && !this.isStale(key))) {
        this.breakWatches(key);
        this.wake(key);
      } else {
        this.expireUnwatched(key);
      }
    }
  }

  expire(key: Bytes): void {
    this.keyspace.delete(key);
    this.server.stats.expiredKeys++;
    this.changed(key, 'expired', 'expired', 0);
  }

  evict(key: Bytes): void {
    this.keyspace.delete(key);
    this.server.stats.evictedKeys++;
    this.changed(key, 'evicted', 'evicted', 0);
  }

  /** Removes the fields of a hash that are past their time. */
  expireFields(key: Bytes, hash: Hash): void {
    const { expiries, size } = hash;
    while (expiries && expiries.earliest <= this.server.now) hash.delete(expiries.earliestKey);
    this.fieldsExpired(key, size - hash.size);
  }

  fieldsExpired(key: Bytes, count: number): void {
    if (count === 0) return;
    this.server.stats.expiredFields += count;
    this.changed(key, 'hash', 'hexpired', 0);
  }

  private breakWatches(key: Bytes): void {
    if (this.watchers.size > 0) this.watchers.get(key)?.forEach((client) => client.breakWatch());
  }

  /** As in Redis, blocked clients wake when a key appears or a stream grows, and not when a value is overwritten. */
  private wake(key: Bytes): void {
    if (this.waiters.size > 0) this.server.blocking.signal(this, key);
  }

  /** Removes a key that arrived past its time, which is no change to a client that watched its absence. */
  private expireUnwatched(key: Bytes): void {
    const watchers = this.watchers.get(key);
    this.watchers.delete(key);
    this.expireIfDue(key);
    if (watchers) this.watchers.set(key, watchers);
  }

  private expireIfDue(key: Bytes): boolean {
    if (!this.isStale(key)) return false;
    this.expire(key);
    return true;
  }

  private countRead(key: Bytes, value: Value | undefined): Value | undefined {
    if (value !== undefined) {
      this.server.stats.keyspaceHits++;
    } else {
      this.server.stats.keyspaceMisses++;
      this.notify(key, 'miss', 'keymiss');
    }
    return value;
  }
}
