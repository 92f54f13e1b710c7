import { ByteBuffer } from '../data/byte-buffer';
import { List } from '../types/list/list';
import type { Value } from '../data/value';
import { MAX_BYTES_LENGTH } from '../protocol/bytes';
import { PREFIX, unrepresentable } from './codes';
import {
  expiringHashOf,
  hashOf,
  readExpiringFields,
  readList,
  readListNode,
  readSortedSet,
  readStrings,
  readTextScore,
  setOf,
  sortedSetOf,
} from './collections';
import { TYPE, type EncodingLimits } from './format';
import type { Input } from './input';
import { readIntset } from '../types/set/intset';
import { readListpack } from './listpack';
import { readModuleValue } from './modules';
import { readStream } from '../types/stream/read-rdb';
import { readZiplist, readZipmap } from './ziplist';

/** A bitmap of the greatest size is a little too long for a JavaScript string. */
function readString(input: Input): Value {
  if (input.peek() !== PREFIX.length32 && input.peek() !== PREFIX.lzf) return input.string();
  const blob = input.blob();
  return blob.length > MAX_BYTES_LENGTH ? ByteBuffer.from(blob) : blob.toString('latin1');
}

/** Reads a value in any layout of Redis up to 8.0. A collection may come out empty. Throws an RdbError. */
export function readValue(input: Input, type: number, limits: EncodingLimits): Value {
  switch (type) {
    case TYPE.string:
      return readString(input);

    case TYPE.list:
      return List.from(readStrings(input), limits);
    case TYPE.listZiplist:
      return List.from(readZiplist(input.blob()), limits);
    case TYPE.listOfZiplists:
      return readList(input, () => readZiplist(input.blob()), limits);
    case TYPE.listOfListpacks:
      return readList(input, readListNode, limits);

    case TYPE.set:
      return setOf(readStrings(input), limits);
    case TYPE.intset:
      return setOf(readIntset(input.blob()), limits);
    case TYPE.setListpack:
      return setOf(readListpack(input.blob()), limits, 'listpack');

    case TYPE.sortedSetOfText:
      return readSortedSet(input, readTextScore, limits);
    case TYPE.sortedSet:
      return readSortedSet(input, () => input.double(), limits);
    case TYPE.sortedSetZiplist:
      return sortedSetOf(readZiplist(input.blob()), limits);
    case TYPE.sortedSetListpack:
      return sortedSetOf(readListpack(input.blob()), limits);

    case TYPE.hash:
      return hashOf(readStrings(input, 2), limits);
    case TYPE.hashZipmap:
      return hashOf(readZipmap(input.blob()), limits);
    case TYPE.hashZiplist:
      return hashOf(readZiplist(input.blob()), limits);
    case TYPE.hashListpack:
      return hashOf(readListpack(input.blob()), limits);
    case TYPE.expiringHash:
      return expiringHashOf(readExpiringFields(input), limits);
    case TYPE.expiringHashListpack:
      // The earliest expiry, which the fields repeat.
      input.skip(8);
      return expiringHashOf(readListpack(input.blob()), limits);

    case TYPE.stream1:
      return readStream(input, 1);
    case TYPE.stream2:
      return readStream(input, 2);
    case TYPE.stream3:
      return readStream(input, 3);

    case TYPE.module:
      return readModuleValue(input);
    default:
      throw unrepresentable(`a record of the unknown type ${type}`);
  }
}
