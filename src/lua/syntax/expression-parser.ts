import { MAX_NESTING } from '../limits';
import { machine } from '../machine';
import type { Lexer } from './lexer';
import { Scope } from './scope';
import type { BinaryOperator, Expression, ExpressionShape, Field, Statement } from './tree';

/** How tightly each operator binds to its left and to its right. */
const PRIORITIES: Partial<Record<string, readonly [left: number, right: number]>> = {
  or: [1, 1],
  and: [2, 2],
  ...Object.fromEntries(['==', '~=', '<', '<=', '>', '>='].map((operator) => [operator, [3, 3]])),
  '..': [5, 4],
  '+': [6, 6],
  '-': [6, 6],
  '*': [7, 7],
  '/': [7, 7],
  '%': [7, 7],
  '^': [10, 9],
};
const UNARY_PRIORITY = 8;

export abstract class ExpressionParser {
  protected scope: Scope;
  protected depth = machine.nesting;

  constructor(protected readonly lexer: Lexer) {
    this.scope = new Scope(lexer);
  }

  protected abstract statements(): Statement[];

  protected descend(): void {
    if (++this.depth > MAX_NESTING) throw this.lexer.error('chunk has too many syntax levels', null);
  }

  protected node(shape: ExpressionShape, children: Expression[] = []): Expression {
    const node = shape as ExpressionShape & { line: number; height: number };
    node.line = this.lexer.lastLine;
    const isInstruction = shape.kind === 'call' || (shape.kind === 'table' && shape.fields.some(({ key }) => key));
    node.height = isInstruction ? Infinity : children.reduce((most, { height }) => Math.max(most, height), 0) + 1;
    return node;
  }

  protected constant(value: undefined | boolean | number | string): Expression {
    return this.node({ kind: 'constant', value });
  }

  protected field(left: Expression, key: Expression): Expression {
    return this.node({ kind: 'index', left, key }, [left, key]);
  }

  /** Lua reads a variable only when it has seen what comes next, and reports a failure on that line. */
  protected settle(node: Expression): Expression {
    if (node.kind === 'index' || node.kind === 'global') node.line = this.lexer.lastLine;
    return node;
  }

  protected expressions(): Expression[] {
    const { held } = this.scope;
    const list = [this.expression()];
    while (this.lexer.accept(',')) {
      this.settle(list[list.length - 1]);
      this.scope.hold();
      list.push(this.expression());
    }
    this.scope.hold();
    this.scope.held = held;
    return list;
  }

  protected expression(limit = 0): Expression {
    const { lexer } = this;
    this.descend();
    let left = this.unary();
    for (let priority; (priority = PRIORITIES[lexer.token.kind]) && priority[0] > limit;) {
      const operator = lexer.advance().kind;
      left = this.combine(this.settle(left), operator, this.expression(priority[1]));
    }
    this.depth--;
    return left;
  }

  /** A name or a bracketed expression, with any fields and calls after it. */
  protected suffixed(): Expression {
    const { lexer } = this;
    for (let left = this.prefix(); ;) {
      if (lexer.at('.') || lexer.at('[') || lexer.at(':')) this.settle(left);
      if (lexer.accept('.')) left = this.field(left, this.constant(lexer.name()));
      else if (lexer.at('[')) left = this.field(left, this.bracketedKey());
      else if (lexer.accept(':')) left = this.call(left, lexer.name());
      else if (lexer.at('(') || lexer.at('{') || lexer.at('<string>')) left = this.call(left);
      else return left;
    }
  }

  protected functionBody(line: number, isMethod = false): Expression {
    const { lexer, scope: outer } = this;
    const scope = (this.scope = new Scope(lexer, outer, line));
    const { tree } = scope;
    lexer.expect('(');
    if (isMethod) tree.parameters.push(scope.declare('self'));
    if (!lexer.at(')')) {
      do {
        if (lexer.at('<name>')) tree.parameters.push(scope.declare(lexer.name()));
        else if (lexer.accept('...')) tree.arg = scope.declare('arg');
        else throw lexer.error("<name> or '...' expected");
      } while (!tree.arg && lexer.accept(','));
    }
    tree.isVararg = tree.arg !== undefined;
    lexer.expect(')');
    tree.body = this.statements();
    lexer.expectClosing('end', 'function', line);
    this.scope = outer;
    return this.node({ kind: 'function', tree });
  }

