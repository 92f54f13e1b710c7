import type { Client } from '../../kernel/client';
import { encodedLength } from '../../protocol/length';
import type { Bytes } from '../../protocol/reply';
import { userOf } from '../acl/users';
import { isMonitor } from '../monitor';
import { isSubscribed, subscriptionsOf, type SubscriptionKind } from '../pubsub/pubsub';
import { trackerOf } from '../tracking/tracking';
import { transactionOf, Transactions } from '../transactions/transactions';
import { ABSENT_CLIENT_FIELDS, CLIENT_LINE } from './behaviours';
import { labelsOf } from './labels';

const FIRST_DESCRIPTOR = 7;
const QUERY_BUFFER_BYTES = 20474;
const REPLY_BUFFER_BYTES = 16384;
const CLIENT_BYTES = 896;

export const secondsSince = ({ server }: Client, time: number): number =>
  Math.max(Math.floor(server.stamp / 1000) - Math.floor(time / 1000), 0);

const totalLength = (args: Bytes[]): number => args.reduce((sum, arg) => sum + arg.length, 0);

export function flagsOf(client: Client): string {
  const tracker = trackerOf(client);
  const flags = {
    O: isMonitor(client),
    P: isSubscribed(client),
    x: transactionOf(client) ?? client.isInBatch,
    b: client.blocked ?? client.postponed,
    t: tracker,
    R: tracker?.isRedirectBroken,
    B: tracker?.mode === 'bcast',
    d: client.server.get(Transactions).watches.broken.has(client),
    c: client.closesAfterReply,
    e: labelsOf(client).isNoEvict,
    T: client.isNoTouch,
  };
  const letters = Object.entries(flags).flatMap(([letter, isSet]) => (isSet ? [letter] : []));
  return letters.join('') || 'N';
}

/** The fields about buffers, which are those of a Redis that keeps up with its client. */
function describeBuffers(client: Client): string {
  const isCurrent = client.server.current === client;
  const query = isCurrent ? encodedLength(client.args, 2) : 0;
  const free = isCurrent ? Math.max(QUERY_BUFFER_BYTES - query, 0) : 0;
  const args = isCurrent || client.blocked || client.postponed ? totalLength(client.args) : 0;
  const queued = transactionOf(client)?.queue.reduce((sum, entry) => sum + totalLength(entry.args), 0) ?? 0;
  const total = CLIENT_BYTES + REPLY_BUFFER_BYTES + query + free + args + queued;
  return (
    `qbuf=${query} qbuf-free=${free} argv-mem=${args} multi-mem=${queued} ` +
    `rbs=${REPLY_BUFFER_BYTES} rbp=0 obl=0 oll=0 omem=0 tot-mem=${total} events=r`
  );
}

/** A line of CLIENT LIST, without its end. */
export function describeClient(client: Client): Bytes {
  const count = (kind: SubscriptionKind): number => subscriptionsOf(client)[kind].size;
  const watches = client.server.get(Transactions).watches.byClient.get(client)?.values() ?? [];
  const watched = watches.reduce((sum, databases) => sum + databases.size, 0);
  const { libraryName, libraryVersion } = labelsOf(client);
  const usual = [
    `id=${client.id} addr=${client.address} laddr=${client.localAddress} fd=${FIRST_DESCRIPTOR + client.id}`,
    `name=${client.name} age=${secondsSince(client, client.createdAt)} idle=${secondsSince(client, client.activeAt)}`,
    `flags=${flagsOf(client)} db=${client.db.id} sub=${count('channel')} psub=${count('pattern')} ssub=${count('shard')}`,
    `multi=${transactionOf(client)?.queue.length ?? -1} watch=${watched}`,
    describeBuffers(client),
    `cmd=${client.lastCommand?.name ?? 'NULL'} user=${userOf(client).name} redir=${trackerOf(client)?.redirect ?? -1}`,
    `resp=${client.protocol} lib-name=${libraryName} lib-ver=${libraryVersion} io-thread=0`,
  ].join(' ');
  const line = CLIENT_LINE.in(client.server)(usual, client);
  const absent = ABSENT_CLIENT_FIELDS.in(client.server);
  if (absent.length === 0) return line;
  return line
    .split(' ')
    .filter((field) => !absent.includes(field.split('=', 1)[0]))
    .join(' ');
}
