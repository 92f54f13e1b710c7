import { INT64_MAX } from '../../../data/integer';
import { parseUint64, type Uint64 } from '../../../data/stream-id';
import { cString, integer } from '../../../kernel/commands/arguments';
import { error } from '../../../kernel/commands/errors';
import { bignum, type Bytes, type Reply } from '../../../protocol/reply';
import { MAX_INDEX, offsetBy } from '../array';

export function arrayIndex(arg: Bytes, greatest = MAX_INDEX): Uint64 {
  const index = parseUint64(cString(arg));
  if (index === undefined || index > greatest) throw error('invalid array index');
  return index;
}

/** The cursor with which ARINSERT goes on at an index. */
export const cursorBefore = (index: Uint64): Uint64 | undefined => (index === 0 ? undefined : offsetBy(index, -1));

export function parseLimit(arg: Bytes): number {
  const limit = integer(arg);
  if (limit <= 0) throw error('LIMIT must be positive');
  return limit;
}

/** An integer reply cannot hold the upper half of the indexes. */
export const indexReply = (index: Uint64): Reply =>
  typeof index === 'bigint' && index > INT64_MAX ? bignum(`${index}`) : index;
