import type { Database } from '../../kernel/database';
import type { Bytes } from '../../protocol/reply';
import type { Hash } from './hash';

/** Reports fields that have just been removed for being past their time. */
export function fieldsExpired(db: Database, key: Bytes, count: number): void {
  if (count === 0) return;
  db.server.stats.expiredFields += count;
  db.changed(key, 'hash', 'hexpired', 0);
}

/** Removes the fields that are past their time. */
export function expireFields(db: Database, key: Bytes, hash: Hash): void {
  const { expiries, size } = hash;
  while (expiries && expiries.earliest <= db.server.now) hash.delete(expiries.earliestKey);
  fieldsExpired(db, key, size - hash.size);
}
