import { INT32_MAX, type Int64 } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import { integerBetween, keyword } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error, wrongArity } from '../../../kernel/commands/errors';
import { TIME_OPTIONS, timeOptions } from '../../../kernel/commands/expiry-options';
import { declareOptions, exclusive, flag, values } from '../../../kernel/commands/options';
import type { Bytes, Reply } from '../../../protocol/reply';
import { Hash } from '../hash';
import {
  expireField,
  fieldsAmong,
  fieldsChanged,
  findFields,
  onlyOneOf,
  parseFieldDeadline,
  parseFields,
  reportExpiry,
  unknownArgument,
  withoutStale,
} from './fields';
import { writeFields } from './write';

function getAndDelete(client: Client, args: Bytes[]): Reply {
  const found = client.db.find(args[1], Hash);
  const fields = parseFields(args, 2);
  const hash = withoutStale(client, args[1], found, fields);
  const removed: Bytes[] = [];
  const values = fields.map((field) => {
    const value = hash?.fields.get(field) ?? null;
    if (hash?.delete(field)) removed.push(field);
    return value;
  });
  fieldsChanged(client.db, args[1], 'hdel', removed);
  return values;
}

function getAndExpire(client: Client, args: Bytes[]): Reply {
  const [, name, optionArg] = args;
  const found = client.db.find(name, Hash);
  const option = keyword(optionArg);
  const form = TIME_OPTIONS.get(option);
  const deadline = form && parseFieldDeadline(client, args[3], form);
  const fields = parseFields(args, form ? 4 : option === 'persist' ? 3 : 2);
  const hash = withoutStale(client, name, found, fields);
  if (form || option === 'persist') hash?.allowExpiries();
  const changed: Bytes[] = [];
  const values = fields.map((field) => {
    const value = hash?.fields.get(field);
    if (!hash || value === undefined) return null;
    if (deadline !== undefined) expireField(client, hash, field, deadline);
    if (deadline !== undefined || (option === 'persist' && hash.persist(field))) changed.push(field);
    return value;
  });
  if (deadline !== undefined) reportExpiry(client, name, deadline, changed);
  else fieldsChanged(client.db, name, 'hpersist', changed);
  return values;
}

interface SetRequest {
  condition?: string;
  expiry?: Int64 | 'keepttl';
  /** The index of the first field. */
  start: number;
}

const onlyOne = (names: string): { once: true; conflict: () => Error } => ({
  once: true,
  conflict: () => onlyOneOf(names),
});

const DEADLINES = timeOptions((form) => values(1, ([time], client) => parseFieldDeadline(client, time, form)));
const SET_OPTIONS = declareOptions(
  {
    expiry: exclusive({ ...DEADLINES, keepttl: flag() }, onlyOne('EX, PX, EXAT, PXAT or KEEPTTL')),
    condition: exclusive({ fnx: flag(), fxx: flag() }, onlyOne('FXX or FNX')),
  },
  { missing: () => error('missing expire time') },
);

function parseSet(client: Client, args: Bytes[]): SetRequest {
  const { options, next } = SET_OPTIONS.parseLeading(client, args, 2);
  if (next < args.length && keyword(args[next]) !== 'fields') throw unknownArgument(args[next]);
  const start = next + 2;
  const remaining = args.length - start;
  if (remaining < 2 || 2 * integerBetween(args[next + 1], 1, INT32_MAX, 'invalid number of fields') !== remaining)
    throw wrongArity('hsetex');
  return { condition: options.condition, expiry: options.expiry, start };
}

function setAndExpire(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  const name = args[1];
  const { condition, expiry, start } = parseSet(client, args);
  const deadline = expiry === 'keepttl' ? undefined : expiry;
  const fields = fieldsAmong(args, start);
  if (condition) {
    const present = findFields(client, name, fields);
    if (fields.some((field) => (present?.fields.has(field) ?? false) === (condition === 'fnx'))) return 0;
  }
  const hash = db.obtain(name, Hash);
  if (deadline !== undefined) hash.allowExpiries();
  writeFields(client, hash, args, start, deadline ?? (expiry ? 'keep' : 'clear'));
  if (deadline === undefined) {
    fieldsChanged(db, name, 'hset', fields);
  } else {
    db.noted(name, 'hash', 'hset', 0, fields);
    reportExpiry(client, name, deadline, fields);
  }
  return 1;
}

export const combinedCommands: CommandDefinition[] = [
  {
    name: 'hgetdel',
    arity: -5,
    flags: ['write', 'fast'],
    acl: ['hash'],
    keys: [key(1, ['RW', 'access', 'delete'])],
    run: getAndDelete,
  },
  {
    name: 'hgetex',
    arity: -5,
    flags: ['write', 'fast'],
    acl: ['hash'],
    keys: [key(1, ['RW', 'access', 'update'])],
    run: getAndExpire,
  },
  {
    name: 'hsetex',
    arity: -6,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['hash'],
    keys: [key(1, ['RW', 'update'])],
    run: setAndExpire,
  },
];
