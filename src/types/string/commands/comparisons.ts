import { bytesOf, type StringValue } from '../../../data/byte-buffer';
import { xxh3 } from '../../../data/xxh3';
import { cString } from '../../../kernel/commands/arguments';
import { error } from '../../../kernel/commands/errors';
import { value, type Option } from '../../../kernel/commands/options';
import type { Bytes } from '../../../protocol/reply';

/** What SET and DELEX may ask of a key's present value. */
export interface Comparison {
  readonly expected: Bytes;
  readonly isOfDigest: boolean;
  readonly wantsEqual: boolean;
}

const DIGEST_LENGTH = 16;

export const digestOf = (present: StringValue): Bytes => xxh3(bytesOf(present));

const comparison = (isOfDigest: boolean, wantsEqual: boolean, since = '8.4'): Option<Comparison> =>
  value((expected) => ({ expected, isOfDigest, wantsEqual }), { since });

export const COMPARISONS = {
  ifeq: comparison(false, true, '8.4 valkey-8.1'),
  ifne: comparison(false, false),
  ifdeq: comparison(true, true),
  ifdne: comparison(true, false),
};

/** A missing key equals nothing. */
export function holdsFor({ expected, isOfDigest, wantsEqual }: Comparison, present: StringValue | undefined): boolean {
  if (present === undefined) return !wantsEqual;
  if (!isOfDigest) return (present.length === expected.length && present.toString() === expected) === wantsEqual;
  if (expected.length !== DIGEST_LENGTH) throw error(`must be exactly ${DIGEST_LENGTH} hexadecimal characters`);
  return (digestOf(present) === cString(expected).toLowerCase()) === wantsEqual;
}
