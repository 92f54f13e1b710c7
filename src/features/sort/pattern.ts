import { ByteBuffer } from '../../data/byte-buffer';
import { slotOf } from '../../data/slot';
import { Behaviour } from '../../kernel/behaviour';
import type { Client } from '../../kernel/client';
import { cString } from '../../kernel/commands/arguments';
import { error } from '../../kernel/commands/errors';
import type { Database } from '../../kernel/database';
import type { Bytes } from '../../protocol/reply';
import { expireFields } from '../../types/hash/expiry';
import { Hash } from '../../types/hash/hash';
import { HAS_SELECTORS } from '../acl/behaviours';
import { permissionsOf } from '../acl/users';
import { isInCluster } from '../replication/topology';

/** What BY and GET take: `#` for the element itself, `prefix*suffix` for a string, `prefix*suffix->field` for a hash. */
export type Pattern =
  | { readonly kind: 'element' | 'nothing' }
  | { readonly kind: 'key'; readonly prefix: Bytes; readonly suffix: Bytes; readonly field?: Bytes };

export function parsePattern(arg: Bytes): Pattern {
  const text = cString(arg);
  const star = text.indexOf('*');
  if (star < 0) return { kind: text === '#' ? 'element' : 'nothing' };
  const prefix = arg.slice(0, star);
  const arrow = text.indexOf('->', star);
  if (arrow < 0 || arrow + 2 === text.length) return { kind: 'key', prefix, suffix: arg.slice(star + 1) };
  return { kind: 'key', prefix, suffix: arg.slice(star + 1, arrow), field: arg.slice(arrow + 2) };
}

/** Whether every key that a pattern can name is in this key's slot: no wildcard comes before the end of its hash tag. */
function staysInSlot(pattern: Bytes, name: Bytes): boolean {
  const hashed = /^[^{]*\{[^}]+\}/.exec(pattern)?.[0] ?? pattern;
  return !/[*?[\\]/.test(hashed) && slotOf(hashed) === slotOf(name);
}

/** Whether a cluster allows a pattern that keeps to the slot of its key. */
export const PATTERNS_IN_CLUSTER = new Behaviour(true);

/** A pattern reaches keys that the command does not list, which a cluster or an ACL may forbid. */
export function checkReach(client: Client, args: Bytes[], option: 'BY' | 'GET', pattern: Bytes): void {
  const denied = `${option} option of SORT denied`;
  if (isInCluster(client.server) && !PATTERNS_IN_CLUSTER.in(client.server)) throw error(`${denied} in Cluster mode.`);
  if (isInCluster(client.server) && pattern !== '#' && !staysInSlot(pattern, args[1])) {
    throw error(`${denied} in Cluster mode when keys formed by the pattern may be in different slots.`);
  }
  if (
    HAS_SELECTORS.in(client.server) &&
    client.command &&
    permissionsOf(client)?.readsAllKeys(client.command, args) === false
  ) {
    throw error(`${denied} due to insufficient ACL permissions.`);
  }
}

/** A key of the wrong type counts as missing. */
export function lookUp(db: Database, pattern: Pattern, element: Bytes): Bytes | undefined {
  if (pattern.kind !== 'key') return pattern.kind === 'element' ? element : undefined;
  const name = pattern.prefix + element + pattern.suffix;
  const value = db.readAny(name);
  if (pattern.field === undefined)
    return typeof value === 'string' || value instanceof ByteBuffer ? value.toString() : undefined;
  if (!(value instanceof Hash)) return undefined;
  expireFields(db, name, value);
  return value.fields.get(pattern.field);
}
