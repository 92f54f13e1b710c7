import type { Client } from '../../kernel/client';
import { cString, int64 } from '../../kernel/commands/arguments';
import { REMOVE_IF_PAST } from '../../kernel/commands/behaviours';
import { key, type CommandDefinition } from '../../kernel/commands/define';
import { error, invalidExpireTime } from '../../kernel/commands/errors';
import {
  allowsExpiry,
  fromDeadline,
  MILLISECONDS,
  SECONDS,
  toDeadline,
  UNIX_MILLISECONDS,
  UNIX_SECONDS,
  type TimeForm,
} from '../../kernel/commands/expiry-options';
import { declareOptions, flag } from '../../kernel/commands/options';
import type { Bytes } from '../../protocol/reply';

export const HALF_SECOND = 500;

const CONDITION = flag({ since: '7.0' });
const OPTIONS = declareOptions(
  { nx: CONDITION, xx: CONDITION, gt: CONDITION, lt: CONDITION },
  { unknown: (word) => error(`Unsupported option ${cString(word)}`) },
);

/** NX, XX, GT and LT, from the fourth argument on. */
export function parseConditions(client: Client, args: Bytes[]): string[] {
  const conditions = Object.keys(OPTIONS.parse(client, args, 3));
  if (conditions.includes('nx') && conditions.some((condition) => condition !== 'nx')) {
    throw error('NX and XX, GT or LT options at the same time are not compatible');
  }
  if (conditions.includes('gt') && conditions.includes('lt'))
    throw error('GT and LT options at the same time are not compatible');
  return conditions;
}

function expire(command: string, form: TimeForm): CommandDefinition {
  return {
    name: command,
    arity: -3,
    flags: ['write', 'fast'],
    acl: ['keyspace'],
    keys: [key(1, ['RW', 'update'])],
    run(client, args) {
      const { db, server } = client;
      const name = args[1];
      const conditions = parseConditions(client, args);
      const deadline = toDeadline(int64(args[2]), form, server.now);
      if (deadline === undefined) throw invalidExpireTime(command);
      if (db.findAny(name) === undefined) return 0;
      if (!conditions.every((condition) => allowsExpiry(condition, db.expiryOf(name), deadline))) return 0;
      if (deadline <= server.now) return +REMOVE_IF_PAST.in(server)(db, name);
      db.setExpiry(name, deadline);
      db.changed(name, 'generic', 'expire');
      return 1;
    },
  };
}

function timeToLive(command: string, form: TimeForm): CommandDefinition {
  return {
    name: command,
    arity: 2,
    flags: ['readonly', 'fast'],
    acl: ['keyspace'],
    tips: form.isRelative ? ['nondeterministic_output'] : [],
    keys: [key(1, ['RO', 'access'])],
    run({ db, server }, [, name]) {
      if (db.inspect(name) === undefined) return -2;
      const deadline = db.expiryOf(name);
      return deadline === undefined ? -1 : fromDeadline(deadline, form, server.now, HALF_SECOND);
    },
  };
}

export const expireCommands: CommandDefinition[] = [
  expire('expire', SECONDS),
  expire('pexpire', MILLISECONDS),
  expire('expireat', UNIX_SECONDS),
  expire('pexpireat', UNIX_MILLISECONDS),
  timeToLive('ttl', SECONDS),
  timeToLive('pttl', MILLISECONDS),
  timeToLive('expiretime', UNIX_SECONDS),
  timeToLive('pexpiretime', UNIX_MILLISECONDS),
  {
    name: 'persist',
    arity: 2,
    flags: ['write', 'fast'],
    acl: ['keyspace'],
    keys: [key(1, ['RW', 'update'])],
    run({ db }, [, name]) {
      if (db.findAny(name) === undefined || !db.persist(name)) return 0;
      db.changed(name, 'generic', 'persist');
      return 1;
    },
  },
];
