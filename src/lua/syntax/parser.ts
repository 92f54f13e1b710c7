import { MAX_NESTING } from '../limits';
import { ExpressionParser } from './expression-parser';
import { Lexer } from './lexer';
import type { Expression, FunctionTree, Statement, Variable } from './tree';

const BLOCK_ENDS = new Set(['else', 'elseif', 'end', 'until', '<eof>']);
const ASSIGNABLE = new Set(['local', 'upvalue', 'global', 'index']);
/** A `for` loop's hidden variables count towards the limit on locals. */
const LOOP_STATE = ['(for index)', '(for limit)', '(for step)'];

class Parser extends ExpressionParser {
  chunk(): FunctionTree {
    const { tree } = this.scope;
    tree.isVararg = true;
    tree.body = this.statements();
    this.lexer.expect('<eof>');
    return tree;
  }

  protected statements(): Statement[] {
    const list: Statement[] = [];
    this.descend();
    while (!BLOCK_ENDS.has(this.lexer.token.kind)) {
      const statement = this.statement();
      list.push(statement);
      this.lexer.accept(';');
      if (statement.kind === 'return' || statement.kind === 'break') break;
    }
    this.depth--;
    return list;
  }

  /** Parses something whose locals end with it. */
  private scoped<T>(parse: () => T): T {
    const { length } = this.scope.locals;
    const parsed = parse();
    this.scope.locals.length = length;
    return parsed;
  }

  private block(): Statement[] {
    return this.scoped(() => this.statements());
  }

  private loopBody(): Statement[] {
    this.scope.loopDepth++;
    const body = this.statements();
    this.scope.loopDepth--;
    return body;
  }

  private statement(): Statement {
    const { lexer } = this;
    const { line } = lexer;
    const keyword = lexer.token.kind;
    const untilEnd = (parse: () => Statement): Statement => {
      lexer.advance();
      const statement = this.scoped(parse);
      lexer.expectClosing('end', keyword, line);
      return statement;
    };
    if (keyword === 'if') return untilEnd(() => this.conditional());
    if (keyword === 'while') return untilEnd(() => this.whileLoop());
    if (keyword === 'for') return untilEnd(() => this.forLoop());
    if (keyword === 'do') return untilEnd(() => ({ kind: 'do', body: this.statements() }));
    if (lexer.accept('repeat')) return this.scoped(() => this.repeatLoop(line));
    if (lexer.accept('function')) return this.functionDeclaration(line);
    if (lexer.accept('local')) return this.localDeclaration();
    if (lexer.accept('return')) {
      return { kind: 'return', values: BLOCK_ENDS.has(lexer.token.kind) || lexer.at(';') ? [] : this.expressions() };
    }
    if (!lexer.accept('break')) return this.callOrAssignment();
    if (this.scope.loopDepth === 0) throw lexer.error('no loop to break');
    return { kind: 'break' };
  }

  private conditional(): Statement {
    const branches = [];
    do {
      const condition = this.expression();
      this.lexer.expect('then');
      branches.push({ condition, body: this.block() });
    } while (this.lexer.accept('elseif'));
    return { kind: 'if', branches, otherwise: this.lexer.accept('else') ? this.block() : [] };
  }

  private whileLoop(): Statement {
    const condition = this.expression();
    this.lexer.expect('do');
    return { kind: 'while', condition, body: this.loopBody() };
  }

  private repeatLoop(line: number): Statement {
    const body = this.loopBody();
    this.lexer.expectClosing('until', 'repeat', line);
    return { kind: 'repeat', body, condition: this.expression() };
  }

  private forLoop(): Statement {
    const { lexer, scope } = this;
    const name = lexer.name();
    if (!lexer.at('=') && !lexer.at(',') && !lexer.at('in')) throw lexer.error("'=' or 'in' expected");
    const variables = [scope.create(name, LOOP_STATE.length)];
    const openBody = (): void => {
      lexer.expect('do');
      LOOP_STATE.forEach((hidden) => scope.declare(hidden));
      scope.locals.push(...variables);
    };
    if (lexer.accept('=')) {
      const bounds = [this.expression()];
      lexer.expect(',');
      bounds.push(this.expression(), lexer.accept(',') ? this.expression() : this.constant(1));
      openBody();
      return { kind: 'for', variable: variables[0], bounds, line: lexer.lastLine, body: this.loopBody() };
    }
    while (lexer.accept(',')) variables.push(scope.create(lexer.name(), LOOP_STATE.length + variables.length));
    lexer.expect('in');
    const { line } = lexer;
    const values = this.expressions();
    openBody();
    return { kind: 'for in', variables, values, line, body: this.loopBody() };
  }

  private functionDeclaration(line: number): Statement {
    const { lexer } = this;
    let target = this.node(this.scope.resolve(lexer.name()));
    let isMethod = false;
    while (!isMethod && (lexer.accept('.') || (isMethod = lexer.accept(':')))) {
      target = this.field(target, this.constant(lexer.name()));
    }
    return { kind: 'assign', targets: [target], values: [this.functionBody(line, isMethod)], line };
  }

  private localDeclaration(): Statement {
    const { lexer, scope } = this;
    if (lexer.accept('function')) {
      return { kind: 'local function', variable: scope.declare(lexer.name()), value: this.functionBody(lexer.line) };
    }
    const variables: Variable[] = [];
    do variables.push(scope.create(lexer.name(), variables.length));
    while (lexer.accept(','));
    const values = lexer.accept('=') ? this.expressions() : [];
    scope.locals.push(...variables);
    return { kind: 'local', variables, values };
  }

  private callOrAssignment(): Statement {
    const { lexer } = this;
    const targets: Expression[] = [];
    do {
      const target = this.suffixed();
      if (target.kind === 'call' && targets.length === 0) return { kind: 'call', call: target };
      const room = MAX_NESTING - this.depth;
      if (targets.length > room) this.scope.exceed(room, 'variables in assignment');
      if (!ASSIGNABLE.has(target.kind)) throw lexer.error('syntax error');
      targets.push(target);
    } while (lexer.accept(','));
    lexer.expect('=');
    return { kind: 'assign', targets, values: this.expressions(), line: lexer.lastLine };
  }
}

/** Throws a LuaError with Lua's own message if the source is malformed. */
export const parse = (source: string, chunkName: string): FunctionTree =>
  new Parser(new Lexer(source, chunkName)).chunk();
