import { boundary } from '../../../data/boundary';
import { integer } from '../../../kernel/commands/arguments';
import type { Handler } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import type { Bytes } from '../../../protocol/reply';
import { VectorSet } from '../vector-set';

const isBound = (arg: Bytes): boolean => /^([-+]$|[[(].)/s.test(arg);

export const vrange: Handler = ({ db }, [, key, start, end, countArg = '-1']) => {
  const count = integer(countArg, 'invalid COUNT value');
  if (!isBound(start)) throw error('invalid start range format');
  if (!isBound(end)) throw error('invalid end range format');
  if (start === '+' || end === '-') throw error("'-' can only be used as first argument, '+' only as second");
  const [low, high] = [start.slice(1), end.slice(1)];
  const names = db.read(key, VectorSet)?.names ?? [];
  const first = boundary(names, (name) => (start[0] === '(' ? name <= low : name < low));
  const past = boundary(names, (name) => end === '+' || (end[0] === '(' ? name < high : name <= high), first);
  return names.slice(first, count < 0 ? past : Math.min(past, first + count));
};
