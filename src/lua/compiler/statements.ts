import type { Frame } from '../frame';
import { parse } from '../syntax/parser';
import { isMultiple } from '../syntax/tree';
import type { Expression, FunctionTree, Statement, StatementOf, Variable } from '../syntax/tree';
import { Table } from '../table';
import { all, NOTHING, type Cell, type Code, type Prototype, type Results, type Value } from '../values';
import { Label, readSlot, siteOf, VARARG_SLOT, type Reader } from './assembler';
import { count, iterate, leave, startCounting } from './control';
import { closureOf, ExpressionCompiler, globalsOf } from './expressions';
import { list } from './operations';

const readNil: Reader = () => undefined;

type Writer = (frame: Frame, value: Value) => void;

function prototypeOf(tree: FunctionTree, chunkName: string): Prototype {
  return { chunkName, code: undefined, compile: () => new FunctionCompiler(chunkName).compile(tree) };
}

/** Parses a chunk, throwing a LuaError if it is malformed. */
export const compileChunk = (source: string, chunkName: string): Prototype =>
  prototypeOf(parse(source, chunkName), chunkName);

function argTable(frame: Frame): Table {
  const values = frame.slots[VARARG_SLOT] as Value[];
  const table = new Table(values.slice(), 1);
  table.set('n', values.length);
  return table;
}

class FunctionCompiler extends ExpressionCompiler {
  compile({ parameters, arg, isVararg, usesVararg, body }: FunctionTree): Code {
    this.receive(parameters);
    if (arg) {
      arg.slot = this.allocate();
      this.initialize(arg, usesVararg ? readNil : argTable);
    }
    this.statements(body);
    this.emit(() => leave(() => NOTHING));
    const blank: Frame['slots'] = Array.from({ length: this.slotCount });
    const named = parameters.length;
    return {
      instructions: this.instructions,
      arrange: (args) => {
        const slots = blank.slice();
        for (let i = 0; i < named && i < args.length; i++) slots[VARARG_SLOT + 1 + i] = args[i];
        if (isVararg) slots[VARARG_SLOT] = named === 0 ? args : args.slice(named);
        return slots;
      },
    };
  }

  protected prototypeOf(tree: FunctionTree): Prototype {
    return prototypeOf(tree, this.chunkName);
  }

  /** Declares variables whose values are already in the next slots. */
  private receive(variables: Variable[]): void {
    for (const variable of variables) {
      variable.slot = this.allocate();
      if (variable.isCaptured) this.initialize(variable, readSlot(variable.slot));
    }
  }

  private statements(body: Statement[]): void {
    for (const statement of body) {
      if (statement.kind === 'local') for (const variable of statement.variables) variable.slot = this.allocate();
      if (statement.kind === 'local function') statement.variable.slot = this.allocate();
      const { top } = this;
      this.statement(statement);
      this.top = top;
    }
  }

  private statement(node: Statement): void {
    switch (node.kind) {
      case 'local':
        return this.adjusted(node.values, node.variables.length).forEach((read, i) =>
          i < node.variables.length ? this.initialize(node.variables[i], read) : this.keep(read),
        );
      case 'local function':
        if (!node.variable.isCaptured) return this.put(node.variable.slot, this.value(node.value));
        this.initialize(node.variable, readNil);
        return this.assignLocal(node.variable, this.value(node.value));
      case 'assign':
        return node.targets.length === 1 && node.values.length === 1 ? this.assignOne(node) : this.assignMany(node);
      case 'call':
        return void this.results(node.call);
      case 'do':
        return this.statements(node.body);
      case 'if':
        return this.conditional(node);
      case 'return':
        return this.leave(node.values);
      case 'break':
        return this.jump(this.loopExit);
      default:
        return this.loop(node);
    }
  }

  /** At least `wanted` values, to be read in order: a final call or `...` is spread, or else nils are added. */
  private adjusted(nodes: Expression[], wanted: number): Reader[] {
    const last = nodes[nodes.length - 1];
    const spreads = nodes.length < wanted && isMultiple(last);
    const reads = spreads ? this.values(nodes.slice(0, -1), last) : this.values(nodes);
    const slot = spreads ? this.results(last) : -1;
    const missing = Array.from({ length: wanted - reads.length }, (_, i): Reader => {
      return spreads ? (frame) => all(frame.slots[slot] as Results)[i] : readNil;
    });
    return reads.concat(missing);
  }

