import type { Value } from '../../data/value';
import type { Bytes } from '../../protocol/reply';
import { RdbError } from '../../rdb/codes';
import type { EncodingLimits } from '../../rdb/format';
import { openPayload, sealPayload } from '../../rdb/payload';
import { readValue } from '../../rdb/read-value';
import { writeValue } from '../../rdb/write-value';
import { error } from '../../kernel/commands/errors';

export const payloadOf = (value: Value): Buffer => sealPayload((output) => writeValue(output, value));

export function valueOf(payload: Bytes, limits: EncodingLimits): Value {
  const input = openPayload(payload);
  if (!input) throw error('DUMP payload version or checksum are wrong');
  try {
    const value = readValue(input, input.byte(), limits);
    if (typeof value === 'string' || !value.isEmpty) return value;
  } catch (cause) {
    if (!(cause instanceof RdbError)) throw cause;
  }
  throw error('Bad data format');
}
