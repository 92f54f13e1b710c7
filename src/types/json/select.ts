import { ReplyError, type Bytes } from '../../protocol/reply';
import { compileTest, type Reader, type Test } from './filter';
import { Members } from './object';
import type { Condition, Operand, Step } from './path';
import { isArray, isContainer, isObject, type Json } from './value';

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
  private tests: Map<Condition, Test> | undefined;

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
        return this.addChildren(from, found);
      case 'filter': {
        const test = this.testOf(step.condition);
        // A scalar has no children, and is tested itself.
        if (!isContainer(value) && test(value)) found.push(from);
        return this.addChildren(from, found, test);
      }
      case 'descendants': {
        found.push(from);
        if (!isContainer(value)) return;
        const children: Match[] = [];
        this.addChildren(from, children);
        for (let i = 0; i < children.length; i++) this.apply(step, children[i], found);
      }
    }
  }

  private addChildren(parent: Match, found: Match[], test?: Test): void {
    const { value } = parent;
    if (!isContainer(value)) return;
    const children = isArray(value) ? value : value.members;
    const depth = parent.depth + 1;
    this.count(children.length);
    for (let i = 0; i < children.length; i++) {
      if (test && !test(children[i])) continue;
      found.push({ value: children[i], parent, key: isArray(value) ? i : value.names[i], depth });
    }
  }

  private visit(parent: Match, key: Bytes | number, value: Json): Match {
    this.count(1);
    return { value, parent, key, depth: parent.depth + 1 };
  }

  private count(visits: number): void {
    if ((this.visits += visits) > MAX_VISITS) {
      throw new ReplyError(`ERR redis-double stops a path that visits more than ${MAX_VISITS} values`);
    }
  }

  private testOf(condition: Condition): Test {
    const tests = (this.tests ??= new Map<Condition, Test>());
    if (!tests.has(condition))
      tests.set(
        condition,
        compileTest(condition, (operand) => this.readerOf(operand)),
      );
    return tests.get(condition)!;
  }

  private readerOf(operand: Operand): Reader {
    if (operand.kind === 'literal') return () => operand.value;
    const { steps } = operand;
    if (operand.kind === '$') {
      let matches: Match[] | undefined;
      return () => onlyValue((matches ??= this.follow(startAt(this.root), steps)));
    }
    if (!steps.every(isSingle)) return (current) => onlyValue(this.follow(startAt(current), steps));
    if (steps.length === 1 && steps[0].kind === 'names') {
      const name = steps[0].names[0];
      return (current) => (current instanceof Members ? current.get(name) : undefined);
    }
    return (current) => {
      let value: Json | undefined = current;
      for (let i = 0; i < steps.length && value !== undefined; i++) value = childAt(value, steps[i]);
      return value;
    };
  }
}

const onlyValue = (matches: Match[]): Json | undefined => (matches.length === 1 ? matches[0].value : undefined);

const sliceBound = (index: number, length: number): number => (index < 0 ? max(index + length, 0) : min(index, length));
