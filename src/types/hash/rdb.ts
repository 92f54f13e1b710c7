import { parseInt64, type Int64 } from '../../data/integer';
import type { Config } from '../../kernel/config/definitions';
import type { NativeForm } from '../../kernel/value-types';
import type { Bytes } from '../../protocol/reply';
import { damaged, RdbError, unrepresentable, VALKEY_RDB_VERSION } from '../../rdb/codes';
import { countGroups, readStrings, repeatedElement } from '../../rdb/collections';
import { FIRST_VERSION_WITH, TYPE, type Begin } from '../../rdb/format';
import type { Input } from '../../rdb/input';
import { packListpack, readListpack, type Element } from '../../rdb/listpack';
import type { Output } from '../../rdb/output';
import { packZiplist, readZiplist, readZipmap } from '../../rdb/ziplist';
import { Hash } from './hash';

/** The latest time at which a hash field can expire. */
const MAX_FIELD_EXPIRY = 2 ** 48 - 1;

/** From `[field, value…]`, or from larger groups that start so. */
function hashOf(elements: Bytes[], limits: Config, groupSize = 2): Hash {
  const hash = new Hash();
  countGroups(elements, groupSize);
  for (let i = 0; i < elements.length; i += groupSize) {
    if (!hash.set(elements[i], elements[i + 1], limits)) throw repeatedElement();
  }
  return hash;
}

/** From `[field, value, expiry…]`, where 0 is no expiry. */
function expiringHashOf(elements: Bytes[], limits: Config, latest: Int64 = MAX_FIELD_EXPIRY): Hash {
  const hash = hashOf(elements, limits, 3);
  // Backward, since a field goes ahead of those that expire with it.
  for (let i = elements.length - 3; i >= 0; i -= 3) {
    const at = parseInt64(elements[i + 2]);
    if (at === undefined || at < 0) throw damaged("a field's expiry is out of range");
    if (at > latest) throw new RdbError('it holds a hash field whose expiry is later than Redis allows');
    if (at !== 0) hash.setExpiry(elements[i], at);
  }
  return hash;
}

/** The earliest expiry comes first, and each field's is counted from the millisecond before it. */
function readExpiringFields(input: Input): Bytes[] {
  const base = Number(input.signed(8)) - 1;
  const elements: Bytes[] = [];
  input.repeat(() => {
    const offset = input.length();
    elements.push(input.string(), input.string(), `${offset && base + offset}`);
  });
  return elements;
}

/** Valkey gives each field its expiry after its value. */
export const NO_VALKEY_EXPIRY = -1;

export function readValkeyHash(input: Input, limits: Config, latest?: Int64): Hash {
  // A release candidate of Redis 7.4 gave the same byte to another layout.
  if (input.version !== VALKEY_RDB_VERSION)
    throw unrepresentable(`a record of the unknown type ${TYPE.valkeyExpiringHash}`);
  const elements: Bytes[] = [];
  input.repeat(() => {
    const [field, value, at] = [input.string(), input.string(), input.signed(8)];
    elements.push(field, value, `${at === NO_VALKEY_EXPIRY ? 0 : at || 1}`);
  });
  return expiringHashOf(elements, limits, latest);
}

function writeHash(output: Output, hash: Hash, begin: Begin, rdbVersion: number): void {
  if (hash.isCompact && rdbVersion < FIRST_VERSION_WITH.listpacks) {
    const elements: Bytes[] = [];
    hash.forEach((value, field) => elements.push(field, value));
    begin(TYPE.hashZiplist);
    return output.blob(packZiplist(elements));
  }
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

export const hashRdb: NativeForm<Hash> = {
  layouts: {
    [TYPE.hash]: (input, limits) => hashOf(readStrings(input, 2), limits),
    [TYPE.hashZipmap]: (input, limits) => hashOf(readZipmap(input.blob()), limits),
    [TYPE.hashZiplist]: (input, limits) => hashOf(readZiplist(input.blob()), limits),
    [TYPE.hashListpack]: (input, limits) => hashOf(readListpack(input.blob()), limits),
    [TYPE.valkeyExpiringHash]: readValkeyHash,
    [TYPE.expiringHash]: (input, limits) => expiringHashOf(readExpiringFields(input), limits),
    [TYPE.expiringHashListpack](input, limits) {
      // The earliest expiry, which the fields repeat.
      input.skip(8);
      return expiringHashOf(readListpack(input.blob()), limits);
    },
  },
  write: writeHash,
};
