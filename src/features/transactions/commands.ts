import { NULL_ARRAY, OK, ReplyError, type Reply } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import { keyRange, type CommandDefinition } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';

function exec(client: Client): Reply {
  const { transaction, server } = client;
  if (!transaction) throw error('EXEC without MULTI');
  // Looking at a watched key that is past its time removes it, which breaks the watch.
  for (const name of client.watched.keys()) client.watched.get(name)?.forEach((db) => db.peek(name));
  const { isWatchBroken, command, args } = client;
  client.endTransaction();
  if (transaction.hasFailed) throw new ReplyError('EXECABORT Transaction discarded because of previous errors.');
  if (isWatchBroken) return NULL_ARRAY;

  client.isInExec = true;
  const replies = transaction.queue.map(
    (queued) =>
      server.refuseNested(client, queued.command, queued.args) ?? server.execute(client, queued.command, queued.args),
  );
  client.isInExec = false;
  client.command = command;
  client.args = args;
  return replies;
}

const traits = { flags: ['noscript', 'loading', 'stale', 'fast', 'allow_busy'], acl: ['transaction'] } as const;

export const transactionCommands: CommandDefinition[] = [
  { name: 'exec', arity: 1, flags: ['noscript', 'loading', 'stale', 'skip_slowlog'], acl: ['transaction'], run: exec },
  {
    name: 'multi',
    arity: 1,
    ...traits,
    run(client) {
      if (client.transaction) throw error('MULTI calls can not be nested');
      client.transaction = { queue: [], hasFailed: false };
      return OK;
    },
  },
  {
    name: 'discard',
    arity: 1,
    ...traits,
    run(client) {
      if (!client.transaction) throw error('DISCARD without MULTI');
      client.endTransaction();
      return OK;
    },
  },
  {
    name: 'watch',
    arity: -2,
    ...traits,
    keys: [keyRange(1, ['RO'])],
    run(client, args) {
      if (client.transaction) throw error('WATCH inside MULTI is not allowed');
      for (const name of args.slice(1)) client.watch(name);
      return OK;
    },
  },
  {
    name: 'unwatch',
    arity: 1,
    ...traits,
    run(client) {
      client.unwatch();
      return OK;
    },
  },
];
