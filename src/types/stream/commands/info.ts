import type { IdIndex } from '../../../data/id-index';
import { formatId, MAX_ID, MIN_ID } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import { integer, keyword } from '../../../kernel/commands/arguments';
import { container, key, type CommandDefinition, type Handler } from '../../../kernel/commands/define';
import { badSubcommand, noSuchKey } from '../../../kernel/commands/errors';
import { record } from '../../../kernel/commands/record';
import type { Bytes, Reply } from '../../../protocol/reply';
import { sortedByName, UNKNOWN, type Consumer, type ConsumerGroup, type PendingEntry } from '../group';
import { COUNTING, lagOf } from '../progress';
import { Stream } from '../stream';
import { groupOf } from './arguments';
import { entryReply } from './entries';

const DEFAULT_FULL_COUNT = 10;

type Facts = Record<string, Reply>;

function existingStream({ db }: Client, args: Bytes[]): Stream {
  const stream = db.read(args[2], Stream);
  if (!stream) throw noSuchKey();
  return stream;
}

const progressOf = ({ server }: Client, stream: Stream, group: ConsumerGroup): Facts => ({
  'last-delivered-id': formatId(group.lastId),
  'entries-read': group.entriesRead === UNKNOWN ? null : group.entriesRead,
  lag: lagOf(stream, group, COUNTING.in(server)),
});

function pendingFacts(pending: IdIndex<PendingEntry>, count: number, namesOwner: boolean): Facts {
  const rows: Reply[] = [];
  for (const entry of pending) {
    const owner = namesOwner ? [entry.consumer.name] : [];
    if (rows.push([formatId(entry), ...owner, entry.deliveryTime, entry.deliveryCount]) >= count) break;
  }
  return { 'pel-count': pending.size, pending: rows };
}

function fullGroup(client: Client, stream: Stream, group: ConsumerGroup, count: number): Reply {
  const fullConsumer = ({ name, seenTime, activeTime, pending }: Consumer): Reply =>
    record({ name, 'seen-time': seenTime, 'active-time': activeTime, ...pendingFacts(pending, count, false) });
  return record({
    name: group.name,
    ...progressOf(client, stream, group),
    ...pendingFacts(group.pending, count, true),
    consumers: sortedByName(group.consumers).map(fullConsumer),
  });
}

function fullFacts(client: Client, stream: Stream, args: Bytes[]): Facts {
  const hasCount = args.length === 6 && keyword(args[4]) === 'count';
  if (keyword(args[3]) !== 'full' || (args.length > 4 && !hasCount)) throw badSubcommand(args);
  const given = hasCount ? integer(args[5]) : DEFAULT_FULL_COUNT;
  const count = given < 0 ? DEFAULT_FULL_COUNT : given || Infinity;
  return {
    entries: stream.range(MIN_ID, MAX_ID, count).map(entryReply),
    groups: sortedByName(stream.groups).map((group) => fullGroup(client, stream, group, count)),
  };
}

const briefFacts = ({ groups, firstEntry, lastEntry }: Stream): Facts => ({
  groups: groups.size,
  'first-entry': firstEntry ? entryReply(firstEntry) : null,
  'last-entry': lastEntry ? entryReply(lastEntry) : null,
});

function streamInfo(client: Client, args: Bytes[]): Reply {
  const stream = existingStream(client, args);
  return record({
    length: stream.length,
    'radix-tree-keys': stream.nodes.size,
    'radix-tree-nodes': stream.radixNodeCount,
    'last-generated-id': formatId(stream.lastId),
    'max-deleted-entry-id': formatId(stream.maxDeletedId),
    'entries-added': stream.entriesAdded,
    'recorded-first-entry-id': formatId(stream.firstId),
    ...(args.length > 3 ? fullFacts(client, stream, args) : briefFacts(stream)),
  });
}

function groupsInfo(client: Client, args: Bytes[]): Reply {
  const stream = existingStream(client, args);
  return sortedByName(stream.groups).map((group) =>
    record({
      name: group.name,
      consumers: group.consumers.size,
      pending: group.pending.size,
      ...progressOf(client, stream, group),
    }),
  );
}

function consumersInfo(client: Client, args: Bytes[]): Reply {
  const { consumers } = groupOf(existingStream(client, args), args[2], args[3]);
  const since = (time: number): number => (time === UNKNOWN ? UNKNOWN : Math.max(client.server.now - time, 0));
  return sortedByName(consumers).map(({ name, pending, seenTime, activeTime }) =>
    record({ name, pending: pending.size, idle: since(seenTime), inactive: since(activeTime) }),
  );
}

const subcommand = (name: string, arity: number, run: Handler): CommandDefinition => ({
  name,
  arity,
  flags: ['readonly'],
  acl: ['stream'],
  keys: [key(2, ['RO', 'access'])],
  run,
});

export const xinfo: CommandDefinition = container(
  'xinfo',
  ['stream'],
  [
    { ...subcommand('consumers', 4, consumersInfo), tips: ['nondeterministic_output'] },
    subcommand('groups', 3, groupsInfo),
    subcommand('stream', -3, streamInfo),
  ],
);
