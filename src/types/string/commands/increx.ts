import type { StringValue } from '../../../data/byte-buffer';
import { parseInfinity } from '../../../data/float';
import { INT64_MAX, INT64_MIN, toInt64, type Int64 } from '../../../data/integer';
import { addLongDoubles, formatDecimals, GREATEST, isLess, negate, type Finite } from '../../../data/long-double';
import type { Client } from '../../../kernel/client';
import { int64 } from '../../../kernel/commands/arguments';
import { key, type CommandDefinition } from '../../../kernel/commands/define';
import { error, syntaxError } from '../../../kernel/commands/errors';
import { declareOptions, exclusive, flag, value, values, type Option } from '../../../kernel/commands/options';
import { longDouble } from '../../../kernel/commands/sums';
import { longDoubleReply, type Bytes, type Reply } from '../../../protocol/reply';
import { floatValue, numberText } from './counters';
import { EXPIRY_TIMES, parseDeadline } from './expiry';

interface Outcome {
  /** The value and what was added to it. */
  readonly reply: Reply;
  /** Absent if the sum is out of bounds. */
  readonly stored?: StringValue;
}

interface Bounds {
  readonly lbound?: Bytes;
  readonly ubound?: Bytes;
  readonly saturate?: true;
}

const crossedBounds = (): Error => error("LBOUND can't be greater than UBOUND");

function byInteger(step: Int64, { lbound, ubound, saturate }: Bounds): (text: Bytes) => Outcome {
  const low = lbound === undefined ? INT64_MIN : int64(lbound, 'LBOUND is not an integer or out of range');
  const high = ubound === undefined ? INT64_MAX : int64(ubound, 'UBOUND is not an integer or out of range');
  if (low > high) throw crossedBounds();
  return (text) => {
    const present = int64(text);
    const sum = BigInt(present) + BigInt(step);
    const result = sum < low ? BigInt(low) : sum > high ? BigInt(high) : sum;
    if (result !== sum && !saturate) return { reply: [present, 0] };
    const applied = toInt64(result - BigInt(present));
    if (applied === undefined) throw error('applied increment would overflow');
    return { reply: [toInt64(result) as Int64, applied], stored: `${result}` };
  };
}

/** The greatest finite number stands for no bound, and twice that for an infinite one. */
function floatBound(arg: Bytes, name: string): Finite {
  const bound = longDouble(arg, `${name} is not a valid float`);
  if (bound !== 'infinite') return bound;
  const beyond = { ...GREATEST, exponent: GREATEST.exponent + 1 };
  return parseInfinity(arg) === Infinity ? beyond : negate(beyond);
}

function byFloat(step: Finite, { lbound, ubound, saturate }: Bounds): (text: Bytes) => Outcome {
  const low = lbound === undefined ? negate(GREATEST) : floatBound(lbound, 'LBOUND');
  const high = ubound === undefined ? GREATEST : floatBound(ubound, 'UBOUND');
  if (isLess(high, low)) throw crossedBounds();
  return (text) => {
    const present = longDouble(text);
    if (present === 'infinite') throw error('value cannot be Infinity');
    let result = addLongDoubles(present, step);
    if (result === 'infinite' || isLess(result, low) || isLess(high, result)) {
      if (!saturate) return { reply: [formatDecimals(present), '0'].map(longDoubleReply) };
      result = (result === 'infinite' ? step.mantissa < 0n : isLess(result, low)) ? low : high;
    }
    const applied = addLongDoubles(result, negate(present));
    if (applied === 'infinite') throw error('applied increment would be Infinity');
    const sum = formatDecimals(result);
    return { reply: [sum, formatDecimals(applied)].map(longDoubleReply), stored: floatValue(sum) };
  };
}

function floatStep(arg: Bytes): Finite {
  const step = longDouble(arg, 'Increment is not a valid float');
  if (step === 'infinite') throw error('BYFLOAT increment cannot be Infinity');
  return step;
}

/** Only one of the two may come, and only once. */
const persistOrEnx = <const Word>(word: Word): Option<Word, Set<unknown>> =>
  values(0, (_words, _client, met: Set<unknown>) => {
    if (met.size > 0) throw syntaxError();
    met.add(word);
    return word;
  });

const ONCE = { once: true };
const OPTIONS = declareOptions({
  step: exclusive(
    { byint: value((arg) => int64(arg, 'Increment is not an integer or out of range')), byfloat: value(floatStep) },
    ONCE,
  ),
  saturate: flag(ONCE),
  lbound: value(undefined, ONCE),
  ubound: value(undefined, ONCE),
  expiry: exclusive({ ...EXPIRY_TIMES, persist: persistOrEnx('persist') }, ONCE),
  enx: persistOrEnx('enx'),
});

function increx(client: Client, args: Bytes[]): Reply {
  const { db, server } = client;
  const name = args[1];
  const { step = 1, expiry, enx: keepsExpiry, ...bounds } = OPTIONS.parse(client, args, 2, new Set());
  const add = typeof step === 'object' ? byFloat(step, bounds) : byInteger(step, bounds);
  if (keepsExpiry && !expiry) throw error('ENX flag requires an expiration');
  let deadline = typeof expiry === 'object' ? parseDeadline(client, expiry.time, expiry.form) : undefined;

  const { reply, stored } = add(numberText(db.findString(name)));
  if (stored === undefined) return reply;
  if (keepsExpiry && db.expiryOf(name) !== undefined) deadline = undefined;
  if (deadline !== undefined && deadline <= server.now) {
    db.delete(name);
    server.stats.expiredKeys++;
    return reply;
  }
  db.replace(name, stored);
  db.changed(name, 'string', typeof step === 'object' ? 'incrbyfloat' : 'incrby');
  if (expiry === 'persist' && db.persist(name)) db.noted(name, 'generic', 'persist');
  if (deadline !== undefined) {
    db.setExpiry(name, deadline);
    db.noted(name, 'generic', 'expire');
  }
  return reply;
}

export const increxCommand: CommandDefinition = {
  name: 'increx',
  arity: -2,
  since: '8.8',
  flags: ['write', 'denyoom', 'fast'],
  acl: ['string'],
  keys: [key(1, ['RW', 'access', 'update'])],
  run: increx,
};
