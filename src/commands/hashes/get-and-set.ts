import { Hash } from '../../data/hash';
import type { Int64 } from '../../data/integer';
import type { Bytes, Reply } from '../../protocol/reply';
import type { Client } from '../../state/client';
import { cString, integerBetween, keyword, Options } from '../arguments';
import { key, type CommandDefinition } from '../define';
import { error, wrongArity } from '../errors';
import { TIME_OPTIONS } from '../expiry-options';
import { expireField, findFields, parseFieldDeadline, parseFields, reportExpiry, withoutStale } from './fields';
import { writeFields } from './write';

function getAndDelete(client: Client, args: Bytes[]): Reply {
  const found = client.db.find(args[1], Hash);
  const fields = parseFields(args, 2);
  const hash = withoutStale(client, args[1], found, fields);
  let removed = 0;
  const values = fields.map((field) => {
    const value = hash?.fields.get(field) ?? null;
    if (hash?.delete(field)) removed++;
    return value;
  });
  if (removed > 0) client.db.changed(args[1], 'hash', 'hdel', removed);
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
  let changes = 0;
  const values = fields.map((field) => {
    const value = hash?.fields.get(field);
    if (!hash || value === undefined) return null;
    if (deadline !== undefined) expireField(client, hash, field, deadline);
    if (deadline !== undefined || (option === 'persist' && hash.persist(field))) changes++;
    return value;
  });
  if (deadline !== undefined) reportExpiry(client, name, deadline, changes);
  else if (changes > 0) client.db.changed(name, 'hash', 'hpersist', changes);
  return values;
}

interface SetRequest {
  condition?: string;
  /** EX, PX, EXAT, PXAT or KEEPTTL. */
  expiry?: string;
  deadline?: Int64;
  /** The index of the first field. */
  start: number;
}

function parseSet(client: Client, args: Bytes[]): SetRequest {
  const request: SetRequest = { start: 0 };
  const options = new Options(args, 2);
  const next = (): Bytes => {
    if (options.remaining === 0) throw wrongArity('hsetex');
    return options.value();
  };
  for (let arg = next(); keyword(arg) !== 'fields'; arg = next()) {
    const option = keyword(arg);
    const form = TIME_OPTIONS.get(option);
    if (form || option === 'keepttl') {
      if (request.expiry) throw error('Only one of EX, PX, EXAT, PXAT or KEEPTTL arguments can be specified');
      request.expiry = option;
      if (form && options.remaining === 0) throw error('missing expire time');
      request.deadline = form && parseFieldDeadline(client, next(), form);
    } else if (option === 'fnx' || option === 'fxx') {
      if (request.condition) throw error('Only one of FXX or FNX arguments can be specified');
      request.condition = option;
    } else {
      throw error(`unknown argument: ${cString(arg)}`);
    }
  }
  if (options.remaining < 3) throw wrongArity('hsetex');
  if (2 * integerBetween(next(), 1, 2 ** 31 - 1, 'invalid number of fields') !== options.remaining)
    throw wrongArity('hsetex');
  request.start = options.index;
  return request;
}

function setAndExpire(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  const name = args[1];
  const { condition, expiry, deadline, start } = parseSet(client, args);
  const fields = args.slice(start).filter((_, i) => i % 2 === 0);
  if (condition) {
    const present = findFields(client, name, fields);
    if (fields.some((field) => (present?.fields.has(field) ?? false) === (condition === 'fnx'))) return 0;
  }
  const hash = db.obtain(name, Hash);
  if (deadline !== undefined) hash.allowExpiries();
  writeFields(client, hash, args, start, deadline ?? (expiry ? 'keep' : 'clear'));
  if (deadline === undefined) {
    db.changed(name, 'hash', 'hset', fields.length);
  } else {
    db.notify(name, 'hash', 'hset');
    reportExpiry(client, name, deadline, fields.length);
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
