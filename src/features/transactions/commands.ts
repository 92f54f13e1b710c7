import type { Client } from '../../kernel/client';
import type { CommandFlag } from '../../kernel/commands/command';
import { keyRange, type CommandDefinition } from '../../kernel/commands/define';
import { error } from '../../kernel/commands/errors';
import { NULL_ARRAY, OK, ReplyError, type Reply } from '../../protocol/reply';
import { topologyOf } from '../replication/topology';
import { transactionOf, Transactions } from './transactions';

function exec(client: Client): Reply {
  const { server, command, args } = client;
  const transactions = server.get(Transactions);
  const transaction = transactions.open.get(client);
  if (!transaction) throw error('EXEC without MULTI');
  const redirection = topologyOf(server)?.redirect?.(client, transaction.queue);
  const isWatchBroken = transactions.watches.isBroken(client);
  transactions.release(client);
  if (redirection) throw redirection;
  if (transaction.hasFailed) throw new ReplyError('EXECABORT Transaction discarded because of previous errors.');
  if (isWatchBroken) return NULL_ARRAY;

  client.isInBatch = true;
  const replies = transaction.queue.map((queued) => server.call(client, queued.command, queued.args, 'queued'));
  client.isInBatch = false;
  client.command = command;
  client.args = args;
  return replies;
}

const flagsOfQueue = (client: Client): CommandFlag[] | undefined =>
  transactionOf(client)?.queue.flatMap(({ command, args }) => command.flagsOf(client, args));

const traits = { flags: ['noscript', 'loading', 'stale', 'fast', 'allow_busy'], acl: ['transaction'] } as const;

export const transactionCommands: CommandDefinition[] = [
  {
    name: 'exec',
    arity: 1,
    flags: ['noscript', 'loading', 'stale', 'skip_slowlog'],
    acl: ['transaction'],
    flagsFor: flagsOfQueue,
    run: exec,
  },
  {
    name: 'multi',
    arity: 1,
    ...traits,
    run(client) {
      if (transactionOf(client)) throw error('MULTI calls can not be nested');
      client.server.get(Transactions).begin(client);
      return OK;
    },
  },
  {
    name: 'discard',
    arity: 1,
    ...traits,
    run(client) {
      if (!transactionOf(client)) throw error('DISCARD without MULTI');
      client.server.get(Transactions).release(client);
      return OK;
    },
  },
  {
    name: 'watch',
    arity: -2,
    ...traits,
    keys: [keyRange(1, ['RO'])],
    run(client, args) {
      if (transactionOf(client)) throw error('WATCH inside MULTI is not allowed');
      for (const name of args.slice(1)) client.server.get(Transactions).watches.add(client, name);
      return OK;
    },
  },
  {
    name: 'unwatch',
    arity: 1,
    ...traits,
    run(client) {
      client.server.get(Transactions).watches.clear(client);
      return OK;
    },
  },
];
