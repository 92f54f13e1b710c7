import { cString } from '../../../data/c-string';
import type { Int64 } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import { int64, keyword, positive } from '../../../kernel/commands/arguments';
import { error, invalidExpireTime } from '../../../kernel/commands/errors';
import { toDeadline, type TimeForm } from '../../../kernel/commands/expiry-options';
import type { Database } from '../../../kernel/database';
import type { Bytes } from '../../../protocol/reply';
import { fieldsExpired } from '../expiry';
import { Hash } from '../hash';

const MAX_FIELD_DEADLINE = 2 ** 46 - 1;

export const unknownArgument = (word: Bytes): Error => error(`unknown argument: ${cString(word)}`);
export const onlyOneOf = (names: string): Error => error(`Only one of ${names} arguments can be specified`);

/** Whether a field is past its time but still held, which happens only while active expiry is off. */
export const isStale = ({ server }: Client, hash: Hash, field: Bytes): boolean =>
  hash.expiries !== undefined && (hash.expiryOf(field) ?? Infinity) <= server.now;

export const hasLiveField = (client: Client, hash: Hash | undefined, field: Bytes): hash is Hash =>
  hash !== undefined && hash.fields.has(field) && !isStale(client, hash, field);

/** The hash at a key, once those of the named fields that are past their time have gone. */
export function withoutStale(client: Client, name: Bytes, hash: Hash | undefined, fields: Bytes[]): Hash | undefined {
  if (!hash?.expiries) return hash;
  fieldsExpired(
    client.db,
    name,
    fields.filter((field) => isStale(client, hash, field) && hash.delete(field)),
  );
  return hash.isEmpty ? undefined : hash;
}

export const findFields = (client: Client, name: Bytes, fields: Bytes[]): Hash | undefined =>
  withoutStale(client, name, client.db.find(name, Hash), fields);

/** `FIELDS count field…`, from an index to the end. */
export function parseFields(
  args: Bytes[],
  index: number,
  badCount = 'Number of fields must be a positive integer',
): Bytes[] {
  if (keyword(args[index] ?? '') !== 'fields')
    throw error('Mandatory argument FIELDS is missing or not at the right position');
  if (positive(args[index + 1] ?? '', badCount) !== args.length - index - 2) {
    throw error('The `numfields` parameter must match the number of arguments');
  }
  return args.slice(index + 2);
}

export function parseFieldDeadline({ server, command }: Client, arg: Bytes, form: TimeForm): Int64 {
  const time = int64(arg);
  if (time < 0) throw error('invalid expire time, must be >= 0');
  const deadline = toDeadline(time, form, server.now) ?? Infinity;
  if (deadline > MAX_FIELD_DEADLINE) throw invalidExpireTime(`${command?.name}`);
  return deadline;
}

/** Gives a field a deadline, or removes it if that has passed; returns whether it stays. */
export function expireField({ server }: Client, hash: Hash, field: Bytes, deadline: Int64): boolean {
  if (deadline <= server.now) return !hash.delete(field);
  hash.setExpiry(field, deadline);
  return true;
}

export function fieldsChanged(db: Database, name: Bytes, event: string, fields: Bytes[]): void {
  if (fields.length > 0) db.changed(name, 'hash', event, fields.length, fields);
}

/** The fields of `field value…`, from an index on. */
export const fieldsAmong = (args: Bytes[], start: number): Bytes[] =>
  args.filter((_, i) => i >= start && (i - start) % 2 === 0);

/** Reports that some fields were given a deadline by `expireField`. */
export function reportExpiry({ db, server }: Client, name: Bytes, deadline: Int64, fields: Bytes[]): void {
  const hasPassed = deadline <= server.now;
  if (hasPassed) server.stats.expiredFields += fields.length;
  fieldsChanged(db, name, hasPassed ? 'hdel' : 'hexpire', fields);
}
