import { ByteBuffer, type StringValue } from '../../../data/byte-buffer';
import { INT64_MIN, parseInt64, type Int64 } from '../../../data/integer';
import { MAX_LONG_DOUBLE_LENGTH } from '../../../data/long-double';
import { int64 } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition, type Handler } from '../../../kernel/commands/define';
import { error } from '../../../kernel/commands/errors';
import { checkedFloatSum, checkedSum, longDouble } from '../../../kernel/commands/sums';
import type { Database } from '../../../kernel/database';
import type { Bytes } from '../../../protocol/reply';

/** A value too long to be a number is not worth turning into text. */
export function numberText(value: StringValue = '0'): Bytes {
  return value.length > MAX_LONG_DOUBLE_LENGTH ? '' : value.toString();
}

function increment(db: Database, name: Bytes, step: Int64): Int64 {
  const sum = checkedSum(int64(numberText(db.findString(name))), step);
  db.replace(name, `${sum}`);
  db.changed(name, 'string', 'incrby');
  return sum;
}

function decrement(db: Database, name: Bytes, step: Int64): Int64 {
  if (step === INT64_MIN) throw error('decrement would overflow');
  return increment(db, name, -step);
}

/** A whole sum stays text in Redis, where a plain string here would pass for an integer. */
export const floatValue = (sum: Bytes): StringValue =>
  parseInt64(sum) === undefined ? sum : Object.assign(ByteBuffer.from(sum), { encoding: 'embstr' });

function incrementByFloat(db: Database, name: Bytes, step: Bytes): Bytes {
  const sum = checkedFloatSum(longDouble(numberText(db.findString(name))), longDouble(step));
  db.replace(name, floatValue(sum));
  db.changed(name, 'string', 'incrbyfloat');
  return sum;
}

function counter(name: string, arity: number, run: Handler): CommandDefinition {
  return {
    name,
    arity,
    flags: ['write', 'denyoom', 'fast'],
    acl: ['string'],
    keys: [key(1, ['RW', 'access', 'update'])],
    run,
  };
}

export const counterCommands: CommandDefinition[] = [
  counter('incr', 2, ({ db }, args) => increment(db, args[1], 1)),
  counter('decr', 2, ({ db }, args) => increment(db, args[1], -1)),
  counter('incrby', 3, ({ db }, args) => increment(db, args[1], int64(args[2]))),
  counter('decrby', 3, ({ db }, args) => decrement(db, args[1], int64(args[2]))),
  counter('incrbyfloat', 3, ({ db }, args) => incrementByFloat(db, args[1], args[2])),
];
