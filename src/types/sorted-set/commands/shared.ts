import type { Client } from '../../../kernel/client';
import { key } from '../../../kernel/commands/define';
import { double, pairs, type Bytes, type Reply } from '../../../protocol/reply';
import { SortedSet, type Entry } from '../sorted-set';
import type { Visitor } from '../tree';

export const READS_KEY = [key(1, ['RO', 'access'])];
export const DESTINATION = key(1, ['OW', 'update']);

/** Lists the members that a walk visits. */
export function membersReply(withScores: boolean, walk: (visit: Visitor) => void): Reply {
  const items: Reply[] = [];
  walk(withScores ? (member, score) => items.push(member, double(score)) : (member) => items.push(member));
  return withScores ? pairs(items) : items;
}

/** Writes a command's result to its destination, and gives the result's size. */
export function storeResult({ db, server }: Client, destination: Bytes, entries: Entry[], event: string): number {
  db.store(destination, SortedSet.from(entries, server.config), 'zset', event);
  return entries.length;
}
