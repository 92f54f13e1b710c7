import { parseInt64, type Int64 } from '../../data/integer';
import { compareIds, formatId, idAfter, toUint64, type StreamId, type Uint64 } from '../../data/stream-id';
import type { Config } from '../../kernel/config/definitions';
import type { Bytes } from '../../protocol/reply';
import { damaged } from '../../rdb/codes';
import { ENTRY_FLAG } from '../../rdb/format';
import { Input } from '../../rdb/input';
import { readListpack } from '../../rdb/listpack';
import { ConsumerGroup, type Consumer } from './group';
import { IDEMPOTENCE, Idempotence } from './idempotence';
import { StreamNode, type StreamEntry } from './node';
import { entriesAddedUpTo } from './progress';
import { newStream, type Stream } from './stream';

/**
 * 2 (Redis 7.0) adds the counters behind a group's lag, 3 (7.2) each consumer's last success, 4 (8.6) the messages
 * that producers sent lately, and 5 (8.8) the entries that XNACK has released.
 */
export type StreamVersion = 1 | 2 | 3 | 4 | 5;

interface StoredNode {
  readonly id: StreamId;
  readonly fieldNames: Bytes[];
  entries: StreamEntry[];
}

const malformed = (): Error => damaged('a stream is malformed');

const readId = (input: Input): StreamId => ({ ms: input.number(), seq: input.number() });
const readRawId = (input: Input): StreamId => ({ ms: input.bigEndian64(), seq: input.bigEndian64() });
const readTime = (input: Input): number => Number(input.signed(8));

function offset(base: Uint64, difference: Int64): Uint64 {
  const sum = typeof base === 'number' && typeof difference === 'number' ? base + difference : -1;
  return sum >= 0 && Number.isSafeInteger(sum) ? sum : toUint64(BigInt.asUintN(64, BigInt(base) + BigInt(difference)));
}

/**
 * A node's listpack holds its counts of live and deleted entries, the shared field names and a 0. Each entry then has
 * flags, its id less the node's, its values (or a count and its own fields), and the number of those elements.
 */
function readNode(input: Input): StoredNode {
  const key = new Input(input.blob());
  const id = readRawId(key);
  if (key.remaining > 0) throw malformed();
  const elements = readListpack(input.blob());
  let at = 0;
  const take = (count: number): Bytes[] => {
    if (count < 0 || at + count > elements.length) throw malformed();
    return elements.slice(at, (at += count));
  };
  const integer = (): Int64 => {
    const value = parseInt64(elements[at++] ?? '');
    if (value === undefined) throw malformed();
    return value;
  };

  const count = Number(integer()) + Number(integer());
  const fieldNames = take(Number(integer()));
  if (integer() !== 0) throw malformed();
  const entries: StreamEntry[] = [];
  while (at < elements.length) {
    const flags = Number(integer());
    const ms = offset(id.ms, integer());
    const seq = offset(id.seq, integer());
    const shares = (flags & ENTRY_FLAG.sharesFieldNames) !== 0;
    const fields = shares ? [] : take(2 * Number(integer()));
    if (shares) take(fieldNames.length).forEach((value, i) => fields.push(fieldNames[i], value));
    integer();
    entries.push({ ms, seq, fields, isDeleted: (flags & ENTRY_FLAG.deleted) !== 0 });
  }
  if (entries.length !== count) throw malformed();
  return { id, fieldNames, entries };
}

/** Ids must ascend. Only deleted entries may break the order, as after XSETID, and those are dropped. */
function dropOutOfOrder(nodes: StoredNode[], lastId: StreamId): void {
  let bound = idAfter(lastId);
  for (const node of nodes.toReversed()) {
    const kept: StreamEntry[] = [];
    for (const entry of node.entries.reverse()) {
      if (!bound || compareIds(entry, bound) < 0) kept.push((bound = entry));
      else if (!entry.isDeleted) throw malformed();
    }
    node.entries = kept.reverse();
    if (kept.length === 0) continue;
    if (compareIds(node.id, kept[0]) > 0) throw malformed();
    bound = node.id;
  }
}

function readGroup(input: Input, stream: Stream, version: StreamVersion): void {
  const name = input.string();
  const lastId = readId(input);
  const group = new ConsumerGroup(name, lastId, version > 1 ? input.signedNumber() : entriesAddedUpTo(stream, lastId));
  if (stream.groups.has(name)) throw malformed();
  stream.groups.set(name, group);

  const unowned = new Map<Bytes, { time: number; count: Int64 }>();
  input.repeat(() => unowned.set(formatId(readRawId(input)), { time: readTime(input), count: input.signedNumber() }));
  const readPending = (consumer: Consumer): void =>
    input.repeat(() => {
      const id = readRawId(input);
      const delivery = unowned.get(formatId(id));
      if (!delivery) throw malformed();
      unowned.delete(formatId(id));
      group.assign(id, consumer, delivery.time, delivery.count);
    });
  input.repeat(() => {
    const consumerName = input.string();
    if (group.consumers.has(consumerName)) throw malformed();
    const seenTime = readTime(input);
    const consumer = group.addConsumer(consumerName, seenTime, version > 2 ? readTime(input) : seenTime);
    readPending(consumer);
  });
  if (version > 4) readPending(group.nobody);
  if (unowned.size > 0) throw malformed();
}

function readIdempotence(input: Input): Idempotence {
  const idempotence = new Idempotence(input.length(), input.length());
  const { duration, size } = idempotence;
  if (duration < 1 || duration > IDEMPOTENCE.maxDuration || size < 1 || size > IDEMPOTENCE.maxSize) throw malformed();
  input.repeat(() => {
    const producer = input.string();
    input.repeat(() => idempotence.record({ producer, name: input.string() }, readId(input)));
  });
  idempotence.added = input.length();
  idempotence.duplicates = input.length();
  return idempotence;
}

export function readStream(input: Input, version: StreamVersion, config: Config): Stream {
  const stream = newStream(config);
  const nodes: StoredNode[] = [];
  input.repeat(() => nodes.push(readNode(input)));
  const length = input.length();
  stream.lastId = readId(input);
  stream.entriesAdded = length;
  if (version > 1) {
    // The first id, which the entries give.
    input.skipNumbers(2);
    stream.maxDeletedId = readId(input);
    stream.entriesAdded = input.signedNumber();
  }

  dropOutOfOrder(nodes, stream.lastId);
  for (const { id, fieldNames, entries } of nodes) {
    const node = new StreamNode(id, fieldNames);
    for (const entry of entries) node.push(entry);
    if (entries.length > 0) stream.addNode(node);
  }
  if (stream.length !== length) throw malformed();
  input.repeat(() => readGroup(input, stream, version));
  if (version > 3) stream.idempotence = readIdempotence(input);
  return stream;
}
