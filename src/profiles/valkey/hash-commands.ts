// Valkey 9 has the names of Redis's commands for fields that expire, but checks and reports in its own way.
import type { Int64 } from '../../data/integer';
import { HALF_SECOND, parseConditions } from '../../features/keys/expire';
import { Behaviour } from '../../kernel/behaviour';
import type { Client } from '../../kernel/client';
import { int64, integer, keyword } from '../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../kernel/commands/define';
import { error, invalidExpireTime, syntaxError } from '../../kernel/commands/errors';
import { allowsExpiry, fromDeadline, toDeadline, type TimeForm } from '../../kernel/commands/expiry-options';
import { declareOptions, exclusive, flag } from '../../kernel/commands/options';
import type { Bytes, Reply } from '../../protocol/reply';
import { CHANGED, DELETED, inEveryTimeForm, NO_EXPIRY, NO_FIELD, REFUSED } from '../../types/hash/commands/expire';
import { fieldsAmong, fieldsChanged, hasLiveField } from '../../types/hash/commands/fields';
import { writeFields } from '../../types/hash/commands/write';
import { Hash } from '../../types/hash/hash';
import { EXPIRY_TIMES } from '../../types/string/commands/expiry';

/** Whether a command without options looks at the word that stands where FIELDS should. */
export const CHECKS_FIELDS_WORD = new Behaviour(false);

const badCount = (): Error => error('numfields should be greater than 0 and match the provided number of fields');

/** For `option… FIELDS count field…` from an index on. `readOptions` gets the arguments ahead of FIELDS. */
function parseAroundFields<Options>(
  args: Bytes[],
  start: number,
  wordsPerField: number,
  readOptions: (leading: Bytes[]) => Options,
): [Options, Bytes[]] {
  const at = args.findIndex((word, i) => i >= start && i < args.length - 1 && keyword(word) === 'fields');
  if (at < 0) throw badCount();
  const options = readOptions(args.slice(0, at));
  const [count, words] = [integer(args[at + 1]), args.slice(at + 2)];
  if (count === 0 || count * wordsPerField !== words.length) throw badCount();
  return [options, words];
}

/** For a command without options. */
function parseFields({ server }: Client, args: Bytes[], refusal = badCount): Bytes[] {
  if (CHECKS_FIELDS_WORD.in(server) && keyword(args[2]) !== 'fields') throw syntaxError();
  if (integer(args[3]) !== args.length - 4) throw refusal();
  return args.slice(4);
}

function parseDeadline({ server, command }: Client, { time, form }: { time: Bytes; form: TimeForm }): Int64 {
  const amount = int64(time);
  const deadline = amount < 0 ? undefined : toDeadline(amount, form, server.now);
  if (deadline === undefined) throw invalidExpireTime(`${command?.name}`);
  return deadline;
}

/** Removes the field if the deadline has passed. Only a hash table can hold an expiry. */
function expireField({ server }: Client, hash: Hash, field: Bytes, deadline: Int64): number {
  if (deadline <= server.now) {
    hash.delete(field);
    return DELETED;
  }
  hash.isCompact = false;
  hash.setExpiry(field, deadline);
  return CHANGED;
}

function reportExpiry({ db, server }: Client, name: Bytes, deadline: Int64, fields: Bytes[]): void {
  const hasPassed = deadline <= server.now;
  if (hasPassed) server.stats.expiredFields += fields.length;
  fieldsChanged(db, name, hasPassed ? 'hexpired' : 'hexpire', fields);
}

const traits = { since: 'valkey-9.0', acl: ['hash'] };
const changing = { ...traits, flags: ['write', 'fast'], keys: [key(1, ['RW', 'update'])] } as const;

const expire = (name: string, form: TimeForm): CommandDefinition => ({
  name,
  arity: -6,
  ...changing,
  run(client, args) {
    const [conditions, fields] = parseAroundFields(args, 3, 1, (leading) => parseConditions(client, leading));
    const deadline = parseDeadline(client, { time: args[2], form });
    const hash = client.db.find(args[1], Hash);
    const results = fields.map((field) => {
      if (!hasLiveField(client, hash, field)) return NO_FIELD;
      const isAllowed = conditions.every((condition) => allowsExpiry(condition, hash.expiryOf(field), deadline));
      return isAllowed ? expireField(client, hash, field, deadline) : REFUSED;
    });
    reportExpiry(
      client,
      args[1],
      deadline,
      fields.filter((_, i) => results[i] >= CHANGED),
    );
    return results;
  },
});

const timeToLive = (name: string, form: TimeForm): CommandDefinition => ({
  name,
  arity: -5,
  ...traits,
  flags: ['readonly', 'fast'],
  keys: [key(1, ['RO', 'access'])],
  run(client, args) {
    const fields = parseFields(client, args, syntaxError);
    const hash = client.db.read(args[1], Hash);
    return fields.map((field) => {
      if (!hasLiveField(client, hash, field)) return NO_FIELD;
      const deadline = hash.expiryOf(field);
      return deadline === undefined ? NO_EXPIRY : fromDeadline(deadline, form, client.server.now, HALF_SECOND);
    });
  },
});

