import { stringReply } from '../../../data/byte-buffer';
import type { Int64 } from '../../../data/integer';
import { Behaviour } from '../../../kernel/behaviour';
import type { Client } from '../../../kernel/client';
import { keyword } from '../../../kernel/commands/arguments';
import { key, keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import { wrongArity } from '../../../kernel/commands/errors';
import { MILLISECONDS, SECONDS, type TimeForm } from '../../../kernel/commands/expiry-options';
import { declareOptions, exclusive, flag } from '../../../kernel/commands/options';
import type { Database } from '../../../kernel/database';
import { OK, type Bytes, type Reply } from '../../../protocol/reply';
import { COMPARISONS, holdsFor } from './comparisons';
import { EXPIRY_TIMES, parseDeadline } from './expiry';

function write(db: Database, name: Bytes, value: Bytes, keepsExpiry = false): Reply {
  db.overwrite(name, value, keepsExpiry);
  db.changed(name, 'string', 'set');
  return OK;
}

function writeUntil({ db }: Client, name: Bytes, value: Bytes, deadline: Int64): Reply {
  write(db, name, value);
  db.setExpiry(name, deadline);
  db.noted(name, 'generic', 'expire');
  return OK;
}

/** What SET with a time in the past does, if not write a key that then expires. */
export const SET_IF_PAST = new Behaviour<((db: Database, name: Bytes) => unknown) | undefined>(undefined);

/** Whether the look at a value to compare it counts as a hit. */
export const COMPARISON_IS_HIT = new Behaviour(true);

const SET_OPTIONS = declareOptions({
  condition: exclusive({ nx: flag(), xx: flag(), ...COMPARISONS }),
  expiry: exclusive({ ...EXPIRY_TIMES, keepttl: flag() }),
  get: flag(),
});

function setWithOptions(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  const [, name, value] = args;
  const { condition, expiry, get: returnsOld } = SET_OPTIONS.parse(client, args, 3);
  const deadline = typeof expiry === 'object' ? parseDeadline(client, expiry.time, expiry.form) : undefined;
  const old = returnsOld ? stringReply(db.readString(name)) : null;
  if (typeof condition === 'object') {
    const isHit = db.findAny(name) !== undefined && COMPARISON_IS_HIT.in(client.server);
    const present = isHit ? db.readString(name) : db.findString(name);
    if (!holdsFor(condition, present)) return old;
  } else if (condition && (db.findAny(name) === undefined) === (condition === 'xx')) return old;

  const ifPast = deadline !== undefined && deadline <= client.server.now && SET_IF_PAST.in(client.server);
  if (ifPast) ifPast(db, name);
  else if (deadline !== undefined) writeUntil(client, name, value, deadline);
  else write(db, name, value, expiry === 'keepttl');
  return returnsOld ? old : OK;
}

function setWithTime(name: string, form: TimeForm): CommandDefinition {
  return {
    name,
    arity: 4,
    flags: ['write', 'denyoom'],
    acl: ['string'],
    keys: [key(1, ['OW', 'update'])],
    run: (client, args) => writeUntil(client, args[1], args[3], parseDeadline(client, args[2], form)),
  };
}

/** Returns whether it wrote. */
function setMany({ db, command }: Client, args: Bytes[], onlyIfAllNew: boolean): boolean {
  if (args.length % 2 === 0) throw wrongArity(`${command?.name}`);
  if (onlyIfAllNew && args.some((name, i) => i % 2 === 1 && db.findAny(name) !== undefined)) return false;
  for (let i = 1; i < args.length; i += 2) write(db, args[i], args[i + 1]);
  return true;
}

export const assignCommands: CommandDefinition[] = [
  {
    name: 'set',
    arity: -3,
    flags: ['write', 'denyoom'],
    acl: ['string'],
    keys: [key(1, ['RW', 'access', 'update', 'variable_flags'])],
    findKeys: (args) => [
      { index: 1, flags: args.slice(3).map(keyword).includes('get') ? ['RW', 'access', 'update'] : ['OW', 'update'] },
    ],
    run: (client, args) => (args.length === 3 ? write(client.db, args[1], args[2]) : setWithOptions(client, args)),
  },
  setWithTime('setex', SECONDS),
  setWithTime('psetex', MILLISECONDS),
  {
    name: 'setnx',
    arity: 3,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['string'],
    keys: [key(1, ['OW', 'insert'])],
    run: (client, args) => +setMany(client, args, true),
  },
  {
    name: 'getset',
    arity: 3,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['string'],
    keys: [key(1, ['RW', 'access', 'update'])],
    run({ db }, [, name, value]) {
      const old = stringReply(db.readString(name));
      write(db, name, value);
      return old;
    },
  },
  {
    name: 'mset',
    arity: -3,
    flags: ['write', 'denyoom'],
    acl: ['string'],
    tips: ['request_policy:multi_shard', 'response_policy:all_succeeded'],
    keys: [keyRange(1, ['OW', 'update'], { step: 2 })],
    run(client, args) {
      setMany(client, args, false);
      return OK;
    },
  },
  {
    name: 'msetnx',
    arity: -3,
    flags: ['write', 'denyoom'],
    acl: ['string'],
    keys: [keyRange(1, ['OW', 'insert'], { step: 2 })],
    run: (client, args) => +setMany(client, args, true),
  },
];
