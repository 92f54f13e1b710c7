import type { Lexer } from './lexer';
import type { ExpressionShape, FunctionTree, Variable } from './tree';

const MAX_LOCALS = 200;
const MAX_UPVALUES = 60;
const MAX_REGISTERS = 250;

/** What the parser knows of the function that it is in. */
export class Scope {
  readonly tree: FunctionTree = { parameters: [], isVararg: false, usesVararg: false, upvalues: [], body: [] };
  readonly locals: Variable[] = [];
  loopDepth = 0;
  /** How many values real Lua would be holding in registers here, besides the locals. */
  held = 0;

  constructor(
    private readonly lexer: Lexer,
    readonly parent?: Scope,
    private readonly line = 0,
  ) {}

  /** A new local, not yet visible. `earlier` more are being declared with it. */
  create(name: string, earlier = 0): Variable {
    if (this.locals.length + earlier >= MAX_LOCALS) this.exceed(MAX_LOCALS, 'local variables');
    return { name, isCaptured: false, slot: 0 };
  }

  declare(name: string): Variable {
    const variable = this.create(name);
    this.locals.push(variable);
    return variable;
  }

  hold(): void {
    if (this.locals.length + ++this.held >= MAX_REGISTERS) throw this.lexer.error('function or expression too complex');
  }

  resolve(name: string): Extract<ExpressionShape, { kind: 'local' | 'upvalue' | 'global' }> {
    const variable = this.locals.findLast((local) => local.name === name);
    if (variable) return { kind: 'local', variable };
    const outer = this.parent?.resolve(name);
    if (!outer || outer.kind === 'global') return { kind: 'global', name };
    if (outer.kind === 'local') outer.variable.isCaptured = true;
    const origin = outer.kind === 'local' ? outer.variable : outer.index;
    const { upvalues } = this.tree;
    if (!upvalues.includes(origin) && upvalues.push(origin) > MAX_UPVALUES) this.exceed(MAX_UPVALUES, 'upvalues');
    return { kind: 'upvalue', name, index: upvalues.indexOf(origin) };
  }

  exceed(limit: number, what: string): never {
    const who = this.parent ? `function at line ${this.line}` : 'main function';
    throw this.lexer.error(`${who} has more than ${limit} ${what}`, null);
  }
}
