import { addInt64, type Int64 } from '../../data/integer';
import { formatSum, parseLongDouble, type LongDouble } from '../../data/long-double';
import type { Bytes } from '../../protocol/reply';
import { error } from './errors';

export function checkedSum(a: Int64, b: Int64): Int64 {
  const sum = addInt64(a, b);
  if (sum === undefined) throw error('increment or decrement would overflow');
  return sum;
}

export function longDouble(arg: Bytes, message = 'value is not a valid float'): LongDouble {
  const value = parseLongDouble(arg);
  if (value === undefined) throw error(message);
  return value;
}

export function checkedFloatSum(a: LongDouble, b: LongDouble): Bytes {
  const sum = formatSum(a, b);
  if (sum === undefined) throw error('increment would produce NaN or Infinity');
  return sum;
}
