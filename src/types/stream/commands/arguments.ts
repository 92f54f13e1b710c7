import { UINT64_MAX } from '../../../data/integer';
import { idAfter, idBefore, MAX_ID, MIN_ID, parseId, type StreamId, type Uint64 } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import { cString } from '../../../kernel/commands/arguments';
import { error } from '../../../kernel/commands/errors';
import { ReplyError, type Bytes } from '../../../protocol/reply';
import { ANNOUNCES_EVERY_CONSUMER } from '../behaviours';
import type { Consumer, ConsumerGroup } from '../group';
import { Stream } from '../stream';

const MAX_ID_LENGTH = 127;

/** What Redis reads of an id: a C string in a small buffer. */
export const idText = (arg: Bytes): Bytes => (arg.length > MAX_ID_LENGTH ? '' : cString(arg));

/** `ms-seq`, or `ms` alone. */
export function entryId(arg: Bytes, missingSeq: Uint64 = 0): StreamId {
  const id = parseId(idText(arg), missingSeq);
  if (!id) throw error('Invalid stream ID specified as stream command argument');
  return id;
}

export const entryIds = (args: Bytes[], from: number): StreamId[] => args.slice(from).map((arg) => entryId(arg));

/** An id, or `-` or `+` for the least and the greatest. */
export function boundId(arg: Bytes, missingSeq: Uint64 = 0): StreamId {
  const text = idText(arg);
  return text === '-' ? MIN_ID : text === '+' ? MAX_ID : entryId(arg, missingSeq);
}

/** The first id of an interval; `(` leaves the given one out. */
export function startId(arg: Bytes): StreamId {
  const id = arg[0] === '(' ? idAfter(entryId(arg.slice(1))) : boundId(arg);
  if (!id) throw error('invalid start ID for the interval');
  return id;
}

export function endId(arg: Bytes): StreamId {
  const id = arg[0] === '(' ? idBefore(entryId(arg.slice(1), UINT64_MAX)) : boundId(arg, UINT64_MAX);
  if (!id) throw error('invalid end ID for the interval');
  return id;
}

export const readGroup = ({ db }: Client, key: Bytes, name: Bytes, context?: string): [Stream, ConsumerGroup] =>
  withGroup(db.read(key, Stream), key, name, context);

/** The stream found at a key and one of its groups, both of which must exist. */
export function withGroup(stream: Stream | undefined, key: Bytes, name: Bytes, context = ''): [Stream, ConsumerGroup] {
  const group = stream?.groups.get(name);
  if (stream && group) return [stream, group];
  throw new ReplyError(`NOGROUP No such key '${cString(key)}' or consumer group '${cString(name)}'${context}`);
}

/** A group that must exist, as XGROUP and XINFO look for it. */
export function groupOf(stream: Stream, key: Bytes, name: Bytes): ConsumerGroup {
  const group = stream.groups.get(name);
  if (group) return group;
  throw new ReplyError(`NOGROUP No such consumer group '${cString(name)}' for key name '${cString(key)}'`);
}

/** Reports a change to a stream's bookkeeping. Unlike one to its entries, that breaks no WATCH and wakes nobody. */
export function noteChange({ db }: Client, key: Bytes, event: string): void {
  db.noted(key, 'stream', event, 1);
}

/** The consumer that is reading or claiming now; it comes into being on first use. */
export function seeConsumer(client: Client, key: Bytes, group: ConsumerGroup, name: Bytes, isAsked = false): Consumer {
  const { now } = client.server;
  let consumer = group.consumers.get(name);
  if (!consumer) {
    consumer = group.addConsumer(name, now);
    if (isAsked || ANNOUNCES_EVERY_CONSUMER.in(client.server)) noteChange(client, key, 'xgroup-createconsumer');
    else client.db.noted(key, 'stream', undefined, 1);
  }
  consumer.seenTime = now;
  return consumer;
}
