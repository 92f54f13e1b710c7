import type { Dict } from '../../data/dict';
import { parseInt64, type Int64 } from '../../data/integer';
import { asRecord, BadShape, nameToBytes, nameToPlain, scalarToBytes, scalarToPlain } from '../../data/plain/text';
import { compareIds, formatId, isMinId, MIN_ID, parseId, type StreamId } from '../../data/stream-id';
import type { PlainContext } from '../../kernel/value-types';
import type { Bytes } from '../../protocol/reply';
import { ConsumerGroup, inTurn, sortedByName, UNKNOWN, type Consumer } from './group';
import type { PlainConsumer, PlainGroup, PlainStream } from './shapes';
import { newStream, type Stream } from './stream';

const countToPlain = (count: Int64): number | string => (typeof count === 'number' ? count : `${count}`);

function fieldsToPlain(fields: readonly Bytes[]): PlainStream['$stream'][string] {
  const names = fields.filter((_, i) => i % 2 === 0).map(nameToPlain);
  const object = Object.fromEntries(names.map((name, i) => [name, scalarToPlain(fields[2 * i + 1])]));
  const kept = Object.keys(object);
  return names.every((name, i) => kept[i] === name) ? object : fields.map(scalarToPlain);
}

function consumerToPlain({ pending, seenTime, activeTime }: Consumer): PlainConsumer {
  const plain: PlainConsumer['pending'] = {};
  for (const entry of pending) {
    plain[formatId(entry)] = { deliveries: countToPlain(entry.deliveryCount), deliveredAt: entry.deliveryTime };
  }
  return { pending: plain, seenAt: seenTime, ...(activeTime !== UNKNOWN && { activeAt: activeTime }) };
}

function byName<T extends { name: Bytes }, Plain>(items: Dict<T>, toPlain: (item: T) => Plain): Record<string, Plain> {
  return Object.fromEntries(sortedByName(items).map((item) => [nameToPlain(item.name), toPlain(item)]));
}

function groupToPlain({ lastId, entriesRead, consumers, nobody }: ConsumerGroup): PlainGroup {
  const released = inTurn(nobody.pending).map((entry) => [formatId(entry), countToPlain(entry.deliveryCount)]);
  return {
    lastId: formatId(lastId),
    ...(entriesRead !== UNKNOWN && { entriesRead: countToPlain(entriesRead) }),
    ...(consumers.size > 0 && { consumers: byName(consumers, consumerToPlain) }),
    ...(released.length > 0 && { released: Object.fromEntries(released) }),
  };
}

/** Leaves out the bookkeeping that follows from the entries. */
export function streamToPlain(stream: Stream): PlainStream {
  return {
    $stream: Object.fromEntries(stream.range().map((entry) => [formatId(entry), fieldsToPlain(entry.fields)])),
    ...(stream.groups.size > 0 && { $groups: byName(stream.groups, groupToPlain) }),
    ...(compareIds(stream.lastId, stream.lastEntry ?? MIN_ID) !== 0 && { $lastId: formatId(stream.lastId) }),
    ...(!isMinId(stream.maxDeletedId) && { $maxDeletedId: formatId(stream.maxDeletedId) }),
    ...(stream.entriesAdded !== stream.length && { $entriesAdded: countToPlain(stream.entriesAdded) }),
  };
}

function toId(source: unknown): StreamId {
  const id = parseId(scalarToBytes(source));
  if (!id) throw new BadShape(`${JSON.stringify(String(source))} is no stream id`);
  return id;
}

function toCount(source: unknown): Int64 {
  const count = parseInt64(scalarToBytes(source));
  if (count === undefined || count < 0)
    throw new BadShape(`${JSON.stringify(String(source))} is no whole number from 0 up`);
  return count;
}

function toFields(source: unknown): Bytes[] {
  const fields = Array.isArray(source)
    ? Array.from(source, scalarToBytes)
    : Object.entries(asRecord(source)).flatMap(([name, value]) => [nameToBytes(name), scalarToBytes(value)]);
  if (fields.length === 0 || fields.length % 2 === 1)
    throw new BadShape('a stream entry needs fields, each with a value');
  return fields;
}

function toGroup(name: Bytes, source: unknown, now: number): ConsumerGroup {
  const {
    lastId = '0',
    entriesRead,
    consumers = {},
    released = {},
  } = asRecord(source, 'lastId', 'entriesRead', 'consumers', 'released');
  const group = new ConsumerGroup(name, toId(lastId), entriesRead === undefined ? UNKNOWN : toCount(entriesRead));
  for (const [consumerName, plain] of Object.entries(asRecord(consumers))) {
    const { pending = {}, seenAt = now, activeAt } = asRecord(plain, 'pending', 'seenAt', 'activeAt');
    const activeTime = activeAt === undefined ? UNKNOWN : Number(toCount(activeAt));
    const consumer = group.addConsumer(nameToBytes(consumerName), Number(toCount(seenAt)), activeTime);
    for (const [id, delivery] of Object.entries(asRecord(pending))) {
      const { deliveries = 1, deliveredAt = now } = asRecord(delivery, 'deliveries', 'deliveredAt');
      group.assign(toId(id), consumer, Number(toCount(deliveredAt)), toCount(deliveries));
    }
  }
  for (const [id, count] of Object.entries(asRecord(released))) group.assign(toId(id), group.nobody, 0, toCount(count));
  return group;
}

export function streamFromPlain(source: unknown, { now, config }: PlainContext): Stream {
  const plain = asRecord(source, '$stream', '$groups', '$lastId', '$maxDeletedId', '$entriesAdded');
  const stream = newStream(config);
  const entries = Object.entries(asRecord(plain.$stream)).map(([id, fields]) => [toId(id), toFields(fields)] as const);
  for (const [id, fields] of entries.sort(([a], [b]) => compareIds(a, b))) {
    if (compareIds(id, stream.lastId) <= 0) throw new BadShape(`the stream id ${formatId(id)} is zero or comes twice`);
    stream.append(id, fields);
  }
  const lastId = toId(plain.$lastId ?? formatId(stream.lastId));
  stream.maxDeletedId = toId(plain.$maxDeletedId ?? '0');
  stream.entriesAdded = toCount(plain.$entriesAdded ?? stream.length);
  if (compareIds(lastId, stream.lastId) < 0) throw new BadShape('$lastId is below the last entry');
  if (stream.entriesAdded < stream.length) throw new BadShape('$entriesAdded is below the number of entries');
  stream.moveLastId(lastId);
  for (const [name, group] of Object.entries(asRecord(plain.$groups ?? {}))) {
    stream.groups.set(nameToBytes(name), toGroup(nameToBytes(name), group, now));
  }
  return stream;
}
