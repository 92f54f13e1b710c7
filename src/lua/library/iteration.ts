import { NOTHING, type Native } from '../values';
import { intAt, tableAt } from './arguments';

/** `next`, the iterator of `pairs`. */
export const nextEntry: Native = (args) => {
  const table = tableAt(args, 0);
  const position = table.after(args[1]);
  return position < 0 ? undefined : [table.keyAt(position), table.valueAt(position)];
};

/** The iterator of `ipairs`. */
export const nextItem: Native = (args) => {
  const index = intAt(args, 1) + 1;
  const value = tableAt(args, 0).get(index);
  return value === undefined ? NOTHING : [index, value];
};
