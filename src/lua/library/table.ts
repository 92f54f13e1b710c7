import { callBack } from '../calls';
import { nativeFrame } from '../frame';
import { charge } from '../limits';
import { failure, machine } from '../machine';
import { toBytes } from '../numbers';
import { isLess } from '../operators';
import { rawSet } from '../table';
import { first, isTrue, NOTHING, typeOf, type Native, type Value } from '../values';
import { functionAt, intAt, stringAt, tableAt } from './arguments';
import { sortTable } from './sort';
import { TextBuilder } from './text-builder';

function naturalOrder(a: Value, b: Value): boolean {
  charge(1);
  if (typeof a === 'number' && typeof b === 'number') return a < b;
  const { frame } = machine;
  machine.frame = nativeFrame(frame);
  const isBefore = isLess(a, b, false, machine.frame.site);
  machine.frame = frame;
  return isBefore;
}

export const tableLibrary: Record<string, Native> = {
  concat(args) {
    const separator = stringAt(args, 1, '');
    const table = tableAt(args, 0);
    const start = intAt(args, 2, 1);
    const end = intAt(args, 3, table.length);
    const text = new TextBuilder();
    for (let i = start; i <= end; i++) {
      const piece = toBytes(table.get(i));
      if (piece === undefined)
        throw failure(`invalid value (${typeOf(table.get(i))}) at index ${i} in table for 'concat'`);
      text.add(piece);
      if (i < end && separator !== '') text.add(separator);
    }
    return text.finish();
  },
  foreach(args) {
    const table = tableAt(args, 0);
    const visit = functionAt(args, 1);
    for (let at = table.seek(0); at >= 0; at = table.seek(at + 1)) {
      const result = first(callBack(visit, [table.keyAt(at), table.valueAt(at)]));
      if (result !== undefined) return result;
    }
    return NOTHING;
  },
  foreachi(args) {
    const table = tableAt(args, 0);
    const visit = functionAt(args, 1);
    for (let i = 1, { length } = table; i <= length; i++) {
      const result = first(callBack(visit, [i, table.get(i)]));
      if (result !== undefined) return result;
    }
    return NOTHING;
  },
  getn: (args) => tableAt(args, 0).length,
  maxn(args) {
    let most = 0;
    tableAt(args, 0).forEach((_, key) => {
      charge(1);
      if (typeof key === 'number' && key > most) most = key;
    });
    return most;
  },
  insert(args) {
    const table = tableAt(args, 0);
    const end = table.length + 1;
    if (args.length !== 2 && args.length !== 3) throw failure("wrong number of arguments to 'insert'");
    const position = args.length === 3 ? intAt(args, 1) : end;
    if (position < end) charge((end - position) >>> 2);
    for (let i = end; i > position; i--) rawSet(table, i, table.get(i - 1));
    rawSet(table, position, args[args.length - 1]);
    return NOTHING;
  },
  remove(args) {
    const table = tableAt(args, 0);
    const end = table.length;
    const position = intAt(args, 1, end);
    if (position < 1 || position > end) return NOTHING;
    const removed = table.get(position);
    charge((end - position) >> 2);
    for (let i = position; i < end; i++) rawSet(table, i, table.get(i + 1));
    rawSet(table, end, undefined);
    return removed;
  },
  setn(args) {
    tableAt(args, 0);
    throw failure("'setn' is obsolete");
  },
  sort(args) {
    const table = tableAt(args, 0);
    const order = args[1] === undefined ? undefined : functionAt(args, 1);
    sortTable(table, order ? (a, b) => isTrue(first(callBack(order, [a, b]))) : naturalOrder);
    return NOTHING;
  },
};
