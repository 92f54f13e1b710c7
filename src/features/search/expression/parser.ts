import type { Bytes } from '../../../protocol/reply';
import { fail } from '../arguments';
import type { Value } from '../results/values';
import { unescape } from '../text/words';
import { FUNCTIONS, type Builtin } from './functions';

export type Expression =
  | { readonly kind: 'literal'; readonly value: Value }
  | { readonly kind: 'property'; readonly name: Bytes }
  | { readonly kind: 'not'; readonly operand: Expression }
  | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | { readonly kind: 'call'; readonly name: string; readonly builtin: Builtin; readonly args: Expression[] };

const MAX_DEPTH = 1000;

const NULL: Expression = { kind: 'literal', value: null };

// Whatever matches none of these is passed over.
const TOKEN =
  /([-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?|[-+]inf)|@((?:[\w\x80-\xff]|\\[ -/:-@[-`{-~])+)|("(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*')|([a-z]\w*)|[=!<>]=|&&|\|\||[-+*/%^<>!(),]/gi;

const COMPARISON = 4;
const NOT = 3;
const POWER = 7;

// prettier-ignore
const BINDINGS = new Map(Object.entries({
  '||': 1, '&&': 2,
  '==': COMPARISON, '!=': COMPARISON, '<': COMPARISON, '<=': COMPARISON, '>': COMPARISON, '>=': COMPARISON,
  '+': 5, '-': 5, '*': 6, '/': 6, '%': 6, '^': POWER,
}));

class Parser {
  private token?: RegExpExecArray = undefined;
  private offset = 0;
  private near = '';
  private depth = 0;
  /** The first bad name or call, and what to say of it unless a syntax error follows. */
  private problem?: { cause: string; message: string } = undefined;
  private readonly tokens: Iterator<RegExpExecArray, undefined>;

  constructor(text: Bytes) {
    this.tokens = text.matchAll(TOKEN);
    this.advance();
  }

  whole(): Expression {
    const expression = this.expression(0);
    if (this.token) this.refuse();
    return this.problem ? fail(this.problem.message) : expression;
  }

  private advance(): void {
    const token = (this.token = this.tokens.next().value);
    if (!token) return;
    this.offset = token.index;
    this.near = token[1] ?? token[2] ?? token[3] ?? token[4] ?? this.near;
  }

  private refuse(): never {
    return fail(
      `Syntax error at offset ${this.offset} near '${this.near}'${this.problem ? `: ${this.problem.cause}` : ''}`,
    );
  }

  private complain(cause: string, message = cause): Expression {
    this.problem ??= { cause, message };
    return NULL;
  }

  private take(text: string): boolean {
    if (this.token?.[0] !== text) return false;
    this.advance();
    return true;
  }

  /** Reads operators that bind more tightly than `floor`. */
  private expression(floor: number, ifBad?: string): Expression {
    const { depth } = this;
    this.descend();
    let left = this.operand(ifBad);
    for (let last = 0; this.token;) {
      const [operator] = this.token;
      const binding = BINDINGS.get(operator) ?? 0;
      if (binding <= floor) break;
      if (binding === COMPARISON && last === COMPARISON) this.refuse();
      this.advance();
      this.descend();
      const missing = `Missing (or badly formatted) value for expr->${binding > COMPARISON ? 'op' : 'pred'}.right`;
      left = {
        kind: 'binary',
        operator,
        left,
        right: this.expression(binding === POWER ? POWER - 1 : binding, missing),
      };
      last = binding;
    }
    this.depth = depth;
    return left;
  }

  private descend(): void {
    if (++this.depth > MAX_DEPTH) fail(`redis-double supports expressions of up to ${MAX_DEPTH} levels`);
  }

  private operand(ifBad?: string): Expression {
    if (this.take('!')) {
      const operand = this.expression(NOT);
      // Two negations cancel out, which leaves the value itself and not 0 or 1.
      return operand.kind === 'not' ? operand.operand : { kind: 'not', operand };
    }
    if (this.take('(')) {
      const inner = this.expression(0);
      return this.take(')') ? inner : this.refuse();
    }
    const [, number, property, text, symbol] = this.token ?? this.refuse();
    if ((number ?? property ?? text ?? symbol) === undefined) this.refuse();
    this.advance();
    if (number) return { kind: 'literal', value: Number(number.replace(/inf/i, 'Infinity')) };
    if (property) return { kind: 'property', name: property };
    if (text) return { kind: 'literal', value: unescape(text.slice(1, -1)) };
    if (this.take('(')) return this.call(symbol, ifBad);
    return symbol === 'NULL' ? NULL : this.complain(`Unknown symbol '${symbol}'`, ifBad);
  }

  private call(written: string, ifBad?: string): Expression {
    const args: Expression[] = [];
    if (!this.take(')')) {
      do args.push(this.expression(0));
      while (this.take(','));
      if (!this.take(')')) this.refuse();
    }
    const name = written.toLowerCase();
    const builtin = FUNCTIONS.get(name);
    if (!builtin) return this.complain(`Unknown function name '${written}'`, ifBad);
    const { least, most } = builtin;
    if (args.length < least || args.length > most) {
      const expected = least === most ? least : `between ${least} and ${most}`;
      return this.complain(`Function '${name}' expects ${expected} arguments, but got ${args.length}`, ifBad);
    }
    return { kind: 'call', name, builtin, args };
  }
}

/** The language of APPLY and FILTER. */
export const parseExpression = (text: Bytes): Expression => new Parser(text).whole();
