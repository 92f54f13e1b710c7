import type { Hash } from '../types/hash/hash';
import type { Int64 } from '../data/integer';
import type { Bytes } from '../protocol/reply';
import type { Client } from './client';
import type { Timer } from './time/clock';
import type { Command } from './commands/command';
import type { Database } from './database';
import type { ServerState } from './server-state';

/** Whether a command's outcome could depend on something having expired. */
export function couldSeeExpiry({ db, watched }: Client, command: Command, args: Bytes[]): boolean {
  const keys = command.locateKeys(args) ?? [];
  const { expiries, fieldExpiries } = db.keyspace;
  if (keys.length > 0)
    return keys.some(({ index }) => (expiries.get(args[index]) ?? fieldExpiries.get(args[index])) !== undefined);
  return command.name === 'exec' ? watched.size > 0 : command.isReadonly && command.categories.includes('keyspace');
}

/**
 * Active expiry. Whatever is due goes before each command, so a timer is needed only while someone could see a key
 * go without sending one. That keeps TTLs out of a test's fake timers.
 */
export class Expiry {
  /** Nothing expires before this time. */
  next = Infinity;
  isActive = true;
  private timer?: Timer;

  constructor(private readonly server: ServerState) {}

  get isSweeping(): boolean {
    return this.isActive && !this.server.pause;
  }

  expect(at: Int64): void {
    if (at < this.next) this.next = Number(at);
  }

  /** Removes what has expired, and returns whether there may have been any. */
  sweepIfDue(): boolean {
    if (!this.server.mayHavePassed(this.next) || !this.isSweeping || this.next > this.server.now) return false;
    const { now, databases, random } = this.server;
    for (const db of databases) {
      const { values, expiries, fieldExpiries } = db.keyspace;
      while (db.keyspace.nextExpiry <= now) {
        if (expiries.earliest <= fieldExpiries.earliest) {
          for (const key of random.order.of(expiries.earliestKeys())) db.expire(key);
        } else this.sweepFields(db, fieldExpiries.earliestKey, values.get(fieldExpiries.earliestKey) as Hash);
      }
    }
    this.next = databases.reduce((next, db) => Math.min(next, db.keyspace.nextExpiry), Infinity);
    return true;
  }

  /** Keeps the timer in step with `next`. */
  schedule(): void {
    const at = this.isSweeping && this.server.isExpiryObserved ? this.next : Infinity;
    if (this.timer ? this.timer.at === at && !this.timer.isOrphaned : at === Infinity) return;
    this.timer?.cancel();
    this.timer = undefined;
    if (at === Infinity) return;
    this.timer = this.server.schedule(at, () => {
      this.timer = undefined;
      this.sweepIfDue();
    });
  }

  private sweepFields(db: Database, key: Bytes, hash: Hash): void {
    db.keyspace.fieldExpiries.delete(key);
    db.expireFields(key, hash);
    if (!hash.isEmpty) db.keyspace.noteFieldExpiry(key, hash);
  }
}
