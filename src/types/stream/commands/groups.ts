import type { Int64 } from '../../../data/integer';
import { MIN_ID } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import { cString, int64 } from '../../../kernel/commands/arguments';
import { container, key, type CommandDefinition } from '../../../kernel/commands/define';
import { badSubcommand, error } from '../../../kernel/commands/errors';
import { declareOptions, flag, value } from '../../../kernel/commands/options';
import { OK, ReplyError, type Bytes, type Reply } from '../../../protocol/reply';
import { ConsumerGroup, UNKNOWN } from '../group';
import { newStream, Stream } from '../stream';
import { boundId, entryId, groupOf, noteChange, seeConsumer } from './arguments';

const MAX_CREATE_LENGTH = 8;
const MAX_SETID_LENGTH = 7;

function parseEntriesRead(arg: Bytes): Int64 {
  const count = int64(arg);
  if (count < UNKNOWN) throw error('value for ENTRIESREAD must be positive or -1');
  return count;
}

const entriesread = value(parseEntriesRead, { since: '7.0' });
const unknown = (_: Bytes, args: Bytes[]): Error => badSubcommand(args);
const CREATE_OPTIONS = declareOptions({ mkstream: flag(), entriesread }, { unknown });
const SETID_OPTIONS = declareOptions({ entriesread }, { unknown });

export function existingStream({ db }: Client, args: Bytes[]): Stream {
  const stream = db.find(args[2], Stream);
  if (stream) return stream;
  throw error(
    'The XGROUP subcommand requires the key to exist. Note that for CREATE you may want to use the MKSTREAM option ' +
      'to create an empty stream automatically.',
  );
}

const existingGroup = (client: Client, args: Bytes[]): ConsumerGroup =>
  groupOf(existingStream(client, args), args[2], args[3]);

function create(client: Client, args: Bytes[]): Reply {
  const [, , streamKey, name, id] = args;
  const { db } = client;
  const { mkstream: makesStream, entriesread: entriesRead = UNKNOWN } = CREATE_OPTIONS.parse(client, args, 5);
  let stream = makesStream ? db.find(streamKey, Stream) : existingStream(client, args);
  if (args.length > MAX_CREATE_LENGTH) throw badSubcommand(args);
  const lastId = cString(id) === '$' ? (stream?.lastId ?? MIN_ID) : entryId(id);
  if (stream?.groups.has(name)) throw new ReplyError('BUSYGROUP Consumer Group name already exists');
  if (!stream) {
    stream = db.put(streamKey, newStream(client.server.config));
    db.changed(streamKey, undefined, undefined, 0);
  }
  stream.groups.set(name, new ConsumerGroup(name, lastId, entriesRead));
  noteChange(client, streamKey, 'xgroup-create');
  return OK;
}

function setId(client: Client, args: Bytes[]): Reply {
  const { entriesread: entriesRead = UNKNOWN } = SETID_OPTIONS.parse(client, args, 5);
  const stream = existingStream(client, args);
  const group = groupOf(stream, args[2], args[3]);
  if (args.length > MAX_SETID_LENGTH) throw badSubcommand(args);
  group.lastId = cString(args[4]) === '$' ? stream.lastId : boundId(args[4]);
  group.entriesRead = entriesRead;
  noteChange(client, args[2], 'xgroup-setid');
  return OK;
}

function destroy(client: Client, args: Bytes[]): Reply {
  if (!existingStream(client, args).groups.delete(args[3])) return 0;
  noteChange(client, args[2], 'xgroup-destroy');
  // The group's blocked readers must learn that it is gone.
  client.server.blocking.signal(client.db, args[2]);
  return 1;
}

function createConsumer(client: Client, args: Bytes[]): Reply {
  const group = existingGroup(client, args);
  if (group.consumers.has(args[4])) return 0;
  seeConsumer(client, args[2], group, args[4], true);
  return 1;
}

function deleteConsumer(client: Client, args: Bytes[]): Reply {
  const group = existingGroup(client, args);
  const consumer = group.consumers.get(args[4]);
  if (!consumer) return 0;
  group.deleteConsumer(consumer);
  noteChange(client, args[2], 'xgroup-delconsumer');
  return consumer.pending.size;
}

export const xgroup: CommandDefinition = container(
  'xgroup',
  ['stream'],
  [
    {
      name: 'create',
      arity: -5,
      flags: ['write', 'denyoom'],
      acl: ['stream'],
      keys: [key(2, ['RW', 'insert'])],
      run: create,
    },
    {
      name: 'createconsumer',
      arity: 5,
      flags: ['write', 'denyoom'],
      acl: ['stream'],
      keys: [key(2, ['RW', 'insert'])],
      run: createConsumer,
    },
    {
      name: 'delconsumer',
      arity: 5,
      flags: ['write'],
      acl: ['stream'],
      keys: [key(2, ['RW', 'delete'])],
      run: deleteConsumer,
    },
    { name: 'destroy', arity: 4, flags: ['write'], acl: ['stream'], keys: [key(2, ['RW', 'delete'])], run: destroy },
    { name: 'setid', arity: -5, flags: ['write'], acl: ['stream'], keys: [key(2, ['RW', 'update'])], run: setId },
  ],
);
