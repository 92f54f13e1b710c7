import { Frame, nativeFrame } from './frame';
import { charge, checkLimits, MAX_CALL_DEPTH, MAX_NESTING } from './limits';
import { failure, LuaError, machine } from './machine';
import { Table } from './table';
import { Closure, isFunction, typeOf, type Coroutine, type Native, type Results, type Value } from './values';

const vm = machine;

/** An instruction's signal that `machine.frame` has changed. */
export const SWITCH = -1;
/** An instruction's signal to hand `machine.results` back to TypeScript. */
export const LEAVE = -2;
/** What a native function returns to suspend the running coroutine. */
export const SUSPEND: Value[] = [];

export const STEPS_PER_CALL = 4;

export function metatableOf(value: Value): Table | undefined {
  return value instanceof Table ? value.metatable : typeof value === 'string' ? vm.stringMetatable : undefined;
}

export const metamethod = (value: Value, event: string): Value => metatableOf(value)?.get(event);

/** `name` is what the source calls the value, if it has a name there. */
export function typeFailure(action: string, value: Value, name?: string): LuaError {
  const type = typeOf(value);
  return failure(`attempt to ${action} ${name ? `${name} (a ${type} value)` : `a ${type} value`}`);
}

/** The function that calling some other value runs. The value becomes its first argument. */
export function callHandler(callee: Value, args: Value[], name?: string): Closure | Native {
  const handler = metamethod(callee, '__call');
  if (!isFunction(handler)) throw typeFailure('call', callee, name);
  args.unshift(callee);
  return handler;
}

export function enter(closure: Closure, args: Value[], parent: Frame | undefined, isEntry: boolean): Frame {
  const { prototype } = closure;
  const code = (prototype.code ??= prototype.compile());
  const frame = new Frame(closure, code.instructions, code.arrange(args), parent, isEntry);
  if (frame.depth >= MAX_CALL_DEPTH) throw failure('stack overflow');
  return frame;
}

function execute(start: Frame): Results {
  let frame = (vm.frame = start);
  let { instructions, next } = frame;
  for (;;) {
    if (--vm.fuel < 0) checkLimits();
    next = instructions[next](frame);
    if (next >= 0) continue;
    if (next === LEAVE) return vm.results;
    frame = vm.frame;
    instructions = frame.instructions;
    next = frame.next;
  }
}

/** Calls a metamethod or an iterator. An error leaves the machine where it struck, for whoever catches it to see. */
export function call(callee: Value, args: Value[]): Results {
  const { frame } = vm;
  if (++vm.nesting >= MAX_NESTING) throw failure('C stack overflow');
  charge(STEPS_PER_CALL);
  const target = typeof callee === 'function' || callee instanceof Closure ? callee : callHandler(callee, args);
  const results = typeof target === 'function' ? target(args) : execute(enter(target, args, frame, true));
  vm.nesting--;
  vm.frame = frame;
  return results;
}

/** How a native function calls a value. */
export function callBack(callee: Value, args: Value[]): Results {
  const { frame } = vm;
  vm.frame = nativeFrame(frame);
  const results = call(callee, args);
  vm.frame = frame;
  return results;
}

/** Runs an action. If a Lua error ends it, `recover` runs where the error struck, and gives the result. */
export function attempt<T>(action: () => T, recover: (error: Value) => T): T {
  const { frame, nesting } = vm;
  try {
    return action();
  } catch (error) {
    if (!(error instanceof LuaError)) throw error;
    charge(200);
    vm.nesting = nesting;
    return recover(error.value);
  } finally {
    vm.frame = frame;
    vm.nesting = nesting;
  }
}

/** Runs a suspended coroutine until it yields or ends. Gives `true` and its values, or `false` and its error. */
export function resume(coroutine: Coroutine, args: Value[]): [true, Results] | [false, Value] {
  if (coroutine.status !== 'suspended') return [false, `cannot resume ${coroutine.status} coroutine`];
  if (vm.nesting >= MAX_NESTING) return [false, 'C stack overflow'];
  const { frame } = coroutine;
  const resumer = vm.coroutine;
  if (resumer) resumer.status = 'normal';
  vm.coroutine = coroutine;
  coroutine.status = 'running';
  coroutine.frame = undefined;
  if (frame) frame.slots[frame.target] = args;
  try {
    return attempt<[true, Results] | [false, Value]>(
      () => {
        coroutine.nesting = ++vm.nesting;
        return [true, execute(frame ?? enter(coroutine.body, args, undefined, true))];
      },
      (error) => [false, error],
    );
  } finally {
    coroutine.status = coroutine.frame ? 'suspended' : 'dead';
    vm.coroutine = resumer;
    if (resumer) resumer.status = 'running';
  }
}

export function suspend(values: Value[]): Results {
  const { coroutine } = vm;
  if (coroutine?.nesting !== vm.nesting) throw new LuaError('attempt to yield across metamethod/C-call boundary');
  coroutine.frame = vm.frame;
  vm.results = values;
  return SUSPEND;
}

/** Runs a function from outside Lua. `recover` is as for `attempt`. */
export function run(callee: Value, args: Value[], recover: (error: Value) => Results): Results {
  if (!(callee instanceof Closure)) return attempt(() => call(callee, args), recover);
  return attempt(() => {
    vm.nesting++;
    return execute(enter(callee, args, undefined, true));
  }, recover);
}
