import { cString } from '../../data/c-string';
import { cut } from '../../protocol/bytes';
import { charge } from '../limits';
import { failure } from '../machine';
import { toLong, toNumber, toUnsignedLong } from '../numbers';
import type { Native, Value } from '../values';
import { badArgument, checkRoom, longAt, numberAt, stringAt } from './arguments';
import { packFloat, packInteger, unpackFloat, unpackInteger } from './binary';
import { TextBuilder } from './text-builder';

const MAX_INTEGER_SIZE = 32;
const NATIVE_ALIGNMENT = 8;
const SIZES: Partial<Record<string, number>> = {
  b: 1,
  B: 1,
  h: 2,
  H: 2,
  i: 4,
  I: 4,
  l: 8,
  L: 8,
  T: 8,
  f: 4,
  d: 8,
  x: 1,
  c: 1,
  s: 0,
};

interface Item {
  readonly code: string;
  readonly size: number;
  /** How many bytes to skip at an offset, to align it. */
  readonly padding: (offset: number) => number;
  /** Turns big-endian bytes into the format's order, and back. */
  readonly order: (bytes: string) => string;
}

const reversed = (bytes: string): string => [...bytes].reverse().join('');
const isFloat = (code: string): boolean => code === 'f' || code === 'd';

/** A fault in the format shows only when its item is reached. */
function* itemsOf(format: string, ignored = / /): Generator<Item> {
  let order = reversed;
  let alignment = 1;
  for (const [word] of cString(format).matchAll(/[iIc!]\d*|[^]/g)) {
    charge(20);
    const code = word[0];
    const size = word.length > 1 ? Number(word.slice(1)) : SIZES[code];
    if (size !== undefined && size >= 2 ** 31) throw failure('integral size overflow');
    if (code === '<' || code === '>') order = code === '<' ? reversed : (bytes) => bytes;
    else if (code === '!') {
      alignment = size ?? NATIVE_ALIGNMENT;
      if (alignment === 0 || alignment & (alignment - 1)) throw failure(`alignment ${alignment} is not a power of 2`);
    } else if (size !== undefined) {
      if (code !== 'c' && size > MAX_INTEGER_SIZE) {
        throw failure(`integral size ${size} is larger than limit of ${MAX_INTEGER_SIZE}`);
      }
      const unit = code === 'c' || size === 0 ? 1 : Math.min(size, alignment);
      yield { code, size, order, padding: (offset) => (unit - (offset & (unit - 1))) & (unit - 1) };
    } else if (!ignored.test(code)) throw badArgument(0, `invalid format option '${code}'`);
  }
}

function packItem({ code, size, order }: Item, args: Value[], position: number): string {
  if (code === 'c' || code === 's') {
    const text = stringAt(args, position);
    if (text.length < size) throw badArgument(position + 1, 'string too short');
    return code === 's' ? `${text}\0` : text.slice(0, size || undefined);
  }
  const value = numberAt(args, position);
  if (isFloat(code)) return order(packFloat(value, size));
  return size === 0 ? '' : order(packInteger(value < 0 ? toLong(value) : toUnsignedLong(value), size));
}

export const structLibrary: Record<string, Native> = {
  pack(args) {
    const items = itemsOf(stringAt(args, 0));
    const output = new TextBuilder();
    let position = 1;
    args.push(undefined);
    for (const item of items) {
      output.add('\0'.repeat(item.padding(output.length)));
      output.add(item.code === 'x' ? '\0' : packItem(item, args, position++));
    }
    return output.finish();
  },
  unpack(args) {
    const format = stringAt(args, 0);
    const data = stringAt(args, 1);
    let offset = longAt(args, 2, 1) - 1;
    if (offset === -1) throw badArgument(2, 'offset must be 1 or greater');
    const values: Value[] = [];
    const take = (size: number): string => {
      if (offset < 0 || offset + size > data.length) throw badArgument(1, 'data string too short');
      charge(size >> 6);
      return cut(data, offset, (offset += size));
    };
    if (format !== '') take(0);
    for (const { code, size, padding, order } of itemsOf(format)) {
      offset += padding(offset);
      const bytes = take(size);
      checkRoom(args.length + values.length + 2, 'too many results');
      if (code === 's') {
        const end = data.indexOf('\0', offset);
        if (end < 0) throw failure('unfinished string in data');
        values.push(take(end + 1 - offset).slice(0, -1));
      } else if (code === 'c' && size === 0) {
        const length = toNumber(values.pop());
        if (length === undefined) throw failure("format 'c0' needs a previous size");
        values.push(take(Number(toUnsignedLong(length))));
      } else if (code === 'c') values.push(bytes);
      else if (isFloat(code)) values.push(unpackFloat(order(bytes)));
      else if (code !== 'x') values.push(unpackInteger(order(bytes), code >= 'a'));
    }
    return [...values, offset + 1];
  },
  size(args) {
    let total = 0;
    for (const { code, size, padding } of itemsOf(stringAt(args, 0), /[ a-z\d]/i)) {
      if (code === 's' || (code === 'c' && size === 0)) {
        throw badArgument(0, `option '${code === 's' ? 's' : 'c0'}' has no fixed size`);
      }
      total += padding(total) + size;
    }
    return total;
  },
};
