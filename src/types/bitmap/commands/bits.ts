import { ByteBuffer, bytesOf, type StringValue } from '../../../data/byte-buffer';
import type { Client } from '../../../kernel/client';
import { int64, integer, integerBetween } from '../../../kernel/commands/arguments';
import { key, keyRange, type CommandDefinition } from '../../../kernel/commands/define';
import { error, syntaxError } from '../../../kernel/commands/errors';
import { declareOptions, flag, lastOf } from '../../../kernel/commands/options';
import type { Bytes, Reply } from '../../../protocol/reply';
import { byteIndexOf, countBits, findBit, maskOf } from '../bits';
import { operate, type Operator } from '../operators';
import { byteAt, bytesBetween } from '../string';
import { bitOffset } from './offset';

const { max, min } = Math;

const bitAt = (value: StringValue, offset: number): number =>
  byteAt(value, byteIndexOf(offset)) & maskOf(offset) ? 1 : 0;

function setbit(client: Client, args: Bytes[]): Reply {
  const offset = bitOffset(client, args[2]);
  const bit = integerBetween(args[3], 0, 1, 'bit is not an integer or out of range');
  const bitmap = client.db.obtainBuffer(args[1]);
  const at = byteIndexOf(offset);
  const previous = bitAt(bitmap, offset);
  if (previous !== bit || at >= bitmap.length) {
    bitmap.grow(at + 1);
    if (previous !== bit) bitmap.bytes[at] ^= maskOf(offset);
    client.db.changed(args[1], 'string', 'setbit');
  }
  return previous;
}

function getbit(client: Client, args: Bytes[]): Reply {
  const offset = bitOffset(client, args[2]);
  return bitAt(client.db.readString(args[1]) ?? '', offset);
}

const RANGE_OPTIONS = declareOptions({ bit: flag({ since: '7.0' }), byte: flag({ since: '7.0' }) });

/** How many bits the indexes of a range count in. */
const unitAt = (client: Client, args: Bytes[], index: number): number =>
  RANGE_OPTIONS.parse(client, args, index).bit ? 1 : 8;

/** Some bits of a string: those from `first` to `last` of `bytes`, which start at the string's bit `base`. */
interface Span {
  readonly bytes: Uint8Array;
  readonly base: number;
  readonly first: number;
  readonly last: number;
}

/** Undefined if the range is empty. Unlike in a list, an end before the start of the string means its first unit. */
function spanOf(value: StringValue, start: number, end: number, unit: number): Span | undefined {
  const length = (8 * value.length) / unit;
  const resolve = (index: number): number => (index < 0 ? max(index + length, 0) : index);
  const first = resolve(start) * unit;
  const last = min(resolve(end) + 1, length) * unit - 1;
  if (first > last) return undefined;
  const from = byteIndexOf(first);
  const base = 8 * from;
  return { bytes: bytesBetween(value, from, byteIndexOf(last) + 1), base, first: first - base, last: last - base };
}

function bitcount(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  if (args.length === 3 || args.length > 5) throw syntaxError();
  const start = int64(args[2] ?? '0');
  const end = int64(args[3] ?? '-1');
  const unit = unitAt(client, args, 4);
  const value = db.readString(args[1]) ?? '';
  if (start < 0 && start > end) return 0;
  const span = spanOf(value, Number(start), Number(end), unit);
  return span ? countBits(span.bytes, span.first, span.last) : 0;
}

function bitpos(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  const bit = integer(args[2]);
  if (bit !== 0 && bit !== 1) throw error('The bit argument must be 1 or 0.');
  if (args.length > 6) throw syntaxError();
  const start = integer(args[3] ?? '0');
  const unit = unitAt(client, args, 5);
  const end = integer(args[4] ?? '-1');
  const value = db.readString(args[1]);
  if (value === undefined) return bit === 1 ? -1 : 0;
  const span = spanOf(value, start, end, unit);
  if (!span) return -1;
  const found = findBit(span.bytes, bit, span.first, span.last);
  if (found >= 0) return span.base + found;
  // With no end given, the string counts as followed by zeros.
  return bit === 0 && args.length < 5 ? 8 * value.length : -1;
}

const SINCE_8_2 = flag({ since: '8.2' });
const OPERATORS = declareOptions({
  operator: lastOf({
    and: flag(),
    or: flag(),
    xor: flag(),
    not: flag(),
    diff: SINCE_8_2,
    diff1: SINCE_8_2,
    andor: SINCE_8_2,
    one: SINCE_8_2,
  }),
});

function bitop(client: Client, args: Bytes[]): Reply {
  const { db } = client;
  const operator = OPERATORS.parse(client, args.slice(0, 2), 1).operator as Operator;
  if (operator === 'not' && args.length > 4) throw error('BITOP NOT must be called with a single source key.');
  if (args.length === 4 && /diff|andor/.test(operator)) {
    throw error(`BITOP ${operator.toUpperCase()} must be called with at least two source keys.`);
  }
  const sources = args.slice(3).map((source) => bytesOf(db.readString(source) ?? ''));
  const result = ByteBuffer.ofLength(sources.reduce((longest, { length }) => max(longest, length), 0));
  operate(operator, result.view(), sources);
  if (result.length === 0) db.delete(args[2]);
  else db.store(args[2], result, 'string', 'set');
  return result.length;
}

export const bitCommands: CommandDefinition[] = [
  {
    name: 'setbit',
    arity: 4,
    flags: ['write', 'denyoom'],
    acl: ['bitmap'],
    keys: [key(1, ['RW', 'access', 'update'])],
    run: setbit,
  },
  {
    name: 'getbit',
    arity: 3,
    flags: ['readonly', 'fast'],
    acl: ['bitmap'],
    keys: [key(1, ['RO', 'access'])],
    run: getbit,
  },
  {
    name: 'bitcount',
    arity: -2,
    flags: ['readonly'],
    acl: ['bitmap'],
    keys: [key(1, ['RO', 'access'])],
    run: bitcount,
  },
  { name: 'bitpos', arity: -3, flags: ['readonly'], acl: ['bitmap'], keys: [key(1, ['RO', 'access'])], run: bitpos },
  {
    name: 'bitop',
    arity: -4,
    flags: ['write', 'denyoom'],
    acl: ['bitmap'],
    keys: [key(2, ['OW', 'update']), keyRange(3, ['RO', 'access'])],
    run: bitop,
  },
];
