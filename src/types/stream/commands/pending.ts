import { compareIds, formatId } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import { integer, keyword } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { syntaxError } from '../../../kernel/commands/errors';
import { NULL_ARRAY, type Bytes, type Reply } from '../../../protocol/reply';
import { sortedByName, type ConsumerGroup } from '../group';
import { Stream } from '../stream';
import { endId, entryIds, readGroup, startId } from './arguments';

function xack({ db }: Client, args: Bytes[]): Reply {
  const group = db.read(args[1], Stream)?.groups.get(args[2]);
  if (!group) return 0;
  const acknowledged = entryIds(args, 3).filter((id) => group.acknowledge(id)).length;
  db.noted(args[1], 'stream', undefined, acknowledged);
  return acknowledged;
}

function summarize({ pending: { size, first, last }, consumers }: ConsumerGroup): Reply {
  if (!first || !last) return [0, null, null, NULL_ARRAY];
  const owners = sortedByName(consumers).filter(({ pending }) => pending.size > 0);
  return [size, formatId(first), formatId(last), owners.map(({ name, pending }) => [name, `${pending.size}`])];
}

function xpending(client: Client, args: Bytes[]): Reply {
  if (args.length === 3) return summarize(readGroup(client, args[1], args[2])[1]);
  if (args.length < 6 || args.length > 9) throw syntaxError();
  const hasIdle = keyword(args[3]) === 'idle';
  const minIdle = hasIdle ? integer(args[4]) : 0;
  const at = hasIdle ? 5 : 3;
  if (args.length < at + 3) throw syntaxError();
  const count = integer(args[at + 2]);
  const start = startId(args[at]);
  const end = endId(args[at + 1]);

  const [, group] = readGroup(client, args[1], args[2]);
  const owner = args.length > at + 3 ? group.consumers.get(args[at + 3]) : group;
  const { now } = client.server;
  const rows: Reply[] = [];
  for (const entry of owner?.pending.from(start) ?? []) {
    if (rows.length >= count || compareIds(entry, end) > 0) break;
    const idle = group.idleTime(entry, now);
    if (idle < minIdle) continue;
    rows.push([formatId(entry), entry.consumer.name, idle === Infinity ? -1 : idle, entry.deliveryCount]);
  }
  return rows;
}

export const pendingCommands: CommandDefinition[] = [
  { name: 'xack', arity: -4, flags: ['write', 'fast'], acl: ['stream'], keys: [key(1, ['RW', 'update'])], run: xack },
  {
    name: 'xpending',
    arity: -3,
    flags: ['readonly'],
    acl: ['stream'],
    tips: ['nondeterministic_output'],
    keys: [key(1, ['RO', 'access'])],
    run: xpending,
  },
];
