import type { Frame, Site } from '../frame';
import { store } from '../operators';
import { isMultiple, type Expression, type ExpressionOf, type FunctionTree } from '../syntax/tree';
import { all, Closure, first, isTrue, type Cell, type Prototype, type Results, type Value } from '../values';
import { Assembler, constantString, Label, readSlot, siteOf, VARARG_SLOT, type Reader, type Test } from './assembler';
import { invoke } from './control';
import * as operations from './operations';

/** A longer chain such as `a + b + c…` is cut into instructions, so that running it needs little stack. */
const MAX_HEIGHT = 16;

type Link = Extract<Expression, { left: Expression }>;

/** Whether compiling it may emit instructions, which would run before the operands to its left were read. */
const emits = (node: Expression): boolean => node.height > MAX_HEIGHT;

export const closureOf = (frame: Frame): Closure => frame.closure as Closure;
export const globalsOf: Reader = (frame) => closureOf(frame).globals;

export abstract class ExpressionCompiler extends Assembler {
  protected abstract prototypeOf(tree: FunctionTree): Prototype;

  protected value(node: Expression): Reader {
    const chain: Link[] = [];
    let start = node;
    for (; 'left' in start; start = start.left) chain.push(start);
    let read = this.leaf(start);
    chain.reverse().forEach((link, i) => {
      read = this.extend(i % MAX_HEIGHT === MAX_HEIGHT - 1 ? this.keep(read) : read, link);
    });
    return read;
  }

  protected test(node: Expression): Test {
    const read = this.value(node);
    if (node.kind === 'binary' && operations.isComparison(node.operator)) return read as Test;
    return (frame) => isTrue(read(frame));
  }

  /** One value from each, read in order. */
  protected values(nodes: Expression[], following?: Expression): Reader[] {
    const lastEmitting = following && emits(following) ? nodes.length : nodes.findLastIndex(emits);
    return nodes.map((node, i) => (i < lastEmitting ? this.preserve(node, this.value(node)) : this.value(node)));
  }

  /** As `values`, but a call or `...` at the end gives all that it has. `earlier` values come first. */
  protected list(nodes: Expression[], earlier: Reader[] = []): operations.ListReader {
    const last = nodes[nodes.length - 1];
    if (!isMultiple(last)) return operations.list(earlier.concat(this.values(nodes)));
    const head = earlier.concat(this.values(nodes.slice(0, -1), last));
    const slot = this.results(last);
    return operations.list(head, (frame) => all(frame.slots[slot] as Results));
  }

  /** The slot that will hold all the values of a call or of `...`. */
  protected results(node: Expression, isTail = false): number {
    return node.kind === 'call' ? this.call(this.value(node.left), node, isTail) : VARARG_SLOT;
  }

  /** Reads an operand now, if later instructions could change it or must not run first. */
  protected preserve(node: Expression, read: Reader): Reader {
    const isSettled =
      node.kind === 'constant' || isMultiple(node) || (node.kind === 'local' && !node.variable.isCaptured);
    return isSettled ? read : this.keep(read);
  }

  protected store([object, key, value]: Reader[], site: Site): void {
    this.emit((next) => (frame) => {
      store(object(frame), key(frame), value(frame), site);
      return next;
    });
  }

  private leaf(node: Exclude<Expression, Link>): Reader {
    switch (node.kind) {
      case 'constant': {
        const { value } = node;
        return () => value;
      }
      case 'vararg':
        return readFirst(VARARG_SLOT);
      case 'local': {
        const { slot, isCaptured } = node.variable;
        return isCaptured ? (frame) => (frame.slots[slot] as Cell).value : readSlot(slot);
      }
      case 'upvalue': {
        const { index } = node;
        return (frame) => closureOf(frame).upvalues[index].value;
      }
      case 'global':
        return operations.fieldOf(globalsOf, node.name, siteOf(node.line));
      case 'function':
        return this.closure(node.tree);
      case 'group':
        return this.value(node.inner);
      case 'unary':
        return operations.unary(node.operator, this.value(node.operand), siteOf(node.line, [node.operand]));
      case 'concat':
        return operations.concatenation(this.values(node.operands), siteOf(node.line, node.operands));
      case 'table':
        return this.table(node);
    }
  }

  private extend(left: Reader, node: Link): Reader {
    if (node.kind === 'call') return readFirst(this.call(left, node, false));
    if (node.kind === 'logical') return this.logical(left, node);
    const right = node.kind === 'index' ? node.key : node.right;
    const site = siteOf(node.line, [node.left, right]);
    // As in Lua, a local on the left is read after the right has run.
    const earlier = emits(right) && node.left.kind !== 'local' ? this.preserve(node.left, left) : left;
    if (node.kind === 'binary') return operations.binary(node.operator, earlier, this.value(right), site);
    const name = constantString(right);
    return name === undefined
      ? operations.elementOf(earlier, this.value(right), site)
      : operations.fieldOf(earlier, name, site);
  }

  private logical(left: Reader, { operator, right }: ExpressionOf<'logical'>): Reader {
    if (!emits(right)) return operations.logical(operator, left, this.value(right));
    const slot = this.allocate();
    const end = new Label();
    this.jumpIf((frame) => isTrue((frame.slots[slot] = left(frame))), operator === 'or', end);
    this.put(slot, this.value(right));
    this.mark(end);
    return readSlot(slot);
  }

  private call(left: Reader, node: ExpressionOf<'call'>, isTail: boolean): number {
    const { method, line } = node;
    const target = this.allocate();
    let callee = left;
    let site = siteOf(line, [node.left]);
    if (method !== undefined) {
      callee = operations.fieldOf((frame) => (frame.slots[target] = left(frame)), method, site);
      site = { line, names: [`method '${method}'`] };
    }
    if (node.args.some(emits)) callee = method === undefined ? this.preserve(node.left, callee) : this.keep(callee);
    const args = this.list(node.args, method === undefined ? [] : [readSlot(target)]);
    this.emit((next) => invoke({ callee, args, site, target, isTail }, next));
    this.top = target + 1;
    return target;
  }

  private table({ fields }: ExpressionOf<'table'>): Reader {
    const last = fields.at(-1);
    const rest = last && !last.key && isMultiple(last.value) ? [last.value] : [];
    const keyed = fields.filter(({ key }) => key).length;
    const listed = fields.length - keyed - rest.length;
    if (keyed === 0) return operations.sequence(this.list(fields.map(({ value }) => value)), listed);
    const table = this.keep(operations.emptyTable(listed, keyed));
    const items: Reader[] = [];
    for (const { key, value, line } of fields.slice(0, fields.length - rest.length)) {
      if (!key) items.push(this.preserve(value, this.value(value)));
      else this.store([table, ...this.values([key, value])], siteOf(line));
    }
    return keyed === fields.length ? table : operations.withItems(table, this.list(rest, items));
  }

  private closure(tree: FunctionTree): Reader {
    const prototype = this.prototypeOf(tree);
    const origins = tree.upvalues;
    return (frame) => {
      const { upvalues, globals } = closureOf(frame);
      const cells: Cell[] = [];
      for (const from of origins)
        cells.push(typeof from === 'number' ? upvalues[from] : (frame.slots[from.slot] as Cell));
      return new Closure(prototype, cells, globals);
    };
  }
}

function readFirst(slot: number): Reader {
  return (frame): Value => first(frame.slots[slot] as Results);
}
