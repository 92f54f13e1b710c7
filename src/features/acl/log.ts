import type { Client } from '../../kernel/client';
import { integer, keyword } from '../../kernel/commands/arguments';
import { badSubcommand } from '../../kernel/commands/errors';
import { record } from '../../kernel/commands/record';
import { double, OK, type Bytes, type Reply } from '../../protocol/reply';
import { describeClient } from '../connection/describe';
import { transactionOf } from '../transactions/transactions';
import type { Denial } from './permissions';
import { Users, type AclLogEntry, type User } from './users';

/** A denial joins an entry like it that is among the last few and not too old. */
const GROUPED_ENTRIES = 10;
const GROUPED_MILLISECONDS = 60_000;
const DEFAULT_COUNT = 10;

export function describeDenial({ reason, object }: Denial, user: User): Bytes {
  if (reason === 'database') return `User ${user.name} has no permissions to access database ${object}`;
  return `User ${user.name} has no permissions to ${reason === 'command' ? 'run' : 'access'} the '${object}' ${reason}`;
}

function contextOf(client: Client): AclLogEntry['context'] {
  if (client.script) return 'lua';
  return transactionOf(client) || client.isInBatch ? 'multi' : 'toplevel';
}

export function logDenial(
  client: Client,
  { reason, object }: Pick<AclLogEntry, 'reason' | 'object'>,
  username: Bytes,
): void {
  const { config, now } = client.server;
  const users = client.server.get(Users);
  const { log } = users;
  const context = contextOf(client);
  users.denied[reason]++;
  const index = log
    .slice(0, GROUPED_ENTRIES)
    .findIndex(
      (entry) =>
        entry.reason === reason &&
        entry.context === context &&
        entry.object === object &&
        entry.username === username &&
        Math.abs(now - entry.updatedAt) <= GROUPED_MILLISECONDS,
    );
  const { id, createdAt, count } =
    index < 0 ? { id: users.nextLogId++, createdAt: now, count: 0 } : log.splice(index, 1)[0];
  const clientInfo = describeClient(client.origin);
  log.unshift({ id, reason, context, object, username, createdAt, updatedAt: now, count: count + 1, clientInfo });
  log.length = Math.min(log.length, config['acllog-max-len']);
}

export function showLog({ server }: Client, args: Bytes[]): Reply {
  const users = server.get(Users);
  if (args.length > 3) throw badSubcommand(args);
  if (args.length === 3 && keyword(args[2]) === 'reset') {
    users.log = [];
    return OK;
  }
  const count = args.length === 3 ? Math.max(integer(args[2]), 0) : DEFAULT_COUNT;
  return users.log.slice(0, count).map((entry) =>
    record({
      count: entry.count,
      reason: entry.reason,
      context: entry.context,
      object: entry.object,
      username: entry.username,
      'age-seconds': double((server.now - entry.updatedAt) / 1000),
      'client-info': entry.clientInfo,
      'entry-id': entry.id,
      'timestamp-created': entry.createdAt,
      'timestamp-last-updated': entry.updatedAt,
    }),
  );
}
