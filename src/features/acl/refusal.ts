import type { Client } from '../../kernel/client';
import { error } from '../../kernel/commands/errors';
import { ReplyError } from '../../protocol/reply';
import { describeDenial, logDenial } from './log';
import type { Denial } from './permissions';
import { userOf } from './users';

const LOST_PERMISSION = {
  command: ' to execute the command or subcommand',
  database: '',
  key: ' to touch the specified keys',
  channel: ' to access one of the channels used as arguments',
};

/** Logs a denial and words it for where it happened: in a script, in EXEC or at the top level. */
export function refuseAccess(client: Client, denial: Denial): ReplyError {
  const user = userOf(client);
  logDenial(client, denial, user.name);
  // Only the log names a key or a channel.
  const what = denial.reason === 'database' ? 'database' : `a ${denial.reason}`;
  const text = denial.reason === 'command' ? describeDenial(denial, user) : `No permissions to access ${what}`;
  if (client.script) return error(`ACL failure in script: ${text}`);
  if (!client.isInBatch) return new ReplyError(`NOPERM ${text}`);
  return new ReplyError(
    `NOPERM ACLs rules changed between the moment the transaction was accumulated and the EXEC call. This command is no longer allowed for the following reason: no permission${LOST_PERMISSION[denial.reason]}`,
  );
}
