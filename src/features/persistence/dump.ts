import { addInt64, INT64_MIN, type Int64 } from '../../data/integer';
import type { Client } from '../../kernel/client';
import { int64, integer } from '../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import { declareOptions, exclusive, flag, value } from '../../kernel/commands/options';
import { OK, ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { Memory } from '../eviction/memory';
import { payloadOf, valueOf } from './payloads';

const MAX_FREQUENCY = 255;

interface Usage {
  idleSeconds?: number;
  frequency?: number;
}

function parseIdleTime(arg: Bytes): Usage {
  const idleSeconds = integer(arg);
  if (idleSeconds < 0) throw error('Invalid IDLETIME value, must be >= 0');
  return { idleSeconds };
}

function parseFrequency(arg: Bytes): Usage {
  const frequency = integer(arg);
  if (frequency < 0 || frequency > MAX_FREQUENCY) {
    throw error(`Invalid FREQ value, must be >= 0 and <= ${MAX_FREQUENCY}`);
  }
  return { frequency };
}

const RESTORE_OPTIONS = declareOptions({
  replace: flag(),
  absttl: flag(),
  usage: exclusive({ idletime: value(parseIdleTime), freq: value(parseFrequency) }),
});

function parseExpiry(arg: Bytes, from: number): Int64 | undefined {
  const ttl = int64(arg);
  if (ttl < 0) throw error('Invalid TTL value, must be >= 0');
  // In Redis a sum that overflows wraps round into the past.
  return ttl === 0 ? undefined : (addInt64(ttl, from) ?? INT64_MIN);
}

function restore(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  const [, name, ttl, payload] = args;
  const { replace: replaces, absttl: isAbsolute, usage } = RESTORE_OPTIONS.parse(client, args, 4);
  const { idleSeconds, frequency } = usage ?? {};
  if (!replaces && db.findAny(name) !== undefined) throw new ReplyError('BUSYKEY Target key name already exists.');
  const expiry = parseExpiry(ttl, isAbsolute ? 0 : server.now);
  const value = valueOf(server, payload);
  if (expiry !== undefined && expiry <= server.now) {
    db.delete(name);
    return OK;
  }
  const previous = db.peek(name);
  db.remove(name);
  db.put(name, value);
  if (expiry !== undefined) db.setExpiry(name, expiry);
  if (idleSeconds !== undefined) {
    db.keyspace.usedAt[db.keyspace.values.slotOf(name)] = Math.max(server.stamp / 1000 - idleSeconds, 0);
  }
  if (frequency !== undefined) server.get(Memory).frequencies?.set(db.keyspace, name, frequency);
  db.changed(name, 'generic', 'restore');
  db.noteOverwritten(name, previous, value);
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
    run({ db, server }, args) {
      const value = db.readAny(args[1]);
      return value === undefined ? null : payloadOf(server, value);
    },
  },
  restoreCommand,
  { ...restoreCommand, name: 'restore-asking', flags: [...restoreCommand.flags, 'asking'] },
];
