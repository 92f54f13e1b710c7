import { Dict } from '../../data/dict';
import { ReplyError, type Bytes } from '../../protocol/reply';
import type { Comparator, Condition, Operand, Step } from './path';
import { compilePattern, type Pattern } from './pattern';
import { equalJson, isArray, isBoolean, isContainer, isNumber, isObject, isString, type Json } from './value';

/** A value that a path found, and where. The root has no parent. */
export interface Match {
  readonly value: Json;
  readonly parent: Match | undefined;
  /** The array index or member name in the parent. Redis keeps a path's escapes here, so a write misses such a member. */
  readonly key: Bytes | number;
  /** How many containers are around the value. */
  readonly depth: number;
}

/** Repeated `..` and unions multiply their matches, so a short path could otherwise use up all memory. */
const MAX_VISITS = 5_000_000;

const { max, min } = Math;

const startAt = (value: Json): Match => ({ value, parent: undefined, key: 0, depth: 0 });

/** The values that the steps lead to, in document order. */
export function select(root: Json, steps: Step[]): Match[] {
  let match = startAt(root);
  // While each step names one child, there is no need for lists of matches.
  for (let depth = 1; depth <= steps.length; depth++) {
    const step = steps[depth - 1];
    if (!isSingle(step)) return new Selection(root).follow(match, steps.slice(depth - 1));
    const value = childAt(match.value, step);
    if (value === undefined) return [];
    const key = step.kind === 'names' ? step.written[0] : indexIn(match.value as Json[], step.indexes[0]);
    match = { value, parent: match, key, depth };
  }
  return [match];
}

type SingleStep = Extract<Step, { kind: 'names' | 'indexes' }>;

export const isSingle = (step: Step): step is SingleStep =>
  step.kind === 'names' ? step.names.length === 1 : step.kind === 'indexes' && step.indexes.length === 1;

const indexIn = ({ length }: Json[], given: number): number => (given < 0 ? max(given + length, 0) : given);

function childAt(value: Json, step: SingleStep): Json | undefined {
  if (step.kind === 'names') return isObject(value) ? value.get(step.names[0]) : undefined;
  return isArray(value) ? value[indexIn(value, step.indexes[0])] : undefined;
}

class Selection {
  private visits = 0;
  private absoluteOperands: Map<Operand, Match[]> | undefined;
  private patterns: Dict<Pattern> | undefined;

  constructor(private readonly root: Json) {}

  follow(start: Match, steps: Step[]): Match[] {
    let matches = [start];
    for (const step of steps) {
      const found: Match[] = [];
      for (const match of matches) this.apply(step, match, found);
      matches = found;
    }
    return matches;
  }

  private apply(step: Step, from: Match, found: Match[]): void {
    const { value } = from;
    switch (step.kind) {
      case 'names':
        if (!isObject(value)) return;
        for (let i = 0; i < step.names.length; i++) {
          const member = value.get(step.names[i]);
          if (member !== undefined) found.push(this.visit(from, step.written[i], member));
        }
        return;
      case 'indexes':
        if (!isArray(value)) return;
        for (const given of step.indexes) {
          const index = indexIn(value, given);
          if (index < value.length) found.push(this.visit(from, index, value[index]));
        }
        return;
      case 'slice': {
        if (!isArray(value)) return;
        const end = sliceBound(step.end, value.length);
        for (let index = sliceBound(step.start, value.length); index < end; index += step.stride) {
          found.push(this.visit(from, index, value[index]));
        }
        return;
      }
      case 'children':
        return this.eachChild(from, (child) => found.push(child));
      case 'filter':
        // A scalar has no children, and is tested itself.
        if (!isContainer(value) && this.holds(step.condition, value)) found.push(from);
        return this.eachChild(from, (child) => found.push(child), step.condition);
      case 'descendants':
        found.push(from);
        return this.eachChild(from, (child) => this.apply(step, child, found));
    }
  }

  private eachChild(parent: Match, action: (child: Match) => void, condition?: Condition): void {
    const { value } = parent;
    if (!isContainer(value)) return;
    const children = isArray(value) ? value : value.members;
    for (let i = 0; i < children.length; i++) {
      if (condition && !this.holds(condition, children[i])) this.count();
      else action(this.visit(parent, isArray(value) ? i : value.names[i], children[i]));
    }
  }

  private visit(parent: Match, key: Bytes | number, value: Json): Match {
    this.count();
    return { value, parent, key, depth: parent.depth + 1 };
  }

  private count(): void {
    if (++this.visits > MAX_VISITS) {
      throw new ReplyError(`ERR redis-double stops a path that visits more than ${MAX_VISITS} values`);
    }
  }

  private holds(condition: Condition, current: Json): boolean {
    switch (condition.kind) {
      case '||':
        return condition.parts.some((part) => this.holds(part, current));
      case '&&':
        return condition.parts.every((part) => this.holds(part, current));
      case 'exists':
        return this.resolve(condition.operand, current) !== undefined;
      case 'compare': {
        if (condition.comparator === '=~' && condition.left.kind === 'literal') return false;
        const left = this.resolve(condition.left, current);
        const right = this.resolve(condition.right, current);
        if (left === undefined || right === undefined) return condition.comparator === '!=';
        return this.compare(left, condition.comparator, right);
      }
    }
  }

  /** An operand has a value only if it names exactly one. */
  private resolve(operand: Operand, current: Json): Json | undefined {
    if (operand.kind === 'literal') return operand.value;
    const { steps } = operand;
    // `@.name` and `@.name.other` are by far the most common, and need no list of matches.
    let value: Json | undefined = current;
    for (let taken = 0; operand.kind === '@' && value !== undefined; taken++) {
      if (taken === steps.length) return value;
      const step = steps[taken];
      if (!isSingle(step)) break;
      value = childAt(value, step);
    }
    if (value === undefined) return undefined;
    const matches = operand.kind === '@' ? this.follow(startAt(current), steps) : this.absolute(operand, steps);
    return matches.length === 1 ? matches[0].value : undefined;
  }

  private absolute(operand: Operand, steps: Step[]): Match[] {
    const known = (this.absoluteOperands ??= new Map<Operand, Match[]>());
    const matches = known.get(operand) ?? this.follow(startAt(this.root), steps);
    known.set(operand, matches);
    return matches;
  }

  private compare(left: Json, comparator: Comparator, right: Json): boolean {
    switch (comparator) {
      case '==':
        if (typeof left !== typeof right) return order(left, right) === 0;
        return typeof left === 'object' ? equalJson(left, right) : left === right;
      case '!=':
        return !this.compare(left, '==', right);
      case '<':
        return order(left, right) < 0;
      case '<=':
        return order(left, right) <= 0;
      case '>':
        return order(left, right) > 0;
      case '>=':
        return order(left, right) >= 0;
      case '=~':
        return isString(left) && isString(right) && this.pattern(right)(left);
    }
  }

  private pattern(source: Bytes): Pattern {
    const known = (this.patterns ??= new Dict<Pattern>());
    const pattern = known.get(source) ?? compilePattern(source);
    known.set(source, pattern);
    return pattern;
  }
}

const sliceBound = (index: number, length: number): number => (index < 0 ? max(index + length, 0) : min(index, length));

/** Negative, zero or positive for two scalars of one kind; NaN for values that have no order. */
function order(a: Json, b: Json): number {
  if (a === null || b === null) return a === b ? 0 : NaN;
  const comparable = (isNumber(a) && isNumber(b)) || (isString(a) && isString(b)) || (isBoolean(a) && isBoolean(b));
  if (!comparable) return NaN;
  return a < b ? -1 : a > b ? 1 : 0;
}
