import { Behaviour } from '../../../kernel/behaviour';
import type { Client } from '../../../kernel/client';
import { indexRange, int64, integer, negatable, oneOf } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error, noSuchKey } from '../../../kernel/commands/errors';
import { OK, type Bytes, type Reply } from '../../../protocol/reply';
import { List, type End } from '../list';

export const pushEvent = (end: End): string => (end === 'left' ? 'lpush' : 'rpush');

function push(name: string, end: End, creates: boolean): CommandDefinition {
  return {
    name,
    arity: -3,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['list'],
    keys: [key(1, ['RW', 'insert'])],
    run({ db, server }, args) {
      const list = creates ? db.obtain(args[1], List) : db.find(args[1], List);
      if (!list) return 0;
      list.pushAll(end, args.slice(2), server.config);
      db.changed(args[1], 'list', pushEvent(end), args.length - 2);
      return list.size;
    },
  };
}

function insert({ db, server }: Client, [, name, where, pivot, element]: Bytes[]): Reply {
  const side = oneOf(where, 'before', 'after');
  const list = db.find(name, List);
  if (!list) return 0;
  list.makeRoomFor(element, server.config);
  let index = 0;
  while (index < list.size && list.at(index) !== pivot) index++;
  if (index === list.size) return -1;
  list.insert(side === 'after' ? index + 1 : index, element, server.config);
  db.changed(name, 'list', 'linsert');
  return list.size;
}

function set({ db, server }: Client, [, name, indexArg, element]: Bytes[]): Reply {
  const list = db.find(name, List);
  if (!list) throw noSuchKey();
  // Redis 8.0 keeps only the low 32 bits of this index.
  const index = Number(BigInt.asIntN(32, BigInt(int64(indexArg))));
  list.makeRoomFor(element, server.config);
  if (list.at(index) === undefined) throw error('index out of range');
  list.replace(index < 0 ? index + list.size : index, element, server.config);
  db.changed(name, 'list', 'lset');
  return OK;
}

function remove({ db, server }: Client, [, name, countArg, element]: Bytes[]): Reply {
  const count = negatable(countArg);
  const removed = db
    .find(name, List)
    ?.remove(element, Math.abs(count) || Infinity, count < 0 ? 'right' : 'left', server.config);
  if (removed) db.changed(name, 'list', 'lrem', removed);
  return removed ?? 0;
}

/** Whether WATCH and caches hear of an LTRIM that removes nothing. */
export const IDLE_TRIM_IS_CHANGE = new Behaviour(true);

function trim({ db, server }: Client, args: Bytes[]): Reply {
  const first = integer(args[2]);
  const last = integer(args[3]);
  const list = db.find(args[1], List);
  if (!list) return OK;
  const { size } = list;
  const [start, end] = indexRange(first, last, size);
  while (list.size > end) list.pop('right', server.config);
  while (list.size > end - start) list.pop('left', server.config);
  if (list.size < size || IDLE_TRIM_IS_CHANGE.in(server)) db.changed(args[1], 'list', 'ltrim', size - list.size);
  else db.noted(args[1], 'list', 'ltrim');
  return OK;
}

export const editCommands: CommandDefinition[] = [
  push('lpush', 'left', true),
  push('rpush', 'right', true),
  push('lpushx', 'left', false),
  push('rpushx', 'right', false),
  {
    name: 'linsert',
    arity: 5,
    flags: ['write', 'denyoom'],
    acl: ['list'],
    keys: [key(1, ['RW', 'insert'])],
    run: insert,
  },
  { name: 'lset', arity: 4, flags: ['write', 'denyoom'], acl: ['list'], keys: [key(1, ['RW', 'update'])], run: set },
  { name: 'lrem', arity: 4, flags: ['write'], acl: ['list'], keys: [key(1, ['RW', 'delete'])], run: remove },
  { name: 'ltrim', arity: 4, flags: ['write'], acl: ['list'], keys: [key(1, ['RW', 'delete'])], run: trim },
];
