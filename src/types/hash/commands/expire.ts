import type { Client } from '../../../kernel/client';
import { keyword } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import {
  allowsExpiry,
  EXPIRY_CONDITIONS,
  fromDeadline,
  MILLISECONDS,
  SECONDS,
  UNIX_MILLISECONDS,
  UNIX_SECONDS,
  type TimeForm,
} from '../../../kernel/commands/expiry-options';
import type { Bytes, Reply } from '../../../protocol/reply';
import { Hash } from '../hash';
import { expireField, hasLiveField, parseFieldDeadline, parseFields, reportExpiry } from './fields';

export const NO_FIELD = -2;
export const NO_EXPIRY = -1;
export const REFUSED = 0;
export const CHANGED = 1;
export const DELETED = 2;

/** A field's time to live is rounded up, where a key's is rounded to the nearest second. */
const ROUND_UP = 999;

const changing = { flags: ['write', 'fast'], acl: ['hash'], keys: [key(1, ['RW', 'update'])] } as const;

function expire(name: string, form: TimeForm): CommandDefinition {
  return {
    name,
    arity: -6,
    ...changing,
    run(client, args) {
      const hash = client.db.find(args[1], Hash);
      const deadline = parseFieldDeadline(client, args[2], form);
      const condition = EXPIRY_CONDITIONS.find((word) => word === keyword(args[3]));
      const fields = parseFields(args, condition ? 4 : 3, 'Parameter `numFields` should be greater than 0');
      hash?.allowExpiries();
      const results = fields.map((field) => {
        if (!hash?.fields.has(field)) return NO_FIELD;
        if (condition && !allowsExpiry(condition, hash.expiryOf(field), deadline)) return REFUSED;
        return expireField(client, hash, field, deadline) ? CHANGED : DELETED;
      });
      reportExpiry(
        client,
        args[1],
        deadline,
        fields.filter((_, i) => results[i] >= CHANGED),
      );
      return results;
    },
  };
}

function timeToLive(name: string, form: TimeForm): CommandDefinition {
  return {
    name,
    arity: -5,
    flags: ['readonly', 'fast'],
    acl: ['hash'],
    tips: form.isRelative ? ['nondeterministic_output'] : [],
    keys: [key(1, ['RO', 'access'])],
    run(client, args) {
      const hash = client.db.read(args[1], Hash);
      return parseFields(args, 2).map((field) => {
        if (!hasLiveField(client, hash, field)) return NO_FIELD;
        const deadline = hash.expiryOf(field);
        return deadline === undefined ? NO_EXPIRY : fromDeadline(deadline, form, client.server.now, ROUND_UP);
      });
    },
  };
}

function persist(client: Client, args: Bytes[]): Reply {
  const hash = client.db.find(args[1], Hash);
  const fields = parseFields(args, 2);
  const results = fields.map((field) => {
    if (!hasLiveField(client, hash, field)) return NO_FIELD;
    return hash.persist(field) ? CHANGED : NO_EXPIRY;
  });
  const persisted = fields.filter((_, i) => results[i] === CHANGED);
  // However many fields there are, this counts as one change.
  if (persisted.length > 0) client.db.changed(args[1], 'hash', 'hpersist', 1, persisted);
  return results;
}

type Declare = (name: string, form: TimeForm) => CommandDefinition;

/** The four commands that set a field's expiry, and the four that read it. */
export const inEveryTimeForm = (setter: Declare, reader: Declare): CommandDefinition[] => [
  setter('hexpire', SECONDS),
  setter('hpexpire', MILLISECONDS),
  setter('hexpireat', UNIX_SECONDS),
  setter('hpexpireat', UNIX_MILLISECONDS),
  reader('httl', SECONDS),
  reader('hpttl', MILLISECONDS),
  reader('hexpiretime', UNIX_SECONDS),
  reader('hpexpiretime', UNIX_MILLISECONDS),
];

export const expireCommands: CommandDefinition[] = [
  ...inEveryTimeForm(expire, timeToLive),
  { name: 'hpersist', arity: -5, ...changing, run: persist },
];
