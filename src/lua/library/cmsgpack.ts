import { cut } from '../../protocol/bytes';
import { charge } from '../limits';
import { failure } from '../machine';
import { toLong } from '../numbers';
import { rawSet, Table } from '../table';
import type { Native, Value } from '../values';
import { badArgument, checkRoom, intAt, stringAt } from './arguments';
import { packFloat, packInteger, unpackFloat, unpackInteger } from './binary';
import { TextBuilder } from './text-builder';

const { fromCharCode } = String;

/** A table nested deeper is packed as nil, which also ends a cycle. */
const MAX_PACK_DEPTH = 16;
const MAX_UNPACK_DEPTH = 2000;

// Each family's first tag. The tags after it are for twice as many bytes each.
const [NIL, FALSE, TRUE, FLOAT, UINT, INT, STRING, ARRAY, MAP] = [0xc0, 0xc2, 0xc3, 0xca, 0xcc, 0xd0, 0xd9, 0xdc, 0xde];
// These hold a small length in their low bits.
const [SHORT_MAP, SHORT_ARRAY, SHORT_STRING] = [0x80, 0x90, 0xa0];

/** An integer after the first tag of its family that has room for it. */
function tagged(firstTag: number, firstSize: number, value: number): string {
  let [tag, size] = [firstTag, firstSize];
  for (; size < 8 && (value < 0 ? -value * 2 > 256 ** size : value >= 256 ** size); size *= 2) tag++;
  return fromCharCode(tag) + packInteger(toLong(value), size);
}

function packNumber(value: number): string {
  if (Number.isInteger(value) && (Math.abs(value) < 2 ** 63 || Number(toLong(value)) === value)) {
    return value >= -32 && value < 128 ? fromCharCode(value & 0xff) : tagged(value < 0 ? INT : UINT, 1, value);
  }
  return Math.fround(value) === value
    ? fromCharCode(FLOAT) + packFloat(value, 4)
    : fromCharCode(FLOAT + 1) + packFloat(value, 8);
}

function packTable(table: Table, output: TextBuilder, depth: number): void {
  let count = 0;
  let highest = 0;
  table.forEach((_, key) => {
    count++;
    highest = typeof key === 'number' && key > 0 && (key | 0) === key ? Math.max(highest, key) : Infinity;
  });
  if (highest === count) {
    output.add(count < 16 ? fromCharCode(SHORT_ARRAY + count) : tagged(ARRAY, 2, count));
    for (let i = 1; i <= count; i++) pack(table.get(i), output, depth);
    return;
  }
  output.add(count < 16 ? fromCharCode(SHORT_MAP + count) : tagged(MAP, 2, count));
  table.forEach((value, key) => {
    pack(key, output, depth);
    pack(value, output, depth);
  });
}

function pack(value: Value, output: TextBuilder, depth: number): void {
  if (typeof value === 'string') {
    output.add(value.length < 32 ? fromCharCode(SHORT_STRING + value.length) : tagged(STRING, 1, value.length));
    output.add(value);
  } else if (typeof value === 'number') output.add(packNumber(value));
  else if (value instanceof Table && depth < MAX_PACK_DEPTH) packTable(value, output, depth + 1);
  else output.add(fromCharCode(value === true ? TRUE : value === false ? FALSE : NIL));
}

class Unpacker {
  constructor(
    private readonly data: string,
    public position: number,
  ) {}

  value(depth: number): Value {
    charge(4);
    const tag = this.take(1).charCodeAt(0);
    if (tag < SHORT_MAP) return tag;
    if (tag < SHORT_ARRAY) return this.map(tag - SHORT_MAP, depth + 1);
    if (tag < SHORT_STRING) return this.array(tag - SHORT_ARRAY, depth + 1);
    if (tag < NIL) return this.take(tag - SHORT_STRING);
    if (tag === NIL) return undefined;
    if (tag === FALSE || tag === TRUE) return tag === TRUE;
    if (tag > MAP + 1) return tag - 256;
    if (tag >= MAP) return this.map(this.unsigned(2 << (tag - MAP)), depth + 1);
    if (tag >= ARRAY) return this.array(this.unsigned(2 << (tag - ARRAY)), depth + 1);
    if (tag >= STRING) return this.take(this.unsigned(1 << (tag - STRING)));
    if (tag < FLOAT || tag > INT + 3) throw failure('Bad data format in input.');
    if (tag >= INT) return unpackInteger(this.take(1 << (tag - INT)), true);
    // Redis reads an unsigned 64-bit integer as a signed one.
    if (tag >= UINT) return unpackInteger(this.take(1 << (tag - UINT)), tag === UINT + 3);
    return unpackFloat(this.take(4 << (tag - FLOAT)));
  }

  private take(length: number): string {
    if (this.position + length > this.data.length) throw failure('Missing bytes in input.');
    charge(length >> 6);
    return cut(this.data, this.position, (this.position += length));
  }

  private unsigned(size: number): number {
    return unpackInteger(this.take(size), false);
  }

  private array(length: number, depth: number): Table {
    if (depth > MAX_UNPACK_DEPTH) throw failure('stack overflow (in function mp_decode_to_lua_array)');
    const items: Value[] = [];
    while (items.length < length) items.push(this.value(depth));
    return Table.appended(items);
  }

  private map(size: number, depth: number): Table {
    if (depth > MAX_UNPACK_DEPTH)
      throw failure('stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)');
    const table = new Table();
    for (let i = 0; i < size; i++) rawSet(table, this.value(depth), this.value(depth));
    return table;
  }
}

/** With a limit or an offset, the values follow the offset of what is left, or -1. */
function unpack(data: string, limit: number, offset: number): Value[] {
  if (offset < 0 || limit < 0) {
    throw failure(`Invalid request to unpack with offset of ${offset} and limit of ${data.length}.`);
  }
  if (offset > data.length) throw failure(`Start offset ${offset} greater than input length ${data.length}.`);
  const takesAll = limit === 0 && offset === 0;
  const unpacker = new Unpacker(data, offset);
  const values: Value[] = [];
  while (unpacker.position < data.length && (takesAll || values.length < limit)) {
    checkRoom(values.length + 2, 'too many return values at once; use unpack_one or unpack_limit instead.');
    values.push(unpacker.value(0));
  }
  if (!takesAll) values.unshift(unpacker.position === data.length ? -1 : unpacker.position);
  return values;
}

const functions: Record<string, Native> = {
  pack(args) {
    if (args.length === 0) throw badArgument(-1, 'MessagePack pack needs input.');
    const output = new TextBuilder();
    for (const value of args) pack(value, output, 0);
    return output.finish();
  },
  unpack: (args) => unpack(stringAt(args, 0), 0, 0),
  unpack_one(args) {
    const offset = intAt(args, 1, 0);
    return unpack(stringAt(args, 0), 1, offset);
  },
  unpack_limit(args) {
    const [limit, offset] = [intAt(args, 1), intAt(args, 2, 0)];
    return unpack(stringAt(args, 0), limit, offset);
  },
};

export const cmsgpackLibrary: Record<string, Value> = {
  ...functions,
  _NAME: 'cmsgpack',
  _VERSION: 'lua-cmsgpack 0.4.0',
};
