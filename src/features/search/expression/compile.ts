import { power } from '../../../data/float';
import type { Bytes } from '../../../protocol/reply';
import { fail } from '../arguments';
import { compareValues, isTrue, refuseText, toNumber, type Value } from '../results/values';
import type { Scope } from './functions';
import type { Expression } from './parser';

export type Evaluate = (scope: Scope) => Value;

const numberOf = (value: Value): number => toNumber(value) ?? fail('Could not convert value to a number');

const arithmetic = (operate: (a: number, b: number) => number) => (a: Value, b: Value) =>
  operate(numberOf(a), numberOf(b));

const comparison = (holds: (order: number) => boolean) => (a: Value, b: Value) =>
  +holds(compareValues(a, b, refuseText));

const OPERATORS: Record<string, (a: Value, b: Value) => number> = {
  '+': arithmetic((a, b) => a + b),
  '-': arithmetic((a, b) => a - b),
  '*': arithmetic((a, b) => a * b),
  '/': arithmetic((a, b) => a / b),
  '%': arithmetic((a, b) => a % b),
  '^': arithmetic(power),
  '<': comparison((order) => order < 0),
  '<=': comparison((order) => order <= 0),
  '>': comparison((order) => order > 0),
  '>=': comparison((order) => order >= 0),
  '==': (a, b) => +(compareValues(a, b) === 0),
  '!=': (a, b) => +(compareValues(a, b) !== 0),
};

/** `columnOf` tells where a property is among a scope's values. The result throws a ReplyError for a bad value. */
export function compileExpression(expression: Expression, columnOf: (name: Bytes) => number): Evaluate {
  const compile = (inner: Expression): Evaluate => compileExpression(inner, columnOf);
  switch (expression.kind) {
    case 'literal':
      return () => expression.value;
    case 'property': {
      const column = columnOf(expression.name);
      const complaint = `Could not find the value for a parameter name, consider using EXISTS if applicable for ${expression.name}`;
      return ({ values }) => (values[column] === undefined ? fail(complaint) : values[column]);
    }
    case 'not': {
      const operand = compile(expression.operand);
      return (scope) => +!isTrue(operand(scope));
    }
    case 'binary': {
      const [left, right] = [compile(expression.left), compile(expression.right)];
      if (expression.operator === '&&') return (scope) => +(isTrue(left(scope)) && isTrue(right(scope)));
      if (expression.operator === '||') return (scope) => +(isTrue(left(scope)) || isTrue(right(scope)));
      const operate = OPERATORS[expression.operator];
      return (scope) => operate(left(scope), right(scope));
    }
    case 'call': {
      const [first] = expression.args;
      if (expression.name === 'exists' && first.kind === 'property') {
        const column = columnOf(first.name);
        return ({ values }) => +(values[column] !== undefined);
      }
      const args = expression.args.map(compile);
      const { run } = expression.builtin;
      return (scope) =>
        run(
          args.map((arg) => arg(scope)),
          scope,
        );
    }
  }
}
