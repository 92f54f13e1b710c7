import { ReplyError } from '../../../protocol/reply';
import { put } from '../edit';
import { JsonPath } from '../path';
import { printJson } from '../print';
import { isBoolean, isInteger, isNumber, isString } from '../value';
import { inspect, missingPath, unexpectedType, wrongKind, type JsonHandler } from './access';
import { operandOf, ROOT } from './arguments';
import { editAll, editEach, editing, type Edit, type Kind } from './editing';
import { numberReply } from './formats';

type JsonNumber = bigint | number;

const NUMBER: Kind<JsonNumber> = { name: 'number', is: isNumber, otherwise: 'does not contains a number' };
const STRING: Kind<string> = { name: 'string', is: isString, otherwise: 'not a string' };
const BOOLEAN: Kind<boolean> = { name: 'bool', is: isBoolean, otherwise: 'not a bool' };

const { asIntN, asUintN } = BigInt;

/** Two integers give an integer, which wraps at 64 bits as in Redis 8.0. Anything else gives a float. */
function arithmetic(
  command: string,
  onIntegers: (a: bigint, b: bigint) => bigint,
  onFloats: (a: number, b: number) => number,
): JsonHandler {
  function calculate(a: JsonNumber, b: JsonNumber): JsonNumber {
    if (isInteger(a) && isInteger(b)) return asIntN(64, onIntegers(a, b));
    const result = onFloats(Number(a), Number(b));
    if (!Number.isFinite(result)) throw new ReplyError('result is not a number');
    return result;
  }

  return (client, args) => {
    const [key, path, text] = [args.next(), args.path(), args.text()];
    let operand: JsonNumber | undefined;
    const edit: Edit<JsonNumber, JsonNumber> = {
      command,
      kind: NUMBER,
      change(value, match, document) {
        // The operand is not looked at unless there is a number to change.
        const given = operand ?? operandOf(text);
        if (!isNumber(given)) throw new ReplyError('bad input number');
        const result = calculate(value, (operand = given));
        put(document, match, result);
        return result;
      },
    };
    return editing(client, key, (editor) =>
      client.protocol === 2
        ? printJson(editAll(editor, path, edit))
        : editEach(editor, path, edit).map((result) => (result === undefined ? null : numberReply(result))),
    );
  };
}

/** By squaring, wrapping as it goes. Only the exponent's lowest 32 bits count, without a sign. */
function integerPower(base: bigint, exponent: bigint): bigint {
  let result = 1n;
  for (let bits = asUintN(32, exponent); bits > 0n; bits >>= 1n) {
    if (bits & 1n) result = asIntN(64, result * base);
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

export const toggle: JsonHandler = (client, args) => {
  const [key, path] = [args.next(), args.path()];
  const edit: Edit<boolean, string | number> = {
    command: 'toggle',
    kind: BOOLEAN,
    change(value, match, document) {
      put(document, match, !value);
      return path.isLegacy ? `${!value}` : Number(!value);
    },
  };
  return editing(client, key, (editor) => editAll(editor, path, edit));
};

export const strappend: JsonHandler = (client, args) => {
  const [key, first] = [args.next(), args.text()];
  const [path, text] = args.left > 0 ? [new JsonPath(first), args.text()] : [ROOT, first];
  let suffix: string | undefined;
  const edit: Edit<string, number> = {
    command: 'strappend',
    kind: STRING,
    added: text,
    change(value, match, document) {
      const given = suffix ?? operandOf(text);
      if (!isString(given)) throw wrongKind('string', text);
      put(document, match, value + (suffix = given));
      return value.length + given.length;
    },
  };
  return editing(client, key, (editor) => editAll(editor, path, edit));
};

export const strlen: JsonHandler = (client, args) =>
  inspect(client.db.readAny(args.next()), args.optionalPath(), {
    is: isString,
    answer: (value) => value.length,
    noMatch: (path) => missingPath(path.normalized),
    otherType: (_, found) => unexpectedType('string', found),
  });
