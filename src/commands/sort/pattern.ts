import { ByteBuffer } from '../../data/byte-buffer';
import { Hash } from '../../data/hash';
import type { Bytes } from '../../protocol/reply';
import type { Database } from '../../state/database';
import { cString } from '../arguments';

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

/** A key of the wrong type counts as missing. */
export function lookUp(db: Database, pattern: Pattern, element: Bytes): Bytes | undefined {
  if (pattern.kind !== 'key') return pattern.kind === 'element' ? element : undefined;
  const name = pattern.prefix + element + pattern.suffix;
  const value = db.readAny(name);
  if (pattern.field === undefined)
    return typeof value === 'string' || value instanceof ByteBuffer ? value.toString() : undefined;
  if (!(value instanceof Hash)) return undefined;
  db.expireFields(name, value);
  return value.fields.get(pattern.field);
}
