import type { Handler } from '../../../kernel/commands/define';
import { wrongArity } from '../../../kernel/commands/errors';
import { double, ReplyError } from '../../../protocol/reply';
import { put } from '../edit';
import { parseJson } from '../parse';
import { printJson } from '../print';
import { isBoolean, isInteger, isNumber, isString } from '../value';
import { Edit, inspect, pathOf, unexpectedType, type Kind, type Target } from './access';

type JsonNumber = bigint | number;

const NUMBER: Kind<JsonNumber> = { is: isNumber, otherwise: 'does not contains a number' };
const STRING: Kind<string> = { is: isString, otherwise: 'not a string' };
const BOOLEAN: Kind<boolean> = { is: isBoolean, otherwise: 'not a bool' };

const { asIntN } = BigInt;

const notANumber = (): ReplyError => new ReplyError('result is not a number');

/** Two integers give an integer, which wraps at 64 bits as in Redis 8.0. Anything else gives a float. */
function arithmetic(
  command: string,
  onIntegers: (a: bigint, b: bigint) => bigint,
  onFloats: (a: number, b: number) => number,
): Handler {
  function calculate(a: JsonNumber, b: JsonNumber): JsonNumber {
    if (isInteger(a) && isInteger(b)) return asIntN(64, onIntegers(a, b));
    const result = onFloats(Number(a), Number(b));
    if (!Number.isFinite(result)) throw notANumber();
    return result;
  }

  return (client, args) => {
    const edit = new Edit(client, args[1], pathOf(args[2]), NUMBER);
    const operand = parseJson(args[3], { errorPrefix: 'ERR ' });
    if (!isNumber(operand)) throw new ReplyError('bad input number');
    const change = (value: JsonNumber, target: Target<JsonNumber>): JsonNumber => {
      const result = calculate(value, operand);
      put(edit.document, target, result);
      return result;
    };
    try {
      if (client.protocol === 2) return printJson(edit.apply(command, change));
      return edit.results(command, change).map((result) => (typeof result === 'number' ? double(result) : result));
    } catch (problem) {
      for (const target of edit.targets) put(edit.document, target, target.value);
      throw problem;
    }
  };
}

/** By squaring, wrapping as it goes, so that a huge exponent costs no more than its bits. */
function integerPower(base: bigint, exponent: bigint): bigint {
  if (exponent < 0n) throw notANumber();
  let result = 1n;
  for (; exponent > 0n; exponent >>= 1n) {
    if (exponent & 1n) result = asIntN(64, result * base);
    base = asIntN(64, base * base);
  }
  return result;
}

export const numincrby = arithmetic(
  'numincrby',
  (a, b) => a + b,
  (a, b) => a + b,
);
export const nummultby = arithmetic(
  'nummultby',
  (a, b) => a * b,
  (a, b) => a * b,
);
export const numpowby = arithmetic('numpowby', integerPower, Math.pow);

export const toggle: Handler = (client, args) => {
  const edit = new Edit(client, args[1], pathOf(args[2]), BOOLEAN);
  return edit.apply('toggle', (value, target) => {
    put(edit.document, target, !value);
    return edit.path.isLegacy ? `${!value}` : Number(!value);
  });
};

export const strappend: Handler = (client, args) => {
  if (args.length > 4) throw wrongArity('json.strappend');
  const edit = new Edit(client, args[1], pathOf(args.length === 4 ? args[2] : undefined), STRING);
  const suffix = parseJson(args[args.length - 1], { errorPrefix: 'ERR ' });
  if (!isString(suffix)) throw unexpectedType('string', suffix);
  return edit.apply('strappend', (value, target) => {
    put(edit.document, target, value + suffix);
    return value.length + suffix.length;
  });
};

export const strlen: Handler = (client, args) =>
  inspect(client, args, {
    is: isString,
    answer: (value) => value.length,
    otherType: (_, found) => unexpectedType('string', found),
  });
