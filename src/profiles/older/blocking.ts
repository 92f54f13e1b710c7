// Before Redis 7.2, a blocked command was not run again: its client was served from the one key that had become ready.
import { cString } from '../../data/c-string';
import { IS_X64 } from '../../data/processor';
import { compareIds } from '../../data/stream-id';
import type { Client } from '../../kernel/client';
import { error } from '../../kernel/commands/errors';
import { keyword } from '../../kernel/commands/options';
import { keyed, ReplyError, type Bytes, type Reply } from '../../protocol/reply';
import { entryId, seeConsumer } from '../../types/stream/commands/arguments';
import { findStreamKeys, OPTION_LENGTHS } from '../../types/stream/commands/reads';
import { Stream } from '../../types/stream/stream';
import { around } from '../derive';
import { uncounted, type Change } from './changes';

/** Gives a command's arguments with a key as its only source. */
type Narrowing = (args: Bytes[], key: Bytes) => Bytes[];

export const ONLY_SOURCE: Narrowing = (args) => args;
export const AMONG_KEYS: Narrowing = (args, key) => [args[0], key, args[args.length - 1]];
export const AMONG_COUNTED_KEYS: Narrowing = (args, key) => args.toSpliced(2, 1 + Number(args[2]), '1', key);

export const AMONG_STREAMS: Narrowing = (args, key) => {
  const count = findStreamKeys(args)?.length ?? 0;
  const start = args.length - 2 * count;
  return [...args.slice(0, start), key, args[args.indexOf(key, start) + count]];
};

/** Where an option of XREAD or XREADGROUP is, or -1. */
function indexOfReadOption(args: Bytes[], option: string): number {
  for (let at = 1; at < args.length; at += OPTION_LENGTHS.get(keyword(args[at])) ?? Infinity) {
    if (keyword(args[at]) === option) return at;
  }
  return -1;
}

/** The error for a reader of a group that has lost its stream or its group, if it has. */
function lossOf({ db }: Client, args: Bytes[], key: Bytes): ReplyError | undefined {
  const stream = db.peek(key);
  if (!(stream instanceof Stream)) return new ReplyError('UNBLOCKED the stream key no longer exists');
  if (stream.groups.has(args[indexOfReadOption(args, 'group') + 1])) return undefined;
  return new ReplyError('NOGROUP the consumer group this client was blocked on no longer exists');
}

/** A reader is answered, with no entries, if what it waited for came and was trimmed at once. */
function answerIfTrimmedAway(client: Client, args: Bytes[], key: Bytes): Reply | undefined {
  const stream = client.db.peek(key);
  if (!(stream instanceof Stream) || !client.command?.name.startsWith('xread')) return undefined;
  const at = indexOfReadOption(args, 'group');
  const group = at > 0 ? stream.groups.get(args[at + 1]) : undefined;
  if (compareIds(stream.lastId, group?.lastId ?? entryId(args[args.length - 1])) <= 0) return undefined;
  if (group) seeConsumer(client, key, group, args[at + 2]);
  return keyed([key, []]);
}

/** A script may not give XREAD or XREADGROUP a BLOCK. */
export const notBlockingInScripts = around((client, args, inherited) => {
  if (client.script && indexOfReadOption(args, 'block') > 0) {
    throw error(`${cString(args[0])} command is not allowed with BLOCK option from scripts`);
  }
  return inherited(client, args);
});

export const servedDirectly = (narrow: Narrowing): Change =>
  around((client, args, inherited) => {
    const { blocking } = client.server;
    const key = blocking.readyKey;
    if (key === undefined) return inherited(client, args);
    const loss = client.command?.name === 'xreadgroup' && lossOf(client, args, key);
    if (loss) throw loss;
    const reply = uncounted(client, narrow(args, key), inherited);
    if (!client.blocked) return reply;
    // There was nothing for it after all, so it goes on waiting for all its keys.
    const { request } = client.blocked;
    blocking.release(client);
    const empty = answerIfTrimmedAway(client, narrow(args, key), key);
    if (empty) return empty;
    return client.block({
      ...request,
      args,
      keys: findStreamKeys(args)?.map(({ index }) => args[index]) ?? request.keys,
    });
  });

/** A timeout past the end of time waits for ever. On x86-64, one of too many seconds turns negative. */
export const withoutTimeLimit = (indexOf: (args: Bytes[]) => number, isInSeconds = true): Change =>
  around((client, args, inherited) => {
    try {
      return inherited(client, args);
    } catch (thrown) {
      if (!(thrown instanceof ReplyError) || thrown.message !== 'ERR timeout is out of range') throw thrown;
      const index = indexOf(args);
      if (IS_X64 && isInSeconds && !(Number(args[index]) * 1000 < 2 ** 63)) throw error('timeout is negative');
      return inherited(client, args.with(index, '0'));
    }
  });