function persist(client: Client, args: Bytes[]): Reply {
  const fields = parseFields(client, args);
  const hash = client.db.find(args[1], Hash);
  const results = fields.map((field) => {
    if (!hasLiveField(client, hash, field)) return NO_FIELD;
    return hash.persist(field) ? CHANGED : NO_EXPIRY;
  });
  fieldsChanged(
    client.db,
    args[1],
    'hpersist',
    fields.filter((_, i) => results[i] === CHANGED),
  );
  return results;
}

/** The values of some fields, and those of them that `change` says it changed. */
function getAndChange(
  client: Client,
  hash: Hash | undefined,
  fields: Bytes[],
  change: (hash: Hash, field: Bytes) => boolean,
): [Reply, Bytes[]] {
  const changed: Bytes[] = [];
  const values = fields.map((field) => {
    if (!hasLiveField(client, hash, field)) return null;
    const value = hash.fields.get(field) as Bytes;
    if (change(hash, field)) changed.push(field);
    return value;
  });
  return [values, changed];
}

function getAndDelete(client: Client, args: Bytes[]): Reply {
  const fields = parseFields(client, args);
  const [values, removed] = getAndChange(client, client.db.find(args[1], Hash), fields, (hash, field) =>
    hash.delete(field),
  );
  fieldsChanged(client.db, args[1], 'hdel', removed);
  return values;
}

const GET_OPTIONS = declareOptions({ expiry: exclusive({ ...EXPIRY_TIMES, persist: flag() }) });

function getAndExpire(client: Client, args: Bytes[]): Reply {
  const [{ expiry }, fields] = parseAroundFields(args, 2, 1, (leading) => GET_OPTIONS.parse(client, leading, 2));
  const found = client.db.read(args[1], Hash);
  const deadline = typeof expiry === 'object' ? parseDeadline(client, expiry) : undefined;
  const [values, changed] = getAndChange(client, found, fields, (hash, field) =>
    deadline === undefined
      ? expiry === 'persist' && hash.persist(field)
      : expireField(client, hash, field, deadline) >= CHANGED,
  );
  if (deadline === undefined) fieldsChanged(client.db, args[1], 'hpersist', changed);
  else reportExpiry(client, args[1], deadline, changed);
  return values;
}

const KEY_CONDITION = flag({ since: 'valkey-9.1' });
const SET_OPTIONS = declareOptions({
  ofKey: exclusive({ nx: KEY_CONDITION, xx: KEY_CONDITION }),
  ofFields: exclusive({ fnx: flag(), fxx: flag() }),
  expiry: exclusive({ ...EXPIRY_TIMES, keepttl: flag() }),
});

/** New fields that expire at once are announced, but WATCH sees no change. */
function reportNothingLeft({ db, server }: Client, name: Bytes, hash: Hash, fields: Bytes[]): void {
  server.stats.expiredFields += fields.length;
  db.noted(name, 'hash', 'hexpired', 0, fields);
  if (!hash.isEmpty) return;
  db.remove(name);
  db.noted(name, 'generic', 'del');
}

function setAndExpire(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  const name = args[1];
  const [{ ofKey, ofFields, expiry }, words] = parseAroundFields(args, 2, 2, (leading) =>
    SET_OPTIONS.parse(client, leading, 2),
  );
  const fields = fieldsAmong(words, 0);
  const found = db.find(name, Hash);
  if (ofKey && (found === undefined) === (ofKey === 'xx')) return 0;
  const deadline = typeof expiry === 'object' ? parseDeadline(client, expiry) : undefined;
  if (ofFields && fields.some((field) => hasLiveField(client, found, field) === (ofFields === 'fnx'))) return 0;
  const replacesAny = fields.some((field) => hasLiveField(client, found, field));
  const hash = found ?? db.put(name, new Hash());
  writeFields(client, hash, words, 0, expiry === 'keepttl' ? 'keep' : 'clear');
  if (deadline === undefined) {
    fieldsChanged(db, name, 'hset', fields);
  } else {
    for (const field of fields) expireField(client, hash, field, deadline);
    db.noted(name, 'hash', 'hset', 0, fields);
    if (deadline <= client.server.now) db.noted(name, 'hash', 'hexpire', 0, fields);
    if (replacesAny || deadline > client.server.now) reportExpiry(client, name, deadline, fields);
    else reportNothingLeft(client, name, hash, fields);
  }
  return 1;
}

export const fieldCommands: CommandDefinition[] = [
  ...inEveryTimeForm(expire, timeToLive),
  { name: 'hpersist', arity: -5, ...changing, run: persist },
  { name: 'hgetex', arity: -5, ...changing, keys: [key(1, ['RW', 'access'])], run: getAndExpire },
  {
    name: 'hsetex',
    arity: -6,
    ...traits,
    flags: ['write', 'denyoom', 'fast'],
    keys: [key(1, ['RW', 'insert'])],
    run: setAndExpire,
  },
  {
    name: 'hgetdel',
    arity: -5,
    ...changing,
    since: 'valkey-9.1',
    keys: [key(1, ['RW', 'access', 'delete'])],
    run: getAndDelete,
  },
];
