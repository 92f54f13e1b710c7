import { Dict } from '../../data/dict';
import type { Comparator, Condition, Operand } from './path';
import { compilePattern, type Pattern } from './pattern';
import { equalJson, isBoolean, isInteger, isNumber, isString, type Json } from './value';

export type Test = (current: Json) => boolean;

/** Gives an operand's value for what is being tested. It has one only if it names exactly one. */
export type Reader = (current: Json) => Json | undefined;

/** Two integers that round to one float still differ, if both fit 64 bits with a sign. */
function orderOfNumbers(a: bigint | number, b: bigint | number): number {
  const x = Number(a);
  const y = Number(b);
  if (x !== y) return x < y ? -1 : 1;
  return isInteger(a) && isInteger(b) ? Number(a - b) : 0;
}

/** Negative, zero or positive for two scalars of one kind; NaN for values that have no order. */
function order(a: Json, b: Json): number {
  if (a === null || b === null) return a === b ? 0 : NaN;
  if (isNumber(a) && isNumber(b)) return orderOfNumbers(a, b);
  if (!(isString(a) && isString(b)) && !(isBoolean(a) && isBoolean(b))) return NaN;
  return a < b ? -1 : a > b ? 1 : 0;
}

function areEqual(a: Json, b: Json): boolean {
  if (typeof a !== typeof b) return order(a, b) === 0;
  return typeof a === 'object' ? equalJson(a, b) : a === b;
}

type Comparison = (a: Json, b: Json) => boolean;

const COMPARISONS: Record<Exclude<Comparator, '=~'>, Comparison> = {
  '==': areEqual,
  '!=': (a, b) => !areEqual(a, b),
  '<': (a, b) => order(a, b) < 0,
  '<=': (a, b) => order(a, b) <= 0,
  '>': (a, b) => order(a, b) > 0,
  '>=': (a, b) => order(a, b) >= 0,
};

function matcher(): Comparison {
  const patterns = new Dict<Pattern>();
  return (text, source) => {
    if (!isString(text) || !isString(source)) return false;
    if (!patterns.has(source)) patterns.set(source, compilePattern(source));
    return patterns.get(source)!(text);
  };
}

/** Makes a filter's condition into one function, so that nothing about it is decided again for each value. */
export function compileTest(condition: Condition, readerOf: (operand: Operand) => Reader): Test {
  if (condition.kind === 'exists') {
    const read = readerOf(condition.operand);
    return (current) => read(current) !== undefined;
  }
  if (condition.kind !== 'compare') {
    const tests = condition.parts.map((part) => compileTest(part, readerOf));
    const decisive = condition.kind === '||';
    return (current) => {
      for (let i = 0; i < tests.length; i++) if (tests[i](current) === decisive) return decisive;
      return !decisive;
    };
  }
  const { comparator } = condition;
  if (comparator === '=~' && condition.left.kind === 'literal') return () => false;
  const holds = comparator === '=~' ? matcher() : COMPARISONS[comparator];
  const readLeft = readerOf(condition.left);
  if (condition.right.kind === 'literal') {
    const right = condition.right.value;
    return (current) => {
      const left = readLeft(current);
      return left === undefined ? comparator === '!=' : holds(left, right);
    };
  }
  const readRight = readerOf(condition.right);
  return (current) => {
    const left = readLeft(current);
    const right = readRight(current);
    return left === undefined || right === undefined ? comparator === '!=' : holds(left, right);
  };
}
