import type { Uint64 } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import { int64 } from '../../../kernel/commands/arguments';
import { error, wrongArity } from '../../../kernel/commands/errors';
import type { Bytes, Reply } from '../../../protocol/reply';
import { MAX_INDEX, offsetBy, SparseArray } from '../array';
import { writeToRing } from '../ring';
import { arrayIndex, cursorBefore, indexReply } from './arguments';

const obtain = ({ db, server }: Client, name: Bytes): SparseArray =>
  db.find(name, SparseArray) ?? db.put(name, new SparseArray(server.config['array-slice-size']));

/** Returns how many of the indexes were empty. */
function writeRun(array: SparseArray, start: Uint64, values: Bytes[]): number {
  const before = array.count;
  values.forEach((value, i) => array.set(offsetBy(start, i), value));
  return array.count - before;
}

export function arset(client: Client, args: Bytes[]): Reply {
  const start = arrayIndex(args[2]);
  const values = args.slice(3);
  if (offsetBy(start, values.length - 1) > MAX_INDEX) throw error('array index overflow');
  const added = writeRun(obtain(client, args[1]), start, values);
  client.db.changed(args[1], 'array', 'arset', values.length);
  return added;
}

export function armset(client: Client, args: Bytes[]): Reply {
  if (args.length % 2 === 1) throw wrongArity('armset');
  const indexes = args.filter((_, i) => i >= 2 && i % 2 === 0).map((arg) => arrayIndex(arg));
  const array = obtain(client, args[1]);
  const added = indexes.filter((index, i) => array.set(index, args[3 + 2 * i])).length;
  client.db.changed(args[1], 'array', 'armset', indexes.length);
  return added;
}

export function arinsert(client: Client, args: Bytes[]): Reply {
  const values = args.slice(2);
  const array = obtain(client, args[1]);
  const last = offsetBy(array.nextIndex, values.length - 1);
  if (last > MAX_INDEX) throw error('insert index overflow');
  writeRun(array, array.nextIndex, values);
  array.cursor = last;
  client.db.changed(args[1], 'array', 'arinsert', values.length);
  return indexReply(last);
}

export function arring(client: Client, args: Bytes[]): Reply {
  const size = int64(args[2], 'invalid size');
  if (size <= 0) throw error('size must be positive');
  const array = obtain(client, args[1]);
  writeToRing(array, size, args.slice(3));
  client.db.changed(args[1], 'array', 'arring', args.length - 3);
  return array.cursor ?? null;
}

export function arseek({ db }: Client, args: Bytes[]): Reply {
  const next = arrayIndex(args[2], MAX_INDEX + 1n);
  const array = db.find(args[1], SparseArray);
  if (!array) return 0;
  array.cursor = cursorBefore(next);
  db.changed(args[1], 'array', 'arseek');
  return 1;
}

/** Each range is `width` indexes: one alone, or its two ends in either order. */
function remove({ db }: Client, args: Bytes[], width: 1 | 2, event: string): number {
  const indexes = args.slice(2).map((arg) => arrayIndex(arg));
  const array = db.find(args[1], SparseArray);
  let removed = 0;
  for (let i = 0; array && i < indexes.length; i += width) {
    const [a, b] = [indexes[i], indexes[i + width - 1]];
    removed += a < b ? array.delete(a, b) : array.delete(b, a);
  }
  if (removed > 0) db.changed(args[1], 'array', event, removed);
  return removed;
}

export const ardel = (client: Client, args: Bytes[]): Reply => remove(client, args, 1, 'ardel');

export function ardelrange(client: Client, args: Bytes[]): Reply {
  if (args.length % 2 === 1) throw wrongArity('ardelrange');
  return remove(client, args, 2, 'ardelrange');
}
