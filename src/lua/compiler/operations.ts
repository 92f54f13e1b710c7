import type { Frame, Site } from '../frame';
import { hashString } from '../hashing';
import { charge } from '../limits';
import { arithmetic, ARITHMETIC, concatenate, equals, index, isLess, join, lengthOf } from '../operators';
import type { BinaryOperator, Comparison } from '../syntax/tree';
import { pad, Table } from '../table';
import type { Value } from '../values';
import type { Reader, Test } from './assembler';

// Each operator as a closure over its compiled operands.

export type ListReader = (frame: Frame) => Value[];

function compare(operator: Comparison, left: Reader, right: Reader, site: Site): Test {
  if (operator === '==' || operator === '~=') {
    const wanted = operator === '==';
    return (frame) => equals(left(frame), right(frame), site) === wanted;
  }
  const orEqual = operator.length === 2;
  const isReversed = operator[0] === '>';
  return (frame) => {
    const a = left(frame);
    const b = right(frame);
    if (typeof a === 'number' && typeof b === 'number') return a === b ? orEqual : isReversed ? a > b : a < b;
    return isReversed ? isLess(b, a, orEqual, site) : isLess(a, b, orEqual, site);
  };
}

export const isComparison = (operator: BinaryOperator): operator is Comparison => !(operator in ARITHMETIC);

export function binary(operator: BinaryOperator, left: Reader, right: Reader, site: Site): Reader {
  if (isComparison(operator)) return compare(operator, left, right, site);
  const { apply } = ARITHMETIC[operator];
  const isSum = operator === '+';
  return (frame) => {
    const a = left(frame);
    const b = right(frame);
    if (typeof a !== 'number' || typeof b !== 'number') return arithmetic(operator, a, b, site);
    return isSum ? a + b : apply(a, b);
  };
}

export function unary(operator: '-' | 'not' | '#', operand: Reader, site: Site): Reader {
  if (operator === '#') return (frame) => lengthOf(operand(frame), site);
  if (operator === 'not') {
    return (frame) => {
      const value = operand(frame);
      return value === undefined || value === false;
    };
  }
  return (frame) => {
    const value = operand(frame);
    return typeof value === 'number' ? -value : arithmetic('negate', value, value, site);
  };
}

export function logical(operator: 'and' | 'or', left: Reader, right: Reader): Reader {
  const stopsAtFalse = operator === 'and';
  return (frame) => {
    const value = left(frame);
    return (value === undefined || value === false) === stopsAtFalse ? value : right(frame);
  };
}

export function concatenation([left, ...rest]: Reader[], site: Site, position = 0): Reader {
  const right = rest.length === 1 ? rest[0] : concatenation(rest, site, position + 1);
  return (frame) => {
    const a = left(frame);
    const b = right(frame);
    return typeof a === 'string' && typeof b === 'string' ? join(a, b) : concatenate(a, b, site, position);
  };
}

export function fieldOf(object: Reader, name: string, site: Site): Reader {
  const hash = hashString(name);
  return (frame) => {
    const table = object(frame);
    const value = table instanceof Table ? table.field(name, hash) : undefined;
    return value === undefined ? index(table, name, site) : value;
  };
}

export function elementOf(object: Reader, key: Reader, site: Site): Reader {
  return (frame) => index(object(frame), key(frame), site);
}

/** A new array of the values on each use, followed by all of `rest`. */
export function list(items: Reader[], rest?: ListReader): ListReader {
  if (rest) {
    const head = list(items);
    return (frame) => {
      const values = head(frame);
      const more = rest(frame);
      charge(more.length >> 2);
      for (let i = 0; i < more.length; i++) values.push(more[i]);
      return values;
    };
  }
  const [a, b, c, d] = items;
  if (items.length === 1) return (frame) => [a(frame)];
  if (items.length === 2) return (frame) => [a(frame), b(frame)];
  if (items.length === 3) return (frame) => [a(frame), b(frame), c(frame)];
  if (items.length === 4) return (frame) => [a(frame), b(frame), c(frame), d(frame)];
  return (frame) => {
    charge(items.length);
    const values: Value[] = [];
    for (let i = 0; i < items.length; i++) values.push(items[i](frame));
    return values;
  };
}

/** A constructor's sizes are rounded up to four significant bits, as in Lua's instruction format. */
function roundSize(size: number): number {
  const unit = 2 ** Math.max(0, 28 - Math.clz32(size));
  return Math.ceil(size / unit) * unit;
}

/** A constructor with positional items alone. `listed` leaves out a final call or `...`. */
export function sequence(items: ListReader, listed: number): Reader {
  const size = roundSize(listed);
  return (frame) => new Table(pad(items(frame), size));
}

export function emptyTable(listed: number, keyed: number): Reader {
  const [size, fields] = [roundSize(listed), roundSize(keyed)];
  return () => new Table(pad([], size), fields);
}

/** Puts a constructor's positional items in, after its keyed ones. */
export function withItems(table: Reader, items: ListReader): Reader {
  return (frame) => {
    const target = table(frame) as Table;
    const values = items(frame);
    target.reserve(values.length);
    for (let i = 0; i < values.length; i++) target.array[i] = values[i];
    return target;
  };
}
