import { formatId, idAfter, MAX_ID, MIN_ID, type StreamId } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import { cString, integer, keyword, timeoutInMilliseconds } from '../../../kernel/commands/arguments';
import { keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import { error, syntaxError } from '../../../kernel/commands/errors';
import type { KeyReference } from '../../../kernel/commands/key-specs';
import { declareOptions, flag, refused, value, values } from '../../../kernel/commands/options';
import { keyed, NULL_ARRAY, type Bytes, type Reply } from '../../../protocol/reply';
import { BEFORE_LAST, SEES_EVERY_CONSUMER } from '../behaviours';
import { deliverAgain, type Consumer, type ConsumerGroup } from '../group';
import { marksOf } from '../marks';
import type { StreamEntry } from '../node';
import { advanceGroup, COUNTING } from '../progress';
import { Stream } from '../stream';
import { entryId, readGroup, seeConsumer } from './arguments';
import { entryReply } from './entries';
import { claimIdle, timeUntilIdle, unclaimedReply } from './read-claims';

interface ReadRequest {
  keys: Bytes[];
  /** One for each key, as written. */
  ids: Bytes[];
  count: number;
  /** Undefined when the read does not block. */
  timeout?: number;
  reader?: { readonly group: Bytes; readonly consumer: Bytes };
  needsAck: boolean;
  /** With CLAIM: how long an entry must have been pending for the reader to take it over. */
  minIdle?: number;
}

const onlyForGroups = (name: string) => (): Error =>
  error(`The ${name} option is only supported by XREADGROUP. You called XREAD instead.`);

function parseMinIdle(arg: Bytes): number {
  const minIdle = integer(arg, 'min-idle-time is not an integer or out of range');
  if (minIdle < 0) throw error('min-idle-time must be a positive integer');
  return minIdle;
}

const CLAIM = { since: '8.4' };
const COMMON = {
  block: values(1, ([arg], { server }) => timeoutInMilliseconds(arg, server.stamp)),
  count: value(integer),
};
const OPTIONS = {
  xread: declareOptions({
    ...COMMON,
    group: refused(onlyForGroups('GROUP'), 2),
    noack: refused(onlyForGroups('NOACK')),
    claim: refused(onlyForGroups('CLAIM'), 1, CLAIM),
  }),
  xreadgroup: declareOptions({
    ...COMMON,
    group: values(2, ([group, consumer]) => ({ group, consumer })),
    noack: flag(),
    claim: value(parseMinIdle, CLAIM),
  }),
};

function parseRead(client: Client, args: Bytes[], name: keyof typeof OPTIONS): ReadRequest {
  const { options, next } = OPTIONS[name].parseLeading(client, args, 1);
  const index = next + 1;
  const remaining = args.length - index;
  if (remaining <= 0 || keyword(args[next]) !== 'streams') throw syntaxError();
  if (remaining % 2 === 1) {
    const expected = name === 'xread' ? "ID, '+', or '$'" : "ID or '>'";
    throw error(`Unbalanced '${name}' list of streams: for each stream key an ${expected} must be specified.`);
  }
  const { count = 0, block, group, noack, claim } = options;
  return {
    keys: args.slice(index, index + remaining / 2),
    ids: args.slice(index + remaining / 2),
    count: count > 0 ? count : Infinity,
    timeout: block,
    reader: group,
    needsAck: !noack,
    minIdle: claim,
  };
}

function entriesAfter(stream: Stream | undefined, id: StreamId, count: number): StreamEntry[] {
  const start = idAfter(id);
  return stream && start ? stream.range(start, MAX_ID, count) : [];
}

/** The id after which XREAD reads. */
function readPosition({ server }: Client, arg: Bytes, stream: Stream | undefined): StreamId {
  switch (cString(arg)) {
    case '$':
      return stream?.lastId ?? MIN_ID;
    case '+':
      return stream ? BEFORE_LAST.in(server)(stream) : MIN_ID;
    case '>':
      throw error('The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.');
    default:
      return entryId(arg);
  }
}

function xread(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  const { keys, ids, count, timeout } = parseRead(client, args, 'xread');
  const positions = keys.map((key, i) => readPosition(client, ids[i], db.read(key, Stream)));
  const found: Reply[] = [];
  keys.forEach((key, i) => {
    marksOf(db).noteReader(key, client.origin);
    // Redis looks each key up a second time, which shows in its hits and misses.
    const entries = entriesAfter(db.read(key, Stream), positions[i], count);
    if (entries.length > 0) found.push(key, entries.map(entryReply));
  });
  if (found.length > 0) return keyed(found);
  if (timeout === undefined) return NULL_ARRAY;
  const pinned = ids.map((id, i) => (cString(id) === '$' ? formatId(positions[i]) : id));
  const again = args.slice(0, -ids.length).concat(pinned);
  return client.block({ keys, type: 'stream', timeout, timeoutReply: NULL_ARRAY, args: again });
}

/** The id after which XREADGROUP reads a consumer's history. The greatest id, like `>`, asks for new entries instead. */
function historyPosition(arg: Bytes): StreamId {
  const text = cString(arg);
  if (text !== '$' && text !== '+') return text === '>' ? MAX_ID : entryId(arg);
  throw error(
    `The ${text} ID is meaningless in the context of XREADGROUP: you want to read the history of this consumer by ` +
      `specifying a proper ID, or use the > ID to get new messages. The ${text} ID would just return an empty result set.`,
  );
}

function readHistory(
  { server }: Client,
  stream: Stream,
  group: ConsumerGroup,
  consumer: Consumer,
  start: StreamId,
  count: number,
): Reply[] {
  const replies: Reply[] = [];
  for (const pending of consumer.pending.from(start)) {
    const entry = stream.get(pending);
    if (entry) group.redeliver(pending, consumer, server.now, deliverAgain(pending));
    if (replies.push(entry ? entryReply(entry) : [formatId(pending), NULL_ARRAY]) >= count) break;
  }
  return replies;
}

function deliver(
  { server }: Client,
  stream: Stream,
  group: ConsumerGroup,
  entries: StreamEntry[],
  owner: Consumer | undefined,
): void {
  const counting = COUNTING.in(server);
  for (const entry of entries) {
    advanceGroup(stream, group, entry, counting);
    if (!owner) continue;
    owner.activeTime = owner.seenTime;
    group.assign(entry, owner, owner.seenTime, 1);
  }
}

function xreadgroup(client: Client, args: Bytes[]): Reply {
  const { keys, ids, count, timeout, reader, needsAck, minIdle } = parseRead(client, args, 'xreadgroup');
  if (!reader) throw error('Missing GROUP option for XREADGROUP');
  const positions = keys.map((key, i) => {
    readGroup(client, key, reader.group, ' in XREADGROUP with GROUP option');
    return historyPosition(ids[i]);
  });
  const found: Reply[] = [];
  keys.forEach((key, i) => {
    const [stream, group] = readGroup(client, key, reader.group);
    const historyStart = idAfter(positions[i]);
    if (!historyStart && !SEES_EVERY_CONSUMER.in(client.server) && entriesAfter(stream, group.lastId, 1).length === 0)
      return;
    const consumer = seeConsumer(client, key, group, reader.consumer);
    if (historyStart) {
      found.push(key, readHistory(client, stream, group, consumer, historyStart, count));
    } else {
      const claimed = minIdle === undefined ? [] : claimIdle(client, stream, group, consumer, minIdle, count);
      const entries = claimed.length < count ? entriesAfter(stream, group.lastId, count - claimed.length) : [];
      if (claimed.length + entries.length === 0) return;
      deliver(client, stream, group, entries, needsAck ? consumer : undefined);
      client.db.noted(key, 'stream', undefined, 1);
      found.push(key, claimed.concat(entries.map(minIdle === undefined ? entryReply : unclaimedReply)));
    }
  });
  if (found.length > 0) return keyed(found);
  if (timeout === undefined) return NULL_ARRAY;
  const retriesAfter = minIdle === undefined ? undefined : timeUntilIdle(client, keys, reader.group, minIdle);
  return client.block({ keys, type: 'stream', timeout, timeoutReply: NULL_ARRAY, wakesOnDelete: true, retriesAfter });
}

export const OPTION_LENGTHS = new Map([
  ['block', 2],
  ['claim', 2],
  ['count', 2],
  ['group', 3],
  ['noack', 1],
]);

/** Steps over the options, since a group or a consumer may itself be called STREAMS. */
export function findStreamKeys(args: Bytes[]): KeyReference[] | undefined {
  let at = 1;
  while (at < args.length && keyword(args[at]) !== 'streams') at += OPTION_LENGTHS.get(keyword(args[at])) ?? Infinity;
  const length = (args.length - at - 1) / 2;
  if (length < 1 || length % 1 !== 0) return undefined;
  return Array.from({ length }, (_, i) => ({ index: at + 1 + i, flags: ['RO', 'access'] }));
}

const keysAfterStreams = (from: number): CommandDefinition['keys'] => [
  keyRange({ keyword: 'STREAMS', from }, ['RO', 'access', 'incomplete'], { limit: 2 }),
];

export const readCommands: CommandDefinition[] = [
  {
    name: 'xread',
    arity: -4,
    flags: ['readonly', 'blocking'],
    acl: ['stream'],
    keys: keysAfterStreams(1),
    findKeys: findStreamKeys,
    run: xread,
  },
  {
    name: 'xreadgroup',
    arity: -7,
    flags: ['write', 'blocking'],
    acl: ['stream'],
    keys: keysAfterStreams(4),
    findKeys: findStreamKeys,
    run: xreadgroup,
  },
];
