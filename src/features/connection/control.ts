import { INT64_MAX } from '../../data/integer';
import type { Client } from '../../kernel/client';
import {
  cString,
  integer,
  integerBetween,
  keyword,
  oneOf,
  timeoutInMilliseconds,
} from '../../kernel/commands/arguments';
import { badSubcommand, error, syntaxError } from '../../kernel/commands/errors';
import { declareOptions, value, values } from '../../kernel/commands/options';
import type { Server } from '../../kernel/server';
import { OK, ReplyError, verbatim, type Bytes, type Reply } from '../../protocol/reply';
import { userOf, Users } from '../acl/users';
import { Pause } from '../pause';
import { isSubscribed } from '../pubsub/pubsub';
import { CLIENT_TYPES } from './behaviours';
import { describeClient, secondsSince } from './describe';

export type Filter = (client: Client) => boolean;

export const listing = (clients: Client[]): Reply =>
  verbatim(clients.map((client) => `${describeClient(client)}\n`).join(''));

function ofType([name]: Bytes[], { server }: Client): Filter {
  const type = keyword(name);
  if (!CLIENT_TYPES.in(server).includes(type)) {
    throw error(`Unknown client type '${cString(name)}'`);
  }
  return (client) => type === (isSubscribed(client) ? 'pubsub' : 'normal');
}

export const info = (client: Client): Reply => listing([client]);

export function list(client: Client, args: Bytes[]): Reply {
  const { clients } = client.server;
  if (args.length === 2) return listing([...clients.values()]);
  const option = keyword(args[2]);
  if (option === 'type' && args.length === 4) return listing([...clients.values()].filter(ofType([args[3]], client)));
  if (option !== 'id' || args.length === 3) throw syntaxError();
  return listing(args.slice(3).flatMap((id) => clients.get(integer(id, 'Invalid client ID')) ?? []));
}

function withId(arg: Bytes): Filter {
  const id = integerBetween(arg, 1, INT64_MAX, 'client-id should be greater than 0');
  return (client) => client.id === id;
}

function olderThan(arg: Bytes): Filter {
  const age = integer(arg, 'maxage is not an integer or out of range');
  if (age <= 0) throw error('maxage should be greater than 0');
  return (client) => secondsSince(client, client.createdAt) >= age;
}

function ofUser([name]: Bytes[], { server }: Client): Filter {
  const user = server.get(Users).byName.get(name);
  if (!user) throw error(`No such user '${cString(name)}'`);
  return (client) => userOf(client) === user;
}

export const KILL_FILTERS = {
  id: value(withId),
  maxage: value(olderThan, { since: '7.4 valkey-8.0' }),
  user: values(1, ofUser),
  type: values(1, ofType),
  addr: value<Filter>((address) => (client) => client.address === address),
  laddr: value<Filter>((address) => (client) => client.localAddress === address),
  skipme: value((arg) => oneOf(arg, 'yes', 'no') === 'yes'),
};
const KILL_OPTIONS = declareOptions(KILL_FILTERS);

/** Returns how many it killed. */
export function killClients({ clients }: Server, filter: Filter): number {
  const victims = [...clients.values()].filter(filter);
  for (const victim of victims) victim.kill();
  return victims.length;
}

export function kill(killer: Client, args: Bytes[]): Reply {
  if (args.length === 3) {
    if (killClients(killer.server, ({ address }) => address === args[2]) === 0) throw error('No such client');
    return OK;
  }
  const { skipme = true, ...given } = KILL_OPTIONS.parse(killer, args, 2);
  const filters = Object.values(given);
  if (skipme) filters.push((client) => client !== killer);
  return killClients(killer.server, (client) => filters.every((filter) => filter(client)));
}

export function unblock({ server }: Client, args: Bytes[]): Reply {
  if (args.length > 4) throw badSubcommand(args);
  const reason = keyword(args[3] ?? 'timeout');
  if (reason !== 'timeout' && reason !== 'error') throw error('CLIENT UNBLOCK reason should be TIMEOUT or ERROR');
  const target = server.clients.get(integer(args[2]));
  if (!target?.blocked) return 0;
  const { timeoutReply } = target.blocked.request;
  server.blocking.answer(
    target,
    reason === 'error' ? new ReplyError('UNBLOCKED client unblocked via CLIENT UNBLOCK') : timeoutReply,
  );
  return 1;
}

export function pause({ server }: Client, args: Bytes[]): Reply {
  if (args.length > 4) throw badSubcommand(args);
  const mode = keyword(args[3] ?? 'all');
  if (mode !== 'all' && mode !== 'write') throw error('CLIENT PAUSE mode must be WRITE or ALL');
  const until = server.now + timeoutInMilliseconds(args[2], server.now);
  server.get(Pause).extend(until, mode === 'all');
  return OK;
}

export function unpause({ server }: Client): Reply {
  server.get(Pause).end();
  return OK;
}

export function reply(client: Client, args: Bytes[]): Reply {
  const mode = oneOf(args[2], 'on', 'off', 'skip');
  if (mode === 'on') client.mutedReplies = 0;
  else if (mode === 'off') client.mutedReplies = Infinity;
  // This command's reply and the next one's.
  else client.mutedReplies = Math.max(client.mutedReplies, 2);
  return OK;
}
