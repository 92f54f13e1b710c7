import type { Int64 } from '../data/integer';
import { later } from '../data/plain/expiring';
import { misuse } from '../data/usage';
import { cloneValue, type StoredValue, type Value } from '../data/value';
import type { Database } from '../kernel/database';
import type { Bytes } from '../protocol/reply';
import type { Deployment } from './deployment';

/** A key with all that belongs to it, outside any server. */
export interface Entry {
  readonly db: number;
  readonly key: Bytes;
  readonly value: Value;
  readonly expiresAt?: Int64;
}

/** The live keys of one database. Their values are the stored ones, not copies. */
export function entriesOf(db: Database): Entry[] {
  const entries: Entry[] = [];
  db.keyspace.values.forEach((value, key) => {
    if (!db.isStale(key)) entries.push({ db: db.id, key, value, expiresAt: db.expiryOf(key) });
  });
  return entries;
}

export function readEntries(deployment: Deployment): Entry[] {
  deployment.tick();
  return deployment.layout.masters.flatMap(({ server }) => server.databases.flatMap(entriesOf));
}

export function checkDatabase({ layout }: Deployment, db: number): number {
  const count = layout.kind === 'cluster' ? 1 : layout.masters[0].server.databases.length;
  if (!Number.isInteger(db) || db < 0 || db >= count) {
    throw misuse(
      `there is no database ${db}; ${count === 1 ? 'a cluster has only 0' : `they run from 0 to ${count - 1}`}`,
    );
  }
  return db;
}

/** Stores each entry where it belongs, in place of any key of its name. An empty collection leaves no key. */
export function writeEntries({ layout }: Deployment, entries: readonly Entry[]): void {
  for (const master of layout.masters) {
    master.server.turn(() => {
      for (const { db, key, value, expiresAt } of entries) {
        if (layout.masterOf(key) !== master) continue;
        const database = master.server.databases[db];
        database.put(key, value);
        if (expiresAt !== undefined) database.setExpiry(key, expiresAt);
        database.changed(key, 'generic', 'restore');
        database.wake(key);
      }
    });
  }
}

/** A copy whose deadlines, its fields' too, come so much later. */
export function postponed({ db, key, value, expiresAt }: Entry, milliseconds: number): Entry {
  const copy = cloneValue(value);
  if (typeof value !== 'string')
    value.expiries?.forEach((at, element) => (copy as StoredValue).expiries?.set(element, later(at, milliseconds)));
  return { db, key, value: copy, expiresAt: expiresAt === undefined ? undefined : later(expiresAt, milliseconds) };
}
