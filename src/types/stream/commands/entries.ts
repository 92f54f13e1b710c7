import type { Int64 } from '../../../data/integer';
import { compareIds, formatId, idAfter, isMinId, MIN_ID, type StreamId } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import { cString, int64, integer } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error, noSuchKey, wrongArity } from '../../../kernel/commands/errors';
import { declareOptions, flag, value, values } from '../../../kernel/commands/options';
import { NULL_ARRAY, OK, type Bytes, type Reply } from '../../../protocol/reply';
import { CHOOSES_SEQUENCE, KEEPS_PAST_DELETED } from '../behaviours';
import { marksOf } from '../marks';
import type { StreamEntry } from '../node';
import { trimStream } from '../references';
import { newStream, Stream } from '../stream';
import { endId, entryId, entryIds, idText, noteChange, startId } from './arguments';
import { messageOf, SENDER } from './sender';
import { toTrim, TRIMMING } from './trim-options';

export const entryReply = (entry: StreamEntry): Reply => [formatId(entry), entry.fields.slice()];

/** What XADD was given for an id: all of it, its time alone (`ms-*`), or nothing (`*`). */
interface WantedId {
  readonly id: StreamId;
  readonly given: 'all' | 'time' | 'nothing';
}

function wantedId({ db, server }: Client, name: Bytes, arg: Bytes): WantedId {
  if (cString(arg) === '*') {
    return { id: marksOf(db).leastId(name, server.now, server.clock.isRunning), given: 'nothing' };
  }
  const text = idText(arg);
  return text.endsWith('-*') && CHOOSES_SEQUENCE.in(server)
    ? { id: entryId(`${text.slice(0, -1)}0`), given: 'time' }
    : { id: entryId(arg), given: 'all' };
}

function chooseId({ id, given }: WantedId, lastId: StreamId): StreamId {
  if (compareIds(id, lastId) > 0) return id;
  const next = idAfter(lastId);
  if (!next) throw error('The stream has exhausted the last possible ID, unable to add more items');
  if (given === 'nothing' || (given === 'time' && next.ms === id.ms)) return next;
  throw error('The ID specified in XADD is equal or smaller than the target stream top item');
}

const ADD_OPTIONS = declareOptions({ ...TRIMMING, nomkstream: flag(), sender: SENDER });
const TRIM_OPTIONS = declareOptions(TRIMMING);

function xadd(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  const { options, next } = ADD_OPTIONS.parseLeading(client, args, 2);
  const wanted = next < args.length && wantedId(client, args[1], args[next]);
  const { sender, references } = options;
  if (sender && wanted && wanted.given !== 'nothing') {
    throw error('syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs');
  }
  const maxEntries = server.config['stream-node-max-entries'];
  const trim = toTrim(options, maxEntries);
  const fields = args.slice(next + 1);
  if (!wanted || fields.length === 0 || fields.length % 2 === 1) throw wrongArity('xadd');
  if (wanted.given === 'all' && isMinId(wanted.id)) throw error('The ID specified in XADD must be greater than 0-0');

  const stream = db.find(args[1], Stream) ?? (options.nomkstream ? null : db.put(args[1], newStream(server.config)));
  if (!stream) return null;
  const message = sender && messageOf(sender, fields);
  const earlier = message && stream.idempotence.findDuplicate(message, server.now);
  if (earlier) return formatId(earlier);
  const id = chooseId(wanted, stream.lastId);
  if (wanted.given === 'nothing' && id.ms === wanted.id.ms) marksOf(db).noteAdded(args[1], id);
  stream.append(id, fields, { maxEntries, maxBytes: server.config['stream-node-max-bytes'] });
  if (message) stream.idempotence.record(message, id);
  db.changed(args[1], 'stream', 'xadd');
  db.wake(args[1]);
  if (trim && trimStream(stream, trim, references) > 0) db.noted(args[1], 'stream', 'xtrim');
  return formatId(id);
}

function xtrim(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  const options = TRIM_OPTIONS.parse(client, args, 2);
  const trim = toTrim(options, server.config['stream-node-max-entries'], true);
  const stream = db.find(args[1], Stream);
  const removed = trim && stream ? trimStream(stream, trim, options.references) : 0;
  if (removed > 0) db.changed(args[1], 'stream', 'xtrim', removed);
  return removed;
}

