import type { Client } from '../../../kernel/client';
import { integer, oneOf } from '../../../kernel/commands/arguments';
import { error, wrongArity } from '../../../kernel/commands/errors';
import type { Bytes, Reply } from '../../../protocol/reply';
import { MAX_INDEX, offsetBy, SparseArray } from '../array';
import { backFrom } from '../ring';
import { arrayIndex, indexReply, parseLimit } from './arguments';

const MAX_RANGE_LENGTH = 1_000_000;

export const arlen = ({ db }: Client, args: Bytes[]): Reply => indexReply(db.read(args[1], SparseArray)?.length ?? 0);

export const arcount = ({ db }: Client, args: Bytes[]): Reply => db.read(args[1], SparseArray)?.count ?? 0;

export function arnext({ db }: Client, args: Bytes[]): Reply {
  const next = db.read(args[1], SparseArray)?.nextIndex ?? 0;
  return next > MAX_INDEX ? null : indexReply(next);
}

export function armget({ db }: Client, args: Bytes[]): Reply[] {
  const array = db.read(args[1], SparseArray);
  return args
    .slice(2)
    .map((arg) => arrayIndex(arg))
    .map((index) => array?.get(index) ?? null);
}

export const arget = (client: Client, args: Bytes[]): Reply => armget(client, args)[0];

export function argetrange({ db }: Client, args: Bytes[]): Reply {
  const [from, to] = [arrayIndex(args[2]), arrayIndex(args[3])];
  const array = db.read(args[1], SparseArray);
  const distance = Number(BigInt(to) - BigInt(from));
  const length = Math.abs(distance) + 1;
  if (length > MAX_RANGE_LENGTH) throw error(`range exceeds maximum of ${MAX_RANGE_LENGTH} items`);
  return Array.from({ length }, (_, i) => array?.get(offsetBy(from, distance < 0 ? -i : i)) ?? null);
}

export function arscan({ db }: Client, args: Bytes[]): Reply {
  const [from, to] = [arrayIndex(args[2]), arrayIndex(args[3])];
  if (args.length !== 4 && args.length !== 6) throw wrongArity('arscan');
  const limit = args.length === 6 && oneOf(args[4], 'limit') ? parseLimit(args[5]) : Infinity;
  const found: Reply[] = [];
  db.read(args[1], SparseArray)?.scan(from, to, (value, index) => found.push([indexReply(index), value]) < limit);
  return found;
}

export function arlastitems({ db }: Client, args: Bytes[]): Reply {
  const count = integer(args[2], 'invalid COUNT');
  if (count <= 0) return [];
  if (args.length > 4) throw wrongArity('arlastitems');
  const isNewestFirst = args.length === 4 && oneOf(args[3], 'rev');
  const array = db.read(args[1], SparseArray);
  if (!array) return [];
  const places = backFrom(array, array.cursor ?? offsetBy(array.length, -1), Math.min(count, array.count));
  const items = Array.from(places, (value) => value ?? null);
  return isNewestFirst ? items : items.reverse();
}
