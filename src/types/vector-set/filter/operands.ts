import { parseLenientDouble, power } from '../../../data/float';
import type { Bytes } from '../../../protocol/reply';

/** What a filter calculates with. `true` and `false` in attributes are 1 and 0. */
export type Operand = number | Bytes | null | Operand[];

/** No longer text is read as a number. */
export const MAX_NUMBER_LENGTH = 255;

const LEADING_SPACE = /^[ \t-\r]+/;
const NOT_A_NUMBER = /^[+-]?nan$/i;

function toNumber(value: Operand): number {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string' || value.length > MAX_NUMBER_LENGTH) return 0;
  const text = value.replace(LEADING_SPACE, '');
  return parseLenientDouble(text) ?? (NOT_A_NUMBER.test(text) ? NaN : 0);
}

export const isTrue = (value: Operand): boolean => value !== 0 && value !== '' && value !== null;

function areEqual(a: Operand, b: Operand): boolean {
  if (a === null || b === null || (typeof a === 'string' && typeof b === 'string')) return a === b;
  return toNumber(a) === toNumber(b);
}

export interface Operator {
  readonly precedence: number;
  readonly arity: 1 | 2;
  readonly groupsRight?: boolean;
  apply(a: Operand, b: Operand): number;
}

const logical = (precedence: number, holds: (a: Operand, b: Operand) => boolean): Operator => ({
  precedence,
  arity: 2,
  apply: (a, b) => +holds(a, b),
});

const numeric = (precedence: number, calculate: (a: number, b: number) => number | boolean): Operator => ({
  precedence,
  arity: 2,
  apply: (a, b) => +calculate(toNumber(a), toNumber(b)),
});

const OR = logical(1, (a, b) => isTrue(a) || isTrue(b));
const AND = logical(2, (a, b) => isTrue(a) && isTrue(b));
const NOT: Operator = { precedence: 7, arity: 1, apply: (a) => +!isTrue(a) };
const isAmong = (a: Operand, b: Operand): boolean => Array.isArray(b) && b.some((item) => areEqual(a, item));

export const EXTENDED_IN = logical(3, (a, b) =>
  typeof a === 'string' && typeof b === 'string' ? b.includes(a) : isAmong(a, b),
);

export const OPERATORS: ReadonlyMap<Bytes, Operator> = new Map(
  Object.entries({
    or: OR,
    '||': OR,
    and: AND,
    '&&': AND,
    '==': logical(3, areEqual),
    '!=': logical(3, (a, b) => !areEqual(a, b)),
    in: logical(3, isAmong),
    '<': numeric(3, (a, b) => a < b),
    '<=': numeric(3, (a, b) => a <= b),
    '>': numeric(3, (a, b) => a > b),
    '>=': numeric(3, (a, b) => a >= b),
    '+': numeric(4, (a, b) => a + b),
    '-': numeric(4, (a, b) => a - b),
    '*': numeric(5, (a, b) => a * b),
    '/': numeric(5, (a, b) => a / b),
    '%': numeric(5, (a, b) => a % b),
    '**': { ...numeric(6, power), groupsRight: true },
    not: NOT,
    '!': NOT,
  }),
);
