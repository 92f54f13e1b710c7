import { call, callHandler, enter, LEAVE, STEPS_PER_CALL, SUSPEND, SWITCH } from '../calls';
import type { Frame, Site } from '../frame';
import { nextEntry, nextItem } from '../library/iteration';
import { failure, machine } from '../machine';
import { toNumber } from '../numbers';
import { Table } from '../table';
import { all, Closure, type Instruction, type Results, type Value } from '../values';
import type { Label, Reader } from './assembler';
import type { ListReader } from './operations';

// The instructions that move control: calls, returns and loops.

const vm = machine;

export interface Invocation {
  readonly callee: Reader;
  readonly args: ListReader;
  readonly site: Site;
  /** The slot for the results. */
  readonly target: number;
  /** Whether a Lua function takes over the caller's frame. A native one still goes on to the next instruction. */
  readonly isTail: boolean;
}

export function invoke({ callee, args, site, target, isTail }: Invocation, next: number): Instruction {
  return (frame) => {
    const value = callee(frame);
    const values = args(frame);
    frame.site = site;
    vm.fuel -= STEPS_PER_CALL;
    const fn =
      typeof value === 'function' || value instanceof Closure ? value : callHandler(value, values, site.names[0]);
    frame.next = next;
    frame.target = target;
    if (typeof fn === 'function') return (frame.slots[target] = fn(values)) === SUSPEND ? LEAVE : next;
    vm.frame = isTail ? enter(fn, values, frame.parent, frame.isEntry) : enter(fn, values, frame, false);
    if (isTail) vm.frame.tailCalls = frame.tailCalls + 1;
    return SWITCH;
  };
}

export function leave(read: (frame: Frame) => Results): Instruction {
  return (frame) => {
    const results = read(frame);
    if (frame.isEntry) {
      vm.results = results;
      return LEAVE;
    }
    const parent = (vm.frame = frame.parent as Frame);
    parent.slots[parent.target] = results;
    return SWITCH;
  };
}

// A numeric loop has four slots from `base`: its counter, limit and step, and the variable that the body sees.

const BOUND_NAMES = ['initial value', 'limit', 'step'];

export function startCounting(bounds: ListReader, base: number, site: Site, test: Label): Instruction {
  return (frame) => {
    const { slots } = frame;
    const values = bounds(frame);
    frame.site = site;
    for (let i = 0; i < values.length; i++) {
      slots[base + i] = toNumber(values[i]);
      if (slots[base + i] === undefined) throw failure(`'for' ${BOUND_NAMES[i]} must be a number`);
    }
    (slots[base] as number) -= slots[base + 2] as number;
    return test.position;
  };
}

export function count(base: number, body: number, next: number): Instruction {
  return (frame) => {
    const slots = frame.slots as number[];
    const step = slots[base + 2];
    const counter = slots[base] + step;
    if (!(step > 0 ? counter <= slots[base + 1] : counter >= slots[base + 1])) return next;
    slots[base] = slots[base + 3] = counter;
    return body;
  };
}

/** A generic loop has three slots from `base`, for its iterator, state and control value, then its variables. */
export function iterate(base: number, variables: number, site: Site, body: number, next: number): Instruction {
  return (frame) => {
    const slots = frame.slots as Value[];
    const iterator = slots[base];
    const state = slots[base + 1];
    const control = slots[base + 2];
    let key: Value;
    if (variables <= 2 && iterator === nextItem && state instanceof Table && typeof control === 'number') {
      const value = state.get((key = (control | 0) + 1));
      if (value === undefined) return next;
      if (variables === 2) slots[base + 4] = value;
    } else if (variables <= 2 && iterator === nextEntry && state instanceof Table) {
      const position = state.after(control);
      if (position < 0) return next;
      key = state.keyAt(position);
      if (variables === 2) slots[base + 4] = state.valueAt(position);
    } else {
      frame.site = site;
      const results = all(call(iterator, [state, control]));
      if ((key = results[0]) === undefined) return next;
      for (let i = 1; i < variables; i++) slots[base + 3 + i] = results[i];
    }
    slots[base + 2] = slots[base + 3] = key;
    return body;
  };
}
