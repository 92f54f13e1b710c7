import type { Bytes, ReplyError } from '../protocol/reply';

/** The error for a command that is not in the table but that some Redis has. */
export function refuseUnsupported(_args: Bytes[]): ReplyError | undefined {
  return undefined;
}