  private combine(left: Expression, operator: string, right: Expression): Expression {
    const both = [left, right];
    if (operator === 'and' || operator === 'or') return this.node({ kind: 'logical', left, operator, right }, both);
    if (operator !== '..')
      return this.node({ kind: 'binary', left, operator: operator as BinaryOperator, right }, both);
    const operands = right.kind === 'concat' ? [left, ...right.operands] : both;
    return this.node({ kind: 'concat', operands }, operands);
  }

  private unary(): Expression {
    const operator = this.lexer.token.kind;
    if (operator !== '-' && operator !== 'not' && operator !== '#') return this.simple();
    this.lexer.advance();
    const operand = this.expression(UNARY_PRIORITY);
    return this.node({ kind: 'unary', operator, operand }, [operand]);
  }

  private simple(): Expression {
    const { lexer } = this;
    const { kind } = lexer.token;
    if (kind === '<number>' || kind === '<string>' || kind === 'nil') return this.constant(lexer.advance().value);
    if (kind === 'true' || kind === 'false') return this.constant(lexer.advance().kind === 'true');
    if (kind === '{') return this.table();
    if (lexer.accept('function')) return this.functionBody(lexer.line);
    if (kind !== '...') return this.suffixed();
    if (!this.scope.tree.isVararg) throw lexer.error("cannot use '...' outside a vararg function");
    this.scope.tree.usesVararg = true;
    lexer.advance();
    return this.node({ kind: 'vararg' });
  }

  private prefix(): Expression {
    const { lexer } = this;
    const { line } = lexer;
    if (lexer.at('<name>')) return this.node(this.scope.resolve(lexer.name()));
    if (!lexer.accept('(')) throw lexer.error('unexpected symbol');
    const inner = this.expression();
    lexer.expectClosing(')', '(', line);
    return this.node({ kind: 'group', inner: this.settle(inner) }, [inner]);
  }

  private bracketedKey(): Expression {
    this.lexer.expect('[');
    const key = this.expression();
    this.lexer.expect(']');
    return key;
  }

  private call(left: Expression, method?: string): Expression {
    const { line } = this.lexer;
    const { held } = this.scope;
    this.scope.hold();
    if (method !== undefined) this.scope.hold();
    const call = this.node({ kind: 'call', left, method, args: this.callArguments(line) });
    this.scope.held = held;
    call.line = line;
    return call;
  }

  private callArguments(line: number): Expression[] {
    const { lexer } = this;
    if (lexer.at('{') || lexer.at('<string>')) return [this.simple()];
    if (!lexer.at('(')) throw lexer.error('function arguments expected');
    if (line !== lexer.lastLine) throw lexer.error('ambiguous syntax (function call x new statement)');
    lexer.advance();
    const args = lexer.at(')') ? [] : this.expressions();
    lexer.expectClosing(')', '(', line);
    if (args.length > 0) this.settle(args[args.length - 1]);
    return args;
  }

  private table(): Expression {
    const { lexer } = this;
    const { line } = lexer;
    const fields: Field[] = [];
    lexer.expect('{');
    while (!lexer.at('}')) {
      let key: Expression | undefined;
      if (lexer.at('[')) key = this.bracketedKey();
      else if (lexer.at('<name>') && lexer.peek().kind === '=') key = this.constant(lexer.name());
      if (key) lexer.expect('=');
      fields.push({ key, value: this.expression(), line: lexer.lastLine });
      if (!lexer.accept(',') && !lexer.accept(';')) break;
    }
    lexer.expectClosing('}', '{', line);
    return this.node(
      { kind: 'table', fields },
      fields.map(({ value }) => value),
    );
  }
}
