import { parseInt64, type Int64 } from '../../data/integer';
import type { Bytes } from '../../protocol/reply';
import { damaged } from '../../rdb/codes';
import { Input } from '../../rdb/input';
import { Output } from '../../rdb/output';

// The size of each integer, their count, then the integers in ascending order.
const SIZES = [2, 4, 8];

export function readIntset(blob: Buffer): Bytes[] {
  const input = new Input(blob);
  const size = input.unsigned(4);
  const count = input.unsigned(4);
  if (!SIZES.includes(size) || size * count !== input.remaining) throw damaged('a set of integers is malformed');
  return Array.from({ length: count }, () => `${input.signed(size)}`);
}

/** The members must be integers, in ascending order. */
export function packIntset(members: readonly Bytes[]): Buffer {
  const values = members.map((member) => parseInt64(member) as Int64);
  const fits = (size: number): boolean =>
    values[0] >= -(2 ** (8 * size - 1)) && values[values.length - 1] < 2 ** (8 * size - 1);
  const size = SIZES.find(fits) as number;
  const output = new Output(false);
  output.signed(size, 4);
  output.signed(values.length, 4);
  for (const value of values) output.signed(value, size);
  return Buffer.concat(output.chunks);
}
