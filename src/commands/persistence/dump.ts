import { addInt64, INT64_MIN, type Int64 } from '../../data/integer';
import { OK, ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../state/client';
import { int64, integer, Options } from '../arguments';
import { key, type CommandDefinition } from '../define';
import { error, syntaxError } from '../errors';

const MAX_FREQUENCY = 255;

interface RestoreOptions {
  replaces?: boolean;
  isAbsolute?: boolean;
  idleSeconds?: number;
  frequency?: number;
}

const payloads = (): typeof import('./payloads') => require('./payloads') as typeof import('./payloads');

function parseRestoreOptions(args: Bytes[]): RestoreOptions {
  const parsed: RestoreOptions = {};
  for (const options = new Options(args, 4); options.remaining > 0;) {
    const option = options.keyword();
    if (option === 'replace') {
      parsed.replaces = true;
    } else if (option === 'absttl') {
      parsed.isAbsolute = true;
    } else if (option === 'idletime' && parsed.frequency === undefined) {
      parsed.idleSeconds = integer(options.value());
      if (parsed.idleSeconds < 0) throw error('Invalid IDLETIME value, must be >= 0');
    } else if (option === 'freq' && parsed.idleSeconds === undefined) {
      parsed.frequency = integer(options.value());
      if (parsed.frequency < 0 || parsed.frequency > MAX_FREQUENCY) {
        throw error(`Invalid FREQ value, must be >= 0 and <= ${MAX_FREQUENCY}`);
      }
    } else {
      throw syntaxError();
    }
  }
  return parsed;
}

function parseExpiry(arg: Bytes, from: number): Int64 | undefined {
  const ttl = int64(arg);
  if (ttl < 0) throw error('Invalid TTL value, must be >= 0');
  // In Redis a sum that overflows wraps round into the past.
  return ttl === 0 ? undefined : (addInt64(ttl, from) ?? INT64_MIN);
}

function restore({ db, server }: Client, args: Bytes[]): Reply {
  const [, name, ttl, payload] = args;
  const { replaces, isAbsolute, idleSeconds, frequency } = parseRestoreOptions(args);
  if (!replaces && db.findAny(name) !== undefined) throw new ReplyError('BUSYKEY Target key name already exists.');
  const expiry = parseExpiry(ttl, isAbsolute ? 0 : server.now);
  const value = payloads().valueOf(payload, server.config);
  if (expiry !== undefined && expiry <= server.now) {
    db.delete(name);
    return OK;
  }
  db.remove(name);
  db.put(name, value);
  if (expiry !== undefined) db.setExpiry(name, expiry);
  if (idleSeconds !== undefined) {
    db.keyspace.usedAt[db.keyspace.values.slotOf(name)] = Math.max(server.stamp / 1000 - idleSeconds, 0);
  }
  if (frequency !== undefined) server.frequencies?.set(db.keyspace, name, frequency);
  db.changed(name, 'generic', 'restore');
  return OK;
}

const restoreCommand: CommandDefinition = {
  name: 'restore',
  arity: -4,
  flags: ['write', 'denyoom'],
  acl: ['keyspace', 'dangerous'],
  keys: [key(1, ['OW', 'update'])],
  run: restore,
};

export const dumpCommands: CommandDefinition[] = [
  {
    name: 'dump',
    arity: 2,
    flags: ['readonly'],
    acl: ['keyspace'],
    tips: ['nondeterministic_output'],
    keys: [key(1, ['RO', 'access'])],
    run({ db }, args) {
      const value = db.readAny(args[1]);
      return value === undefined ? null : payloads().payloadOf(value);
    },
  },
  restoreCommand,
  { ...restoreCommand, name: 'restore-asking', flags: [...restoreCommand.flags, 'asking'] },
];
