import { ByteBuffer, stringReply } from '../../data/byte-buffer';
import type { Bytes, Reply } from '../../protocol/reply';
import type { Client } from '../../state/client';
import { Options } from '../arguments';
import { key, keyRange, type CommandDefinition } from '../define';
import { syntaxError } from '../errors';
import { TIME_OPTIONS } from '../expiry-options';
import { ExpiryChoice } from './expiry';

function getex(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  const name = args[1];
  const expiry = new ExpiryChoice();
  for (const options = new Options(args, 2); options.remaining > 0;) {
    const option = options.keyword();
    if (option === 'persist') expiry.choose(option);
    else if (TIME_OPTIONS.has(option)) expiry.choose(option, options.value());
    else throw syntaxError();
  }
  const value = db.readString(name);
  if (value === undefined) return null;
  const deadline = expiry.deadline(client);
  if (deadline === undefined) {
    if (expiry.option === 'persist' && db.persist(name)) db.changed(name, 'generic', 'persist');
  } else if (deadline <= server.now) {
    db.delete(name);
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
