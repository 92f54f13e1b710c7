import type { Int64 } from '../../data/integer';
import { cloneValue, type Value } from '../../data/value';
import type { Client } from '../../kernel/client';
import { int32 } from '../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../kernel/commands/define';
import { error, noSuchKey } from '../../kernel/commands/errors';
import { declareOptions, flag, values } from '../../kernel/commands/options';
import type { Database } from '../../kernel/database';
import { OK, type Bytes, type Reply, type ReplyError } from '../../protocol/reply';
import { databaseAt, refuseInCluster } from './databases';

const sameObjects = (): ReplyError => error('source and destination objects are the same');

function place(db: Database, name: Bytes, value: Value, deadline: Int64 | undefined): void {
  db.remove(name);
  db.put(name, value);
  if (deadline !== undefined) db.setExpiry(name, deadline);
}

/** Returns whether it renamed. */
function rename({ db }: Client, [, from, to]: Bytes[], overwrites: boolean): boolean {
  const value = db.findAny(from);
  if (value === undefined) throw noSuchKey();
  if (from === to || (!overwrites && db.findAny(to) !== undefined)) return false;
  const previous = db.peek(to);
  place(db, to, value, db.expiryOf(from));
  db.remove(from);
  db.changed(from, 'generic', 'rename_from', 0);
  db.changed(to, 'generic', 'rename_to');
  db.noteOverwritten(to, previous, value);
  return true;
}

function move(client: Client, [, name, index]: Bytes[]): Reply {
  const { db } = client;
  refuseInCluster(client, 'MOVE');
  const target = databaseAt(client, int32(index));
  if (target === db) throw sameObjects();
  const value = db.findAny(name);
  if (value === undefined || target.findAny(name) !== undefined) return 0;
  place(target, name, value, db.expiryOf(name));
  db.remove(name);
  db.changed(name, 'generic', 'move_from', 0);
  target.changed(name, 'generic', 'move_to');
  return 1;
}

const COPY_OPTIONS = declareOptions({
  replace: flag(),
  db: values(1, ([index], client) => databaseAt(client, int32(index))),
});

function copy(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  const [, from, to] = args;
  const { replace: overwrites, db: target = db } = COPY_OPTIONS.parse(client, args, 3);
  if (target === db && from === to) throw sameObjects();
  const value = db.readAny(from);
  if (value === undefined || (!overwrites && target.findAny(to) !== undefined)) return 0;
  if (client.server.modules.types.of(value).refusesCopy) throw error('not supported for this module key');
  const previous = target.peek(to);
  place(target, to, cloneValue(value), db.expiryOf(from));
  target.changed(to, 'generic', 'copy_to');
  target.noteOverwritten(to, previous, value);
  return 1;
}

export const moveCommands: CommandDefinition[] = [
  {
    name: 'rename',
    arity: 3,
    flags: ['write'],
    acl: ['keyspace'],
    keys: [key(1, ['RW', 'access', 'delete']), key(2, ['OW', 'update'])],
    run(client, args) {
      rename(client, args, true);
      return OK;
    },
  },
  {
    name: 'renamenx',
    arity: 3,
    flags: ['write', 'fast'],
    acl: ['keyspace'],
    keys: [key(1, ['RW', 'access', 'delete']), key(2, ['OW', 'insert'])],
    run: (client, args) => +rename(client, args, false),
  },
  {
    name: 'copy',
    arity: -3,
    flags: ['write', 'denyoom'],
    acl: ['keyspace'],
    keys: [key(1, ['RO', 'access']), key(2, ['OW', 'update'])],
    run: copy,
  },
  {
    name: 'move',
    arity: 3,
    flags: ['write', 'fast'],
    acl: ['keyspace'],
    keys: [key(1, ['RW', 'access', 'update'])],
    run: move,
  },
];
