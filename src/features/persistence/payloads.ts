import type { Value } from '../../data/value';
import { Behaviour } from '../../kernel/behaviour';
import { error } from '../../kernel/commands/errors';
import type { Server } from '../../kernel/server';
import type { Bytes } from '../../protocol/reply';
import { RdbError } from '../../rdb/codes';
import { openPayload, sealPayload } from '../../rdb/payload';

export const payloadOf = ({ profile, modules }: Server, value: Value): Buffer =>
  sealPayload(profile.rdbVersion, (output) => modules.types.write(output, value));

/** Whether RESTORE and FUNCTION RESTORE take a payload of some version of the format. */
export const TAKES_VERSION = new Behaviour((version: number, { profile }: Server) => version <= profile.rdbVersion);

export const versionCheck =
  (server: Server) =>
  (version: number): boolean =>
    TAKES_VERSION.in(server)(version, server);

export function valueOf(server: Server, payload: Bytes): Value {
  const { modules, config } = server;
  const input = openPayload(payload, versionCheck(server));
  if (!input) throw error('DUMP payload version or checksum are wrong');
  try {
    const value = modules.types.read(input, input.byte(), config);
    if (typeof value === 'string' || !value.isEmpty) return value;
  } catch (cause) {
    if (!(cause instanceof RdbError)) throw cause;
  }
  throw error('Bad data format');
}