  private assignLocal(variable: Variable, read: Reader): void {
    const { slot } = variable;
    if (!variable.isCaptured) return this.put(slot, read);
    this.write((frame, value) => ((frame.slots[slot] as Cell).value = value), read);
  }

  private write(writer: Writer, read: Reader): void {
    this.emit((next) => (frame) => {
      writer(frame, read(frame));
      return next;
    });
  }

  /** `place` reads the table and the key, when the target is a field. */
  private assign(target: Expression, place: Reader[], read: Reader, line: number): void {
    if (target.kind === 'local') return this.assignLocal(target.variable, read);
    if (target.kind === 'upvalue') {
      return this.write((frame, value) => (closureOf(frame).upvalues[target.index].value = value), read);
    }
    const [object, key] = target.kind === 'global' ? [globalsOf, () => target.name] : place;
    this.store([object, key, read], siteOf(line, placeOf(target)));
  }

  private assignOne({ targets: [target], values: [value], line }: StatementOf<'assign'>): void {
    const place = this.values(placeOf(target), value);
    this.assign(target, place, this.value(value), line);
  }

  private assignMany({ targets, values, line }: StatementOf<'assign'>): void {
    const places = targets.map((target) => placeOf(target).map((part) => this.keep(this.value(part))));
    const reads = this.adjusted(values, targets.length).map((read) => this.keep(read));
    for (let i = targets.length - 1; i >= 0; i--) this.assign(targets[i], places[i], reads[i], line);
  }

  private conditional({ branches, otherwise }: StatementOf<'if'>): void {
    const { top } = this;
    const end = new Label();
    branches.forEach(({ condition, body }, i) => {
      const skip = new Label();
      this.jumpIf(this.test(condition), false, skip);
      this.top = top;
      this.statements(body);
      if (i < branches.length - 1 || otherwise.length > 0) this.jump(end);
      this.mark(skip);
    });
    this.statements(otherwise);
    this.mark(end);
  }

  private leave(values: Expression[]): void {
    if (values.length === 1 && isMultiple(values[0])) {
      const slot = this.results(values[0], true);
      return this.emit(() => leave((frame) => frame.slots[slot] as Results));
    }
    const read = values.length === 1 ? this.value(values[0]) : this.list(values);
    this.emit(() => leave(read));
  }

  private loop(node: StatementOf<'while' | 'repeat' | 'for' | 'for in'>): void {
    const outer = this.loopExit;
    const exit = (this.loopExit = new Label());
    const start = this.mark();
    if (node.kind === 'while') {
      this.jumpIf(this.test(node.condition), false, exit);
      this.statements(node.body);
      this.jump(start);
    } else if (node.kind === 'repeat') {
      this.statements(node.body);
      this.jumpIf(this.test(node.condition), false, start);
    } else {
      this.forLoop(node);
    }
    this.mark(exit);
    this.loopExit = outer;
  }

  private forLoop(node: StatementOf<'for' | 'for in'>): void {
    const [base] = [this.allocate(), this.allocate(), this.allocate()];
    const test = new Label();
    if (node.kind === 'for') {
      const bounds = list(this.values(node.bounds));
      this.emit(() => startCounting(bounds, base, siteOf(node.line), test));
    } else {
      this.adjusted(node.values, 3).forEach((read, i) => (i < 3 ? this.put(base + i, read) : this.keep(read)));
      this.jump(test);
    }
    this.top = base + 3;
    const body = this.mark().position;
    this.receive(node.kind === 'for' ? [node.variable] : node.variables);
    this.statements(node.body);
    this.mark(test);
    if (node.kind === 'for') return this.emit((next) => count(base, body, next));
    const site = { line: node.line, names: ["local '(for generator)'"] };
    this.emit((next) => iterate(base, node.variables.length, site, body, next));
  }
}

const placeOf = (target: Expression): Expression[] => (target.kind === 'index' ? [target.left, target.key] : []);
