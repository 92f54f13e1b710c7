import { INT64_MIN, parseInt64, toInt64 } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import { cString, int64, keyword } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error, syntaxError } from '../../../kernel/commands/errors';
import type { KeyReference } from '../../../kernel/commands/key-specs';
import type { Bytes, Reply } from '../../../protocol/reply';
import { changeField, fieldEnd, fitField, readField, type BitField, type Overflow } from '../field';
import { bitOffset } from './offset';

/** How many arguments follow each word. */
const OPERAND_COUNTS = new Map([
  ['get', 2],
  ['set', 3],
  ['incrby', 3],
  ['overflow', 1],
]);

interface Operation {
  readonly word: string;
  readonly field: BitField;
  readonly operand: bigint;
  readonly overflow: Overflow;
}

function parseField(client: Client, type: Bytes, offset: Bytes): BitField {
  const isSigned = type[0] === 'i';
  const width = Number(parseInt64(cString(type).slice(1)));
  if (!((isSigned || type[0] === 'u') && width >= 1 && width <= (isSigned ? 64 : 63))) {
    throw error('Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.');
  }
  return { offset: bitOffset(client, offset, width), width, isSigned };
}

function parseOverflow(word: string): Overflow {
  if (word === 'wrap' || word === 'sat' || word === 'fail') return word;
  throw error('Invalid OVERFLOW type specified');
}

function parseOperations(client: Client, args: Bytes[]): Operation[] {
  const operations: Operation[] = [];
  let overflow: Overflow = 'wrap';
  // Not options but a program: each word runs in its turn, under the OVERFLOW before it.
  for (let at = 2; at < args.length;) {
    const word = keyword(args[at++]);
    const end = at + (OPERAND_COUNTS.get(word) ?? Infinity);
    if (end > args.length) throw syntaxError();
    if (word === 'overflow') {
      overflow = parseOverflow(keyword(args[at]));
    } else {
      const field = parseField(client, args[at], args[at + 1]);
      operations.push({ word, field, operand: word === 'get' ? 0n : BigInt(int64(args[at + 2])), overflow });
    }
    at = end;
  }
  return operations;
}

const integerReply = (value: bigint): Reply => toInt64(value) as Reply;

function valueAfter({ word, field, operand, overflow }: Operation, before: bigint): bigint | undefined {
  if (word === 'incrby') return fitField(field, before + operand, overflow);
  // Redis takes a negative value for a very large one if the field is unsigned, and also if its distance from the
  // greatest value of a narrower signed field overflows 64 bits.
  const seemsLarge = !field.isSigned || (field.width < 64 && operand < INT64_MIN + (1n << BigInt(field.width - 1)));
  return fitField(field, seemsLarge ? BigInt.asUintN(64, operand) : operand, overflow);
}

function readAndWrite({ db }: Client, bitmapKey: Bytes, operations: Operation[]): Reply {
  const bitmap = db.obtainBuffer(bitmapKey);
  const lengthBefore = bitmap.length;
  bitmap.grow(operations.reduce((end, { word, field }) => (word === 'get' ? end : Math.max(end, fieldEnd(field))), 0));
  let changes = 0;
  const replies = operations.map((operation) => {
    const { word, field } = operation;
    const before = readField(bitmap, field);
    if (word === 'get') return integerReply(before);
    const after = valueAfter(operation, before);
    if (after === undefined) return null;
    changeField(bitmap.bytes, field, before, after);
    if (after !== before || bitmap.length > lengthBefore) changes++;
    return integerReply(word === 'set' ? before : after);
  });
  if (changes > 0) db.changed(bitmapKey, 'string', 'setbit', changes);
  return replies;
}

function bitfield(client: Client, args: Bytes[], mayWrite: boolean): Reply {
  const operations = parseOperations(client, args);
  if (operations.every(({ word }) => word === 'get')) {
    const value = client.db.readString(args[1]) ?? '';
    return operations.map(({ field }) => integerReply(readField(value, field)));
  }
  if (!mayWrite) throw error('BITFIELD_RO only supports the GET subcommand');
  return readAndWrite(client, args[1], operations);
}

/** A BITFIELD that only gets needs only read access. */
function findKeys(args: Bytes[]): KeyReference[] {
  let at = 2;
  while (at < args.length) {
    const word = keyword(args[at]);
    at += word === 'get' || word === 'overflow' ? 1 + (OPERAND_COUNTS.get(word) as number) : Infinity;
  }
  return [{ index: 1, flags: at === args.length ? ['RO', 'access'] : ['RW', 'access', 'update'] }];
}

export const fieldCommands: CommandDefinition[] = [
  {
    name: 'bitfield',
    arity: -2,
    flags: ['write', 'denyoom'],
    acl: ['bitmap'],
    keys: [key(1, ['RW', 'access', 'update', 'variable_flags'])],
    findKeys,
    run: (client, args) => bitfield(client, args, true),
  },
  {
    name: 'bitfield_ro',
    arity: -2,
    flags: ['readonly', 'fast'],
    acl: ['bitmap'],
    keys: [key(1, ['RO', 'access'])],
    run: (client, args) => bitfield(client, args, false),
  },
];
