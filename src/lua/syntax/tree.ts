export interface Variable {
  readonly name: string;
  isCaptured: boolean;
  /** Given by the compiler. */
  slot: number;
}

export interface FunctionTree {
  readonly parameters: Variable[];
  /** Lua 5.0's table of extra arguments, which a vararg function still gets if it never says `...`. */
  arg?: Variable;
  isVararg: boolean;
  usesVararg: boolean;
  /** Each is a local of the enclosing function, or the index of one of that function's upvalues. */
  readonly upvalues: (Variable | number)[];
  body: Statement[];
}

export type Comparison = '==' | '~=' | '<' | '<=' | '>' | '>=';
export type BinaryOperator = '+' | '-' | '*' | '/' | '%' | '^' | Comparison;

export interface Field {
  /** Absent for a positional item. */
  readonly key?: Expression;
  readonly value: Expression;
  readonly line: number;
}

export type ExpressionShape =
  | { kind: 'constant'; value: undefined | boolean | number | string }
  | { kind: 'vararg' }
  | { kind: 'local'; variable: Variable }
  | { kind: 'upvalue'; name: string; index: number }
  | { kind: 'global'; name: string }
  | { kind: 'function'; tree: FunctionTree }
  | { kind: 'table'; fields: Field[] }
  | { kind: 'group'; inner: Expression }
  | { kind: 'unary'; operator: '-' | 'not' | '#'; operand: Expression }
  | { kind: 'concat'; operands: Expression[] }
  | { kind: 'index'; left: Expression; key: Expression }
  | { kind: 'call'; left: Expression; method?: string; args: Expression[] }
  | { kind: 'binary'; left: Expression; operator: BinaryOperator; right: Expression }
  | { kind: 'logical'; left: Expression; operator: 'and' | 'or'; right: Expression };

export type Expression = ExpressionShape & {
  line: number;
  /** How deep its tree is; Infinity if it holds a call or a keyed field, which are instructions of their own. */
  readonly height: number;
};

export type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;

export type Statement =
  | { kind: 'local'; variables: Variable[]; values: Expression[] }
  | { kind: 'local function'; variable: Variable; value: Expression }
  | { kind: 'assign'; targets: Expression[]; values: Expression[]; line: number }
  | { kind: 'call'; call: Expression }
  | { kind: 'do'; body: Statement[] }
  | { kind: 'if'; branches: { condition: Expression; body: Statement[] }[]; otherwise: Statement[] }
  | { kind: 'while'; condition: Expression; body: Statement[] }
  | { kind: 'repeat'; condition: Expression; body: Statement[] }
  | { kind: 'for'; variable: Variable; bounds: Expression[]; body: Statement[]; line: number }
  | { kind: 'for in'; variables: Variable[]; values: Expression[]; body: Statement[]; line: number }
  | { kind: 'return'; values: Expression[] }
  | { kind: 'break' };

export type StatementOf<Kind> = Extract<Statement, { kind: Kind }>;

export const isMultiple = (node: Expression | undefined): boolean => node?.kind === 'call' || node?.kind === 'vararg';
