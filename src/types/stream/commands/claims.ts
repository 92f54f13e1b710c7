import { INT64_MAX, type Int64 } from '../../../data/integer';
import { compareIds, formatId, idAfter, MIN_ID, parseId, type StreamId } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import { cString, int64, integer, integerBetween } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { declareOptions, flag, lastOf, value, values } from '../../../kernel/commands/options';
import type { Bytes, Reply } from '../../../protocol/reply';
import { CLAIMS_DROP_DELETED, SEES_EVERY_CONSUMER } from '../behaviours';
import { deliverAgain, type Consumer, type ConsumerGroup, type PendingEntry } from '../group';
import type { StreamEntry } from '../node';
import { Stream } from '../stream';
import { entryId, idText, readGroup, seeConsumer, startId, withGroup } from './arguments';
import { entryReply } from './entries';

const ATTEMPTS_A_CLAIM = 10;
const MAX_AUTOCLAIM_COUNT = INT64_MAX / 16n;

interface Terms {
  minIdle: number;
  justId: boolean;
  deliveryTime: number;
  /** Negative to go on counting. */
  deliveryCount: Int64;
}

/** One command's handing over of pending entries to a consumer. */
class Claim {
  readonly replies: Reply[] = [];
  readonly dropsDeleted: boolean;
  private consumer?: Consumer = undefined;

  /** `args` are the command's, which name the key and the consumer. */
  constructor(
    private readonly client: Client,
    private readonly args: Bytes[],
    private readonly group: ConsumerGroup,
    private readonly terms: Terms,
  ) {
    this.dropsDeleted = CLAIMS_DROP_DELETED.in(client.server);
    if (SEES_EVERY_CONSUMER.in(client.server)) this.see();
  }

  /** Takes an entry unless it was delivered too lately. One that is not pending counts as delivered once. */
  take(id: StreamId, entry: StreamEntry | undefined, pending: PendingEntry | undefined): void {
    const { minIdle, justId, deliveryTime, deliveryCount } = this.terms;
    const { now } = this.client.server;
    if (pending && minIdle > 0 && this.group.idleTime(pending, now) < minIdle) return;
    const consumer = this.see();
    const before = pending ?? { deliveryCount: 1 };
    const count = deliveryCount >= 0 ? deliveryCount : justId ? before.deliveryCount : deliverAgain(before);
    this.group.assign(id, consumer, deliveryTime, count);
    consumer.activeTime = now;
    this.replies.push(justId ? formatId(id) : entry ? entryReply(entry) : null);
  }

  private see(): Consumer {
    return (this.consumer ??= seeConsumer(this.client, this.args[1], this.group, this.args[3]));
  }
}

const defaultTerms = (minIdle: Bytes, command: string, now: number): Terms => ({
  minIdle: integer(minIdle, `Invalid min-idle-time argument for ${command}`),
  justId: false,
  deliveryTime: now,
  deliveryCount: -1,
});

const claimNumber = (name: string, arg: Bytes): Int64 => int64(arg, `Invalid ${name} option argument for XCLAIM`);

const CLAIM_OPTIONS = declareOptions(
  {
    force: flag(),
    justid: flag(),
    deliveryTime: lastOf({
      idle: values(1, ([arg], { server }) => server.now - Number(claimNumber('IDLE', arg))),
      time: value((arg) => Number(claimNumber('TIME', arg))),
    }),
    retrycount: value((arg) => claimNumber('RETRYCOUNT', arg)),
    lastid: value((arg) => entryId(arg)),
  },
  { unknown: (word) => error(`Unrecognized XCLAIM option '${cString(word)}'`) },
);

const AUTOCLAIM_OPTIONS = declareOptions({
  count: value((arg) => integerBetween(arg, 1, MAX_AUTOCLAIM_COUNT, 'COUNT must be > 0')),
  justid: flag(),
});

function xclaim(client: Client, args: Bytes[]): Reply {
  const { server } = client;
  const [stream, group] = readGroup(client, args[1], args[2]);
  const terms = defaultTerms(args[4], 'XCLAIM', server.now);
  const ids: StreamId[] = [];
  for (const arg of args.slice(5)) {
    const id = parseId(idText(arg));
    if (!id) break;
    ids.push(id);
  }
  const options = CLAIM_OPTIONS.parse(client, args, 5 + ids.length);
  const {
    force: isForced,
    justid = false,
    deliveryTime = server.now,
    retrycount = -1,
    lastid: lastId = MIN_ID,
  } = options;
  terms.justId = justid;
  terms.deliveryCount = retrycount;
  if (deliveryTime >= 0 && deliveryTime < server.now) terms.deliveryTime = deliveryTime;

  const movesGroup = compareIds(lastId, group.lastId) > 0;
  if (movesGroup) group.lastId = lastId;
  let dropped = 0;
  const claim = new Claim(client, args, group, terms);
  for (const id of ids) {
    const entry = stream.get(id);
    const pending = group.pending.get(id);
    if (entry ? pending || isForced : pending && !claim.dropsDeleted) claim.take(id, entry, pending);
    else if (group.acknowledge(id)) dropped++;
  }
  client.db.noted(args[1], 'stream', undefined, claim.replies.length + dropped || Number(movesGroup));
  return claim.replies;
}

function xautoclaim(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  // The key counts as a hit or a miss even if an argument is bad, but its type is checked last.
  db.readAny(args[1]);
  const terms = defaultTerms(args[4], 'XAUTOCLAIM', server.now);
  const start = startId(args[5]);
  const { count = 100, justid = false } = AUTOCLAIM_OPTIONS.parse(client, args, 6);
  terms.justId = justid;

  const [stream, group] = withGroup(db.find(args[1], Stream), args[1], args[2]);
  const claim = new Claim(client, args, group, terms);
  const gone: Bytes[] = [];
  let pending = group.pending.atOrAfter(start);
  for (let attempts = count * ATTEMPTS_A_CLAIM; pending && attempts > 0; attempts--) {
    if (claim.replies.length + gone.length === count) break;
    const entry = stream.get(pending);
    if (entry || !claim.dropsDeleted) claim.take(pending, entry, pending);
    else if (group.acknowledge(pending)) gone.push(formatId(pending));
    const next = idAfter(pending);
    pending = next && group.pending.atOrAfter(next);
  }
  client.db.noted(args[1], 'stream', undefined, claim.replies.length + gone.length);
  return [formatId(pending ?? MIN_ID), claim.replies, gone];
}

export const claimCommands: CommandDefinition[] = [
  {
    name: 'xclaim',
    arity: -6,
    flags: ['write', 'fast'],
    acl: ['stream'],
    tips: ['nondeterministic_output'],
    keys: [key(1, ['RW', 'update'])],
    run: xclaim,
  },
  {
    name: 'xautoclaim',
    arity: -6,
    flags: ['write', 'fast'],
    acl: ['stream'],
    tips: ['nondeterministic_output'],
    keys: [key(1, ['RW', 'delete'])],
    run: xautoclaim,
  },
];
