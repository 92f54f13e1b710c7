import { difference, type StreamId } from '../../data/stream-id';
import { ENTRY_FLAG } from '../../rdb/format';
import { packListpack, type Element } from '../../rdb/listpack';
import type { Output } from '../../rdb/output';
import { inTurn, sortedByName, type ConsumerGroup } from './group';
import type { Idempotence } from './idempotence';
import type { StreamNode } from './node';
import type { StreamVersion } from './read-rdb';
import type { Stream } from './stream';

const RAW_ID_LENGTH = 16;

function writeId(output: Output, { ms, seq }: StreamId): void {
  output.number(ms);
  output.number(seq);
}

function writeRawId(output: Output, { ms, seq }: StreamId): void {
  output.bigEndian64(ms);
  output.bigEndian64(seq);
}

/** In the layout that `readNode` describes. */
function elementsOf(node: StreamNode): Element[] {
  const { entries, liveCount, fieldNames } = node;
  const elements: Element[] = [liveCount, entries.length - liveCount, fieldNames.length, ...fieldNames, 0];
  for (const { ms, seq, fields, isDeleted } of entries) {
    const start = elements.length;
    const shares = node.sharesFieldNames(fields);
    const flags = (isDeleted ? ENTRY_FLAG.deleted : 0) | (shares ? ENTRY_FLAG.sharesFieldNames : 0);
    elements.push(flags, difference(ms, node.ms), difference(seq, node.seq));
    if (!shares) elements.push(fields.length / 2);
    for (let i = 0; i < fields.length; i++) if (!shares || i % 2 === 1) elements.push(fields[i]);
    elements.push(elements.length - start);
  }
  return elements;
}

function writeGroup(output: Output, group: ConsumerGroup, version: StreamVersion): void {
  output.string(group.name);
  writeId(output, group.lastId);
  if (version > 1) output.number(group.entriesRead);
  output.number(group.pending.size);
  for (const entry of group.pending) {
    writeRawId(output, entry);
    output.signed(entry.deliveryTime, 8);
    output.number(entry.deliveryCount);
  }
  output.number(group.consumers.size);
  for (const consumer of sortedByName(group.consumers)) {
    output.string(consumer.name);
    output.signed(consumer.seenTime, 8);
    if (version > 2) output.signed(consumer.activeTime, 8);
    output.number(consumer.pending.size);
    for (const entry of consumer.pending) writeRawId(output, entry);
  }
  if (version < 5) return;
  output.number(group.nobody.pending.size);
  for (const entry of inTurn(group.nobody.pending)) writeRawId(output, entry);
}

function writeIdempotence(output: Output, { duration, size, producers, added, duplicates }: Idempotence): void {
  output.number(duration);
  output.number(size);
  output.number(producers?.size ?? 0);
  for (const [producer, messages] of producers ?? []) {
    output.string(producer);
    output.number(messages.size);
    for (const [name, id] of messages) {
      output.string(name);
      writeId(output, id);
    }
  }
  output.number(added);
  output.number(duplicates);
}

export function writeStream(output: Output, stream: Stream, version: StreamVersion): void {
  output.number(stream.nodes.size);
  for (const node of stream.nodes) {
    output.number(RAW_ID_LENGTH);
    writeRawId(output, node);
    output.blob(packListpack(elementsOf(node)));
  }
  output.number(stream.length);
  writeId(output, stream.lastId);
  if (version > 1) {
    writeId(output, stream.firstId);
    writeId(output, stream.maxDeletedId);
    output.number(stream.entriesAdded);
  }
  output.number(stream.groups.size);
  for (const group of sortedByName(stream.groups)) writeGroup(output, group, version);
  if (version > 3) writeIdempotence(output, stream.idempotence);
}
