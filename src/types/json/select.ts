import { Dict } from '../../data/dict';
import { ReplyError, type Bytes } from '../../protocol/reply';
import type { Comparator, Condition, Operand, Step } from './path';
import { compilePattern, type Pattern } from './pattern';
import { equalJson, isArray, isBoolean, isContainer, isNumber, isObject, isString, type Json } from './value';

/** A value that a path found, and where. The root has no parent. */
export interface Match {
  readonly value: Json;
  readonly parent: Match | undefined;
  /** The member name or array index in the parent. */
  readonly key: Bytes | number;
  /** How many containers are around the value. */
  readonly depth: number;
}

/** Repeated `..` and unions multiply their matches, so a short path could otherwise use up all memory. */
const MAX_VISITS = 5_000_000;

const { max, min } = Math;

/** The values that the steps lead to, in document order. */
export function select(root: Json, steps: Step[]): Match[] {
  return new Selection(root).follow(root, steps);
}

class Selection {
  private visits = 0;
  private absoluteOperands: Map<Operand, Match[]> | undefined;
  private patterns: Dict<Pattern> | undefined;

  constructor(private readonly root: Json) {}

  follow(start: Json, steps: Step[]): Match[] {
    let matches: Match[] = [{ value: start, parent: undefined, key: 0, depth: 0 }];
    for (const step of steps) {
      const found: Match[] = [];
      for (const match of matches) if (isContainer(match.value)) this.apply(step, match, found);
      matches = found;
    }
    return matches;
  }

  private apply(step: Step, from: Match, found: Match[]): void {
    const { value } = from;
    switch (step.kind) {
      case 'names':
        if (!isObject(value)) return;
        for (const name of step.names) {
          const member = value.get(name);
          if (member !== undefined) found.push(this.visit(from, name, member));
        }
        return;
      case 'indexes':
        if (!isArray(value)) return;
        for (const given of step.indexes) {
          const index = given < 0 ? given + value.length : given;
          if (index >= 0 && index < value.length) found.push(this.visit(from, index, value[index]));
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
        return this.eachChild(from, (child) => this.holds(step.condition, child.value) && found.push(child));
      case 'descendants':
        // A selector always follows, and finds nothing in a scalar.
        found.push(from);
        return this.eachChild(from, (child) => isContainer(child.value) && this.apply(step, child, found));
    }
  }

  private eachChild(parent: Match, action: (child: Match) => void): void {
    if (!isContainer(parent.value)) return;
    parent.value.forEach((value: Json, key: Bytes | number) => action(this.visit(parent, key, value)));
  }

  private visit(parent: Match, key: Bytes | number, value: Json): Match {
    if (++this.visits > MAX_VISITS) {
      throw new ReplyError(`ERR redis-double stops a path that visits more than ${MAX_VISITS} values`);
    }
    return { value, parent, key, depth: parent.depth + 1 };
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
    const matches = operand.kind === '@' ? this.follow(current, operand.steps) : this.absolute(operand, operand.steps);
    return matches.length === 1 ? matches[0].value : undefined;
  }

  private absolute(operand: Operand, steps: Step[]): Match[] {
    const known = (this.absoluteOperands ??= new Map<Operand, Match[]>());
    const matches = known.get(operand) ?? this.follow(this.root, steps);
    known.set(operand, matches);
    return matches;
  }

  private compare(left: Json, comparator: Comparator, right: Json): boolean {
    switch (comparator) {
      case '==':
        return order(left, right) === 0 || equalJson(left, right);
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
