import type { Database } from '../../kernel/database';
import type { Bytes } from '../../protocol/reply';
import type { Hash } from './hash';

/** Reports fields that have just been removed for being past their time. */
export function fieldsExpired(db: Database, key: Bytes, fields: Bytes[]): void {
  if (fields.length === 0) return;
  db.server.stats.expiredFields += fields.length;
  db.changed(key, 'hash', 'hexpired', 0, fields);
}

/** Removes the fields that are past their time. */
export function expireFields(db: Database, key: Bytes, hash: Hash): void {
  const { expiries } = hash;
  const fields: Bytes[] = [];
  while (expiries && expiries.earliest <= db.server.now) {
    fields.push(expiries.earliestKey);
    hash.delete(expiries.earliestKey);
  }
  fieldsExpired(db, key, fields);
}
