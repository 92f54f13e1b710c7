import { ByteBuffer, stringReply } from '../../../data/byte-buffer';
import type { Client } from '../../../kernel/client';
import { REMOVE_IF_PAST } from '../../../kernel/commands/behaviours';
import { key, keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import { declareOptions, exclusive, flag } from '../../../kernel/commands/options';
import type { Bytes, Reply } from '../../../protocol/reply';
import { EXPIRY_TIMES, parseDeadline } from './expiry';

export const GETEX_OPTIONS = declareOptions({ expiry: exclusive({ ...EXPIRY_TIMES, persist: flag() }) });

function getex(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  const name = args[1];
  const { expiry } = GETEX_OPTIONS.parse(client, args, 2);
  const value = db.readString(name);
  if (value === undefined) return null;
  const deadline = typeof expiry === 'object' ? parseDeadline(client, expiry.time, expiry.form) : undefined;
  if (deadline === undefined) {
    if (expiry === 'persist' && db.persist(name)) db.changed(name, 'generic', 'persist');
  } else if (deadline <= server.now) {
    REMOVE_IF_PAST.in(server)(db, name);
  } else {
    db.setExpiry(name, deadline);
    db.changed(name, 'generic', 'expire');
  }
  return stringReply(value);
}

export const getCommands: CommandDefinition[] = [
  {
    name: 'get',
    arity: 2,
    flags: ['readonly', 'fast'],
    acl: ['string'],
    keys: [key(1, ['RO', 'access'])],
    run: ({ db }, args) => stringReply(db.readString(args[1])),
  },
  {
    name: 'getex',
    arity: -2,
    flags: ['write', 'fast'],
    acl: ['string'],
    keys: [key(1, ['RW', 'access', 'update'])],
    run: getex,
  },
  {
    name: 'getdel',
    arity: 2,
    flags: ['write', 'fast'],
    acl: ['string'],
    keys: [key(1, ['RW', 'access', 'delete'])],
    run({ db }, [, name]) {
      const value = db.readString(name);
      db.delete(name);
      return stringReply(value);
    },
  },
  {
    name: 'mget',
    arity: -2,
    flags: ['readonly', 'fast'],
    acl: ['string'],
    tips: ['request_policy:multi_shard'],
    keys: [keyRange(1, ['RO', 'access'])],
    run: ({ db }, args) =>
      args.slice(1).map((name) => {
        const value = db.readAny(name);
        return typeof value === 'string' || value instanceof ByteBuffer ? stringReply(value) : null;
      }),
  },
  {
    name: 'strlen',
    arity: 2,
    flags: ['readonly', 'fast'],
    acl: ['string'],
    keys: [key(1, ['RO'])],
    run: ({ db }, [, name]) => db.readString(name)?.length ?? 0,
  },
];
