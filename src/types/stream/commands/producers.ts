import { compareIds } from '../../../data/stream-id';
import type { Client } from '../../../kernel/client';
import { integer } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error, noSuchKey } from '../../../kernel/commands/errors';
import { declareOptions, value, type Option } from '../../../kernel/commands/options';
import type { SettingDefinitions } from '../../../kernel/config/definitions';
import { whole } from '../../../kernel/config/kinds';
import { OK, type Bytes, type Reply } from '../../../protocol/reply';
import { IDEMPOTENCE } from '../idempotence';
import { Stream } from '../stream';
import { entryId } from './arguments';

export const PRODUCER_SETTINGS = {
  'stream-idmp-duration': { kind: whole(1, IDEMPOTENCE.maxDuration), initial: IDEMPOTENCE.duration },
  'stream-idmp-maxsize': { kind: whole(1, IDEMPOTENCE.maxSize), initial: IDEMPOTENCE.size },
} satisfies SettingDefinitions;

declare module '../../../kernel/config/definitions' {
  interface Config extends Partial<ValuesOf<typeof PRODUCER_SETTINGS>> {}
}

function existingStream({ db }: Client, name: Bytes): Stream {
  const stream = db.find(name, Stream);
  if (!stream) throw noSuchKey();
  return stream;
}

function limitOption(name: string, greatest: number, unit: string): Option<number> {
  const read = (arg: Bytes): number => {
    const limit = integer(arg);
    if (limit < 1 || limit > greatest) throw error(`${name} must be between 1 and ${greatest} ${unit}`);
    return limit;
  };
  return value(read, { once: true, conflict: () => error(`${name} specified multiple times`) });
}

const OPTIONS = declareOptions({
  'idmp-duration': limitOption('IDMP-DURATION', IDEMPOTENCE.maxDuration, 'seconds'),
  'idmp-maxsize': limitOption('IDMP-MAXSIZE', IDEMPOTENCE.maxSize, 'entries'),
});

function xcfgset(client: Client, args: Bytes[]): Reply {
  const { idempotence } = existingStream(client, args[1]);
  if (args.length === 2) throw error('At least one parameter must be specified');
  const options = OPTIONS.parse(client, args, 2);
  const { 'idmp-duration': duration = idempotence.duration, 'idmp-maxsize': size = idempotence.size } = options;
  if (duration !== idempotence.duration || size !== idempotence.size) {
    Object.assign(idempotence, { duration, size, producers: undefined });
    client.db.noted(args[1], 'stream', undefined, 1);
  }
  return OK;
}

function xidmprecord(client: Client, [, name, producer, messageName, idArg]: Bytes[]): Reply {
  const id = entryId(idArg);
  if (producer === '') throw error('producer ID must be non-empty');
  if (messageName === '') throw error('idempotent ID must be non-empty');
  const stream = existingStream(client, name);
  if (!stream.get(id)) throw error('No such message in stream');
  const message = { producer, name: messageName };
  const known = stream.idempotence.find(message, client.server.now);
  if (known && compareIds(known, id) !== 0)
    throw error('IID already exists for this producer with a different stream ID');
  if (!known) {
    stream.idempotence.record(message, id);
    client.db.noted(name, 'stream', undefined, 1);
  }
  return OK;
}

/** What XINFO STREAM says of them. */
export function producerFacts({ idempotence }: Stream, now: number): Record<string, Reply> {
  idempotence.sweep(now);
  const producers = [...(idempotence.producers?.values() ?? [])];
  return {
    'idmp-duration': idempotence.duration,
    'idmp-maxsize': idempotence.size,
    'pids-tracked': producers.length,
    'iids-tracked': producers.reduce((count, { size }) => count + size, 0),
    'iids-added': idempotence.added,
    'iids-duplicates': idempotence.duplicates,
  };
}

const traits = { acl: ['stream'], keys: [key(1, ['RW', 'update'])] };

export const producerCommands: CommandDefinition[] = [
  { name: 'xcfgset', arity: -2, since: '8.6', flags: ['write', 'fast'], ...traits, run: xcfgset },
  { name: 'xidmprecord', arity: 5, since: '8.6.2', flags: ['write', 'denyoom', 'fast'], ...traits, run: xidmprecord },
];
