import { isUtf8 } from 'node:buffer';
import { ByteBuffer } from '../data/byte-buffer';
import { Hash } from '../types/hash/hash';
import { List } from '../types/list/list';
import { MemberSet } from '../types/set/set';
import { SortedSet } from '../types/sorted-set/sorted-set';
import { Stream } from '../types/stream/stream';
import type { Value } from '../data/value';
import { MAX_BYTES_LENGTH } from '../protocol/bytes';
import type { Deployment } from '../network/deployment';
import { checkDatabase, readEntries, type Entry } from '../network/entries';
import { checkOptions } from '../data/usage';
import { withExpiry } from '../data/plain/expiring';
import {
  TAGS,
  type DatabaseChoice,
  type Dump,
  type PlainHash,
  type PlainKeys,
  type PlainValue,
  type Scalar,
} from './shapes';
import { streamToPlain } from '../types/stream/plain';
import { nameToPlain, scalarToPlain } from '../data/plain/text';

function hashToPlain(hash: Hash, now: number): PlainValue {
  const fields: [string, PlainHash[string]][] = [];
  hash.forEach((value, field) => {
    const expiresAt = hash.expiryOf(field);
    if ((expiresAt ?? Infinity) > now)
      fields.push([nameToPlain(field), withExpiry(scalarToPlain(value), expiresAt, now)]);
  });
  const plain = Object.fromEntries(fields);
  return TAGS.some((tag) => hash.fields.has(tag)) ? { $hash: plain } : plain;
}

function toPlain(value: Value, now: number): PlainValue {
  if (typeof value === 'string') return scalarToPlain(value);
  if (value instanceof ByteBuffer) {
    const bytes = value.view();
    return bytes.length <= MAX_BYTES_LENGTH && isUtf8(bytes) ? bytes.toString() : Buffer.from(bytes);
  }
  if (value instanceof Hash) return hashToPlain(value, now);
  if (value instanceof List) return value.slice().map(scalarToPlain);
  if (value instanceof MemberSet) return new Set(value.listStably().map(scalarToPlain));
  if (value instanceof Stream) return streamToPlain(value);
  if (value instanceof SortedSet) {
    const scores = new Map<Scalar, number>();
    value.visitRange(0, value.size, (member, score) => scores.set(scalarToPlain(member), score));
    return scores;
  }
  return (require('./modules') as typeof import('./modules')).moduleToPlain(value);
}

export function dump(deployment: Deployment, choice: DatabaseChoice): Dump {
  checkOptions('dump', choice, ['db']);
  const entries = readEntries(deployment);
  const { now } = deployment.layout.masters[0].server;
  const keysOf = (isWanted: (entry: Entry) => boolean): PlainKeys =>
    Object.fromEntries(
      entries
        .filter(isWanted)
        .map(({ key, value, expiresAt }) => [nameToPlain(key), withExpiry(toPlain(value, now), expiresAt, now)]),
    );
  if (choice.db !== undefined) {
    const db = checkDatabase(deployment, choice.db);
    return keysOf((entry) => entry.db === db);
  }

  const isNested = ({ db, key }: Entry): boolean => db !== 0 || key === '$db';
  const others = [...new Set(entries.filter(isNested).map(({ db }) => db))];
  const data = keysOf((entry) => !isNested(entry));
  if (others.length === 0) return data;
  const nested = others.map((db) => [db, keysOf((entry) => entry.db === db && isNested(entry))] as const);
  return Object.assign(data, { $db: Object.fromEntries(nested) });
}
