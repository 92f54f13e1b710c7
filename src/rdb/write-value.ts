import { BloomFilter } from '../types/bloom/filter';
import { ByteBuffer } from '../data/byte-buffer';
import { Hash } from '../types/hash/hash';
import { JsonDocument } from '../types/json/document';
import { List } from '../types/list/list';
import { MemberSet } from '../types/set/set';
import { SortedSet } from '../types/sorted-set/sorted-set';
import { Stream } from '../types/stream/stream';
import type { Value } from '../data/value';
import { formatDouble } from '../protocol/double';
import type { Bytes } from '../protocol/reply';
import { LIST_NODE, TYPE } from './format';
import { packIntset } from '../types/set/intset';
import { packListpack, type Element } from './listpack';
import { writeDocument, writeFilter } from './modules';
import type { Output } from './output';
import { writeStream } from '../types/stream/write-rdb';

/** Redis's default size for a node of a list. */
const LIST_NODE_BYTES = 8192;
const SHORT_STRING_LENGTH = 64;

/** Writes the value's type, and the key if there is one, which come before its contents. */
type Begin = (type: number) => void;

function writeList(output: Output, list: List, begin: Begin): void {
  const nodes: Bytes[][] = [];
  let room = 0;
  for (const element of list.slice()) {
    const size = element.length + 2;
    if (size > room) {
      nodes.push([]);
      room = LIST_NODE_BYTES;
    }
    nodes[nodes.length - 1].push(element);
    room -= size;
  }
  begin(TYPE.listOfListpacks);
  output.number(nodes.length);
  for (const node of nodes) {
    const isOversized = node[0].length > LIST_NODE_BYTES;
    output.number(isOversized ? LIST_NODE.element : LIST_NODE.listpack);
    if (isOversized) output.string(node[0]);
    else output.blob(packListpack(node));
  }
}

function writeSet(output: Output, set: MemberSet, begin: Begin): void {
  const members = set.toArray();
  if (set.encoding === 'hashtable') {
    begin(TYPE.set);
    output.number(members.length);
    for (const member of members) output.string(member);
  } else {
    begin(set.encoding === 'intset' ? TYPE.intset : TYPE.setListpack);
    output.blob(set.encoding === 'intset' ? packIntset(members) : packListpack(members));
  }
}

function writeSortedSet(output: Output, set: SortedSet, begin: Begin): void {
  if (set.encoding === 'listpack') {
    const elements: Element[] = [];
    set.forEach((member, score) => elements.push(member, formatDouble(score)));
    begin(TYPE.sortedSetListpack);
    return output.blob(packListpack(elements));
  }
  begin(TYPE.sortedSet);
  output.number(set.size);
  const write = (member: Bytes, score: number): void => {
    output.string(member);
    output.double(score);
  };
  set.visitRange(0, set.size, write, true);
}

function writeHash(output: Output, hash: Hash, begin: Begin): void {
  const earliest = hash.expiries?.size ? Number(hash.expiries.earliest) : undefined;
  if (earliest === undefined) {
    begin(hash.isCompact ? TYPE.hashListpack : TYPE.hash);
  } else {
    begin(hash.isCompact ? TYPE.expiringHashListpack : TYPE.expiringHash);
    output.signed(earliest, 8);
  }
  if (hash.isCompact) {
    const elements: Element[] = [];
    hash.forEach((value, field) => {
      elements.push(field, value);
      if (earliest !== undefined) elements.push(hash.expiryOf(field) ?? 0);
    });
    return output.blob(packListpack(elements));
  }
  output.number(hash.size);
  hash.forEach((value, field) => {
    if (earliest !== undefined) output.number(Number(hash.expiryOf(field) ?? earliest - 1) - earliest + 1);
    output.string(field);
    output.string(value);
  });
}

/** Writes a value in the layout that Redis 8.0 uses for its encoding. A file has a key with it, and a payload none. */
export function writeValue(output: Output, value: Value, key?: Bytes): void {
  const begin: Begin = (type) => {
    output.byte(type);
    if (key !== undefined) output.string(key);
  };
  if (typeof value === 'string' || value instanceof ByteBuffer) {
    begin(TYPE.string);
    if (typeof value === 'string' || value.length < SHORT_STRING_LENGTH) output.string(value.toString());
    else output.blob(value.view());
  } else if (value instanceof Hash) {
    writeHash(output, value, begin);
  } else if (value instanceof List) {
    writeList(output, value, begin);
  } else if (value instanceof MemberSet) {
    writeSet(output, value, begin);
  } else if (value instanceof SortedSet) {
    writeSortedSet(output, value, begin);
  } else if (value instanceof Stream) {
    begin(TYPE.stream3);
    writeStream(output, value);
  } else if (value instanceof JsonDocument) {
    begin(TYPE.module);
    writeDocument(output, value);
  } else if (value instanceof BloomFilter) {
    begin(TYPE.module);
    writeFilter(output, value);
  } else {
    throw new TypeError(`a value of the type ${value.type} cannot be saved`);
  }
}