function xdel({ db }: Client, args: Bytes[]): Reply {
  const stream = db.find(args[1], Stream);
  if (!stream) return 0;
  const removed = entryIds(args, 2).filter((id) => stream.delete(id)).length;
  if (removed > 0) db.changed(args[1], 'stream', 'xdel', removed);
  return removed;
}

const RANGE_OPTIONS = declareOptions({ count: value(integer) });

function range(client: Client, args: Bytes[], isReversed: boolean): Reply {
  const start = startId(args[isReversed ? 3 : 2]);
  const end = endId(args[isReversed ? 2 : 3]);
  const { count = Infinity } = RANGE_OPTIONS.parse(client, args, 4);
  const stream = client.db.read(args[1], Stream);
  if (!stream) return [];
  if (count <= 0) return NULL_ARRAY;
  return (isReversed ? stream.reverseRange(start, end, count) : stream.range(start, end, count)).map(entryReply);
}

function checkNotBelow(id: StreamId, other: StreamId, what: string): void {
  if (compareIds(id, other) < 0) throw error(`The ID specified in XSETID is smaller than ${what}`);
}

function parseEntriesAdded(arg: Bytes): Int64 {
  const count = int64(arg);
  if (count < 0) throw error('entries_added must be positive');
  return count;
}

function parseMaxDeletedId([arg]: Bytes[], _: Client, lastId: StreamId): StreamId {
  const id = entryId(arg);
  checkNotBelow(lastId, id, 'the provided max_deleted_entry_id');
  return id;
}

const SETID_OPTIONS = declareOptions({
  entriesadded: value(parseEntriesAdded, { since: '7.0' }),
  maxdeletedid: values(1, parseMaxDeletedId, { since: '7.0' }),
});

function xsetid(client: Client, args: Bytes[]): Reply {
  const id = entryId(args[2]);
  const { entriesadded: entriesAdded, maxdeletedid: maxDeletedId = MIN_ID } = SETID_OPTIONS.parse(client, args, 3, id);

  const stream = client.db.find(args[1], Stream);
  if (!stream) throw noSuchKey();
  if (KEEPS_PAST_DELETED.in(client.server)) checkNotBelow(id, stream.maxDeletedId, 'current max_deleted_entry_id');
  checkNotBelow(id, stream.lastEntry ?? MIN_ID, 'the target stream top item');
  if (entriesAdded !== undefined && entriesAdded < stream.length) {
    throw error('The entries_added specified in XSETID is smaller than the target stream length');
  }
  stream.moveLastId(id);
  stream.entriesAdded = entriesAdded ?? stream.entriesAdded;
  if (!isMinId(maxDeletedId)) stream.maxDeletedId = maxDeletedId;
  noteChange(client, args[1], 'xsetid');
  return OK;
}

const rangeCommand = (name: string, isReversed: boolean): CommandDefinition => ({
  name,
  arity: -4,
  flags: ['readonly'],
  acl: ['stream'],
  keys: [key(1, ['RO', 'access'])],
  run: (client, args) => range(client, args, isReversed),
});

export const entryCommands: CommandDefinition[] = [
  {
    name: 'xadd',
    arity: -5,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['stream'],
    tips: ['nondeterministic_output'],
    keys: [key(1, ['RW', 'update'])],
    run: xadd,
  },
  {
    name: 'xtrim',
    arity: -4,
    flags: ['write'],
    acl: ['stream'],
    tips: ['nondeterministic_output'],
    keys: [key(1, ['RW', 'delete'])],
    run: xtrim,
  },
  { name: 'xdel', arity: -3, flags: ['write', 'fast'], acl: ['stream'], keys: [key(1, ['RW', 'delete'])], run: xdel },
  {
    name: 'xsetid',
    arity: -3,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['stream'],
    keys: [key(1, ['RW', 'update'])],
    run: xsetid,
  },
  {
    name: 'xlen',
    arity: 2,
    flags: ['readonly', 'fast'],
    acl: ['stream'],
    keys: [key(1, ['RO'])],
    run: ({ db }, args) => db.read(args[1], Stream)?.length ?? 0,
  },
  rangeCommand('xrange', false),
  rangeCommand('xrevrange', true),
];
