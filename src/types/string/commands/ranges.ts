import type { Client } from '../../../kernel/client';
import { int64, integer } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { cut } from '../../../protocol/bytes';
import type { Bytes, Reply } from '../../../protocol/reply';

function checkLength({ server }: Client, length: number): void {
  if (length > server.config['proto-max-bulk-len'])
    throw error('string exceeds maximum allowed size (proto-max-bulk-len)');
}

function append(client: Client, [, name, suffix]: Bytes[]): Reply {
  const { db } = client;
  const length = db.findString(name)?.length;
  if (length === undefined) {
    db.put(name, suffix);
  } else {
    checkLength(client, length + suffix.length);
    db.obtainBuffer(name).write(length, suffix);
  }
  db.changed(name, 'string', 'append');
  return (length ?? 0) + suffix.length;
}

function setRange(client: Client, [, name, offsetArg, content]: Bytes[]): Reply {
  const { db } = client;
  const offset = integer(offsetArg);
  if (offset < 0) throw error('offset is out of range');
  const present = db.findString(name);
  if (content === '') return present?.length ?? 0;
  checkLength(client, offset + content.length);
  const buffer = db.obtainBuffer(name);
  buffer.write(offset, content);
  db.changed(name, 'string', 'setrange');
  return buffer.length;
}

function getRange({ db }: Client, [, name, firstArg, lastArg]: Bytes[]): Reply {
  const first = int64(firstArg);
  const last = int64(lastArg);
  const value = db.readString(name) ?? '';
  if (first < 0 && last < 0 && first > last) return '';
  // Unlike a list's range, an end before the first byte still takes that byte.
  const resolve = (index: number): number => (index < 0 ? Math.max(value.length + index, 0) : index);
  const start = resolve(Number(first));
  const end = Math.min(resolve(Number(last)) + 1, value.length);
  if (start >= end) return '';
  return typeof value === 'string' ? cut(value, start, end) : value.slice(start, end);
}

export const rangeCommands: CommandDefinition[] = [
  {
    name: 'append',
    arity: 3,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['string'],
    keys: [key(1, ['RW', 'insert'])],
    run: append,
  },
  {
    name: 'setrange',
    arity: 4,
    flags: ['write', 'denyoom'],
    acl: ['string'],
    keys: [key(1, ['RW', 'update'])],
    run: setRange,
  },
  ...['getrange', 'substr'].map((name): CommandDefinition => ({
    name,
    arity: 4,
    flags: ['readonly'],
    acl: ['string'],
    keys: [key(1, ['RO', 'access'])],
    run: getRange,
  })),
];
