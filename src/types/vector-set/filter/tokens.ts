import { parseLenientDouble } from '../../../data/float';
import { error } from '../../../kernel/commands/errors';
import type { Bytes, ReplyError } from '../../../protocol/reply';
import { EXTENDED_IN, MAX_NUMBER_LENGTH, OPERATORS, type Operand, type Operator } from './operands';
import { Scanner } from './scanner';

export type Token =
  | { readonly kind: 'literal'; readonly value: Operand }
  | { readonly kind: 'field'; readonly name: Bytes }
  | { readonly kind: 'operator'; readonly operator: Operator }
  | { readonly kind: '(' }
  | { readonly kind: ')' };

const NUMBER = new RegExp(`[-\\d][\\d.eE]{0,${MAX_NUMBER_LENGTH - 1}}`, 'y');
const NEGATIVE = /-\d/y;
const FIELD = /\.([\w-]+|$)/y;
const NULL = /null(?![a-zA-Z+\-*%/!()<>=|&])/y;
const SYMBOL = /or|and|in|not|\|\||&&|\*\*|[=!<>]=|[-+*/%<>!()]/y;
const UNKNOWN_SYMBOL = /[a-zA-Z+\-*%/!()<>=|&]*/y;

const NULL_TOKEN: Token = { kind: 'literal', value: null };

/** It quotes the filter from where reading stopped, or all of it if that was the end. */
export const badFilter = (text: Bytes, at = 0): ReplyError =>
  error(`syntax error in FILTER expression near: ${text.slice(at < text.length ? at : 0).replace(/[\r\n]+$/, '')}`);

const isDigit = (character = ''): boolean => character >= '0' && character <= '9';

export class Tokenizer extends Scanner {
  constructor(
    text: Bytes,
    private readonly isExtended: boolean,
  ) {
    super(text);
  }

  all(): Token[] {
    const tokens: Token[] = [];
    let previous: Token['kind'] = '(';
    while (this.peek() !== undefined) {
      const token: Token = this.match(NULL) ? NULL_TOKEN : this.token(previous);
      if (token !== NULL_TOKEN || this.isExtended) tokens.push(token);
      previous = token.kind;
    }
    return tokens;
  }

  private token(previous: Token['kind']): Token {
    NEGATIVE.lastIndex = this.at;
    const isSign = (previous === '(' || previous === 'operator') && NEGATIVE.test(this.text);
    const value = this.take('[') ? this.list() : this.scalar(isSign);
    if (value !== undefined) return { kind: 'literal', value };
    const field = this.match(FIELD);
    if (field) return { kind: 'field', name: field.slice(1) };
    const symbol = this.match(SYMBOL);
    if (symbol === '(' || symbol === ')') return { kind: symbol };
    if (symbol === 'in' && this.isExtended) return { kind: 'operator', operator: EXTENDED_IN };
    if (symbol) return { kind: 'operator', operator: OPERATORS.get(symbol) as Operator };
    this.match(UNKNOWN_SYMBOL);
    return this.fail();
  }

  private scalar(mayBeNegative: boolean): Operand | undefined {
    const first = this.peek();
    if (first === '"' || first === "'") return this.quoted() ?? this.fail();
    if (!isDigit(first) && !(first === '-' && mayBeNegative)) return undefined;
    return parseLenientDouble(this.match(NUMBER) as Bytes) ?? this.fail();
  }

  private list(): Operand[] {
    const items: Operand[] = [];
    while (!this.take(']')) {
      items.push(this.scalar(true) ?? this.fail());
      if (this.peek() !== ']' && !this.take(',')) this.fail();
    }
    return items;
  }

  private fail(): never {
    throw badFilter(this.text, this.at);
  }
}
