// Valkey 9.1 can limit a user to some databases.
import { parseInt64 } from '../../data/integer';
import type { Client } from '../../kernel/client';
import { keyword } from '../../kernel/commands/arguments';
import type { Command } from '../../kernel/commands/command';
import type { Bytes } from '../../protocol/reply';
import { transactionOf } from '../transactions/transactions';
import type { Denial } from './permissions';

const TOUCHING = ['keyspace', 'read', 'write'];

const exists = ({ server }: Client, word: Bytes): boolean => server.databases[Number(parseInt64(word))] !== undefined;

/** The indexes of the arguments that name a database. */
function namedBy({ name }: Command, args: Bytes[]): number[] {
  if (name === 'select') return [1];
  if (name === 'swapdb') return [1, 2];
  if (name === 'move') return [2];
  return name === 'copy' ? [...args.keys()].filter((i) => i > 3 && keyword(args[i - 1]) === 'db') : [];
}

/** A queued command will run where the SELECT before it leads. */
function presentOf(client: Client): number {
  const select = transactionOf(client)?.queue.findLast(
    ({ command, args }) => command.name === 'select' && exists(client, args[1]),
  );
  return select && !client.isInBatch ? Number(select.args[1]) : client.db.id;
}

export function denyDatabase(
  allowed: readonly number[],
  client: Client,
  command: Command,
  args: Bytes[],
): Denial | undefined {
  const named = namedBy(command, args);
  // A word that names no database gets the command's own error.
  const index = named.every((i) => exists(client, args[i]))
    ? named.find((i) => !allowed.includes(Number(args[i])))
    : undefined;
  if (index !== undefined) return { reason: 'database', object: args[index], index };
  if (command.name === 'select' || command.name === 'swapdb') return undefined;
  const needed = command.name === 'flushall' ? client.server.databases.map(({ id }) => id) : [presentOf(client)];
  const hasKeys = command.definition.keys?.some(({ flags }) => !flags.includes('not_key'));
  const touches = hasKeys || command.categories.some((category) => TOUCHING.includes(category));
  return touches && needed.some((id) => !allowed.includes(id))
    ? { reason: 'database', object: command.name, index: 0 }
    : undefined;
}
