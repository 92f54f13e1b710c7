import type { Value } from '../../data/value';
import { error } from '../../kernel/commands/errors';
import type { Server } from '../../kernel/server';
import type { Bytes } from '../../protocol/reply';
import { RdbError } from '../../rdb/codes';
import { openPayload, sealPayload } from '../../rdb/payload';

export const payloadOf = ({ profile, modules }: Server, value: Value): Buffer =>
  sealPayload(profile.rdbVersion, (output) => modules.types.write(output, value));

export function valueOf({ modules, config, profile }: Server, payload: Bytes): Value {
  const input = openPayload(payload, profile.rdbVersion);
  if (!input) throw error('DUMP payload version or checksum are wrong');
  try {
    const value = modules.types.read(input, input.byte(), config);
    if (typeof value === 'string' || !value.isEmpty) return value;
  } catch (cause) {
    if (!(cause instanceof RdbError)) throw cause;
  }
  throw error('Bad data format');
}
