import type { Int64 } from '../data/integer';
import type { StoredValue } from '../data/value';
import type { Bytes } from '../protocol/reply';
import type { Client } from './client';
import type { Command } from './commands/command';
import type { Database } from './database';
import type { Call } from './dispatch';
import type { Server } from './server';
import type { Timer } from './time/clock';

/** Whether a command's outcome could depend on something having expired. */
function couldSeeExpiry({ db }: Client, command: Command, args: Bytes[]): boolean {
  const keys = command.locateKeys(args) ?? [];
  const { expiries, fieldExpiries } = db.keyspace;
  if (keys.length > 0)
    return keys.some(({ index }) => (expiries.get(args[index]) ?? fieldExpiries.get(args[index])) !== undefined);
  return command.isReadonly && command.categories.includes('keyspace');
}

/**
 * Active expiry. Whatever is due goes before each command, so a timer is needed only while someone could see a key
 * go without sending one. That keeps TTLs out of a test's fake timers.
 */
export class Expiry {
  /** Nothing expires before this time. */
  next = Infinity;
  isActive = true;
  /** Under a spy on `Date.now`, the sweep waits for a command that could tell. */
  isOwed = false;
  private timer?: Timer = undefined;
  private readonly observers = new Set<object>();

  constructor(private readonly server: Server) {}

  get isSweeping(): boolean {
    return this.isActive && !this.server.holdsWrites;
  }

  /** Says whether a module would let clients see a key go without their sending a command. */
  observe(module: object, isObserving: boolean): void {
    if (isObserving) this.observers.add(module);
    else this.observers.delete(module);
  }

  expect(at: Int64): void {
    if (at < this.next) this.next = Number(at);
  }

  /** Removes what has expired, and returns whether there may have been any. */
  sweepIfDue(): boolean {
    if (!this.server.mayHavePassed(this.next) || !this.isSweeping || this.next > this.server.now) return false;
    const { now, databases, random, stats } = this.server;
    const { expiredKeys, expiredFields } = stats;
    for (const db of databases) {
      const { expiries, fieldExpiries } = db.keyspace;
      while (db.keyspace.nextExpiry <= now) {
        if (expiries.earliest <= fieldExpiries.earliest) {
          for (const key of random.order.of(expiries.earliestKeys())) db.expire(key);
        } else this.sweepElements(db, fieldExpiries.earliestKey);
      }
    }
    stats.sweptKeys += stats.expiredKeys - expiredKeys;
    stats.sweptFields += stats.expiredFields - expiredFields;
    this.next = databases.reduce((next, db) => Math.min(next, db.keyspace.nextExpiry), Infinity);
    return true;
  }

  sweepIfSeen({ client, command, args }: Call): void {
    if (!couldSeeExpiry(client, command, args)) return;
    this.isOwed = false;
    this.sweepIfDue();
  }

  /** Keeps the timer in step with `next`. */
  schedule(): void {
    if (this.next === Infinity && !this.timer) return;
    const isObserved = this.observers.size > 0 || this.server.blocking.observesExpiry;
    const at = isObserved && this.isSweeping ? this.next : Infinity;
    if (this.timer ? this.timer.at === at && !this.timer.isOrphaned : at === Infinity) return;
    this.timer?.cancel();
    this.timer = undefined;
    if (at === Infinity) return;
    this.timer = this.server.schedule(at, () => {
      this.timer = undefined;
      this.sweepIfDue();
    });
  }

  private sweepElements(db: Database, key: Bytes): void {
    const value = db.keyspace.values.get(key) as StoredValue;
    db.keyspace.fieldExpiries.delete(key);
    this.server.modules.types.of(value).expireElements?.(db, key, value);
    if (!value.isEmpty) db.keyspace.noteFieldExpiry(key, value);
  }
}
