// A filter becomes a postfix program by Dijkstra's shunting yard. Only the number of operands is checked, not where
// they stand, as on a real server: `1 1 +` is a sum, and `!!.a` is an error.
import { cString } from '../../../data/c-string';
import type { Bytes } from '../../../protocol/reply';
import { fieldOf } from './attributes';
import { isTrue, type Operand, type Operator } from './operands';
import { badFilter, Tokenizer, type Token } from './tokens';

type Instruction = Exclude<Token, { kind: '(' | ')' }>;

export type Filter = (attributes: Bytes) => boolean;

function compile(text: Bytes, isExtended: boolean): Instruction[] {
  const program: Instruction[] = [];
  const waiting: (Operator | '(')[] = [];
  let operands = 0;

  /** Moves waiting operators to the program, down to a parenthesis or to one that binds less tightly. */
  function flush(precedence: number): void {
    for (let top; (top = waiting.at(-1)) && top !== '(' && top.precedence >= precedence; waiting.pop()) {
      if (operands < top.arity) throw badFilter(text);
      operands -= top.arity - 1;
      program.push({ kind: 'operator', operator: top });
    }
  }

  for (const token of new Tokenizer(text, isExtended).all()) {
    if (token.kind === '(') {
      waiting.push('(');
    } else if (token.kind === ')') {
      flush(0);
      if (!waiting.pop()) throw badFilter(text);
    } else if (token.kind === 'operator') {
      flush(token.operator.precedence + (token.operator.groupsRight ? 1 : 0));
      waiting.push(token.operator);
    } else {
      program.push(token);
      operands++;
    }
  }
  flush(0);
  if (waiting.length > 0 || operands !== 1) throw badFilter(text);
  return program;
}

/** An element that lacks any field that the filter names does not pass it. */
export function compileFilter(text: Bytes, isExtended: boolean): Filter {
  const program = compile(cString(text), isExtended);
  const stack: Operand[] = [];
  return (attributes) => {
    let top = -1;
    for (const instruction of program) {
      if (instruction.kind === 'operator') {
        top -= instruction.operator.arity - 1;
        stack[top] = instruction.operator.apply(stack[top], stack[top + 1]);
      } else {
        const value = instruction.kind === 'field' ? fieldOf(attributes, instruction.name) : instruction.value;
        if (value === undefined) return false;
        stack[++top] = value;
      }
    }
    return isTrue(stack[0]);
  };
}
