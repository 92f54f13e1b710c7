import { MAX_NATIVE_VALUES } from '../limits';
import { failure, machine, type LuaError } from '../machine';
import { toBytes, toLong, toNumber } from '../numbers';
import { Table } from '../table';
import { isFunction, typeOf, type Closure, type Native, type Value } from '../values';

// Native functions check their arguments with these. Positions count from 0, and messages from 1.

const { abs, trunc } = Math;

export function badArgument(position: number, problem: string): LuaError {
  const described = machine.frame.site.names[0] ?? "'?'";
  const name = described.slice(described.indexOf("'"));
  const shown = described.startsWith('method') ? position : position + 1;
  if (shown === 0 && position === 0) return failure(`calling ${name} on bad self (${problem})`);
  return failure(`bad argument #${shown} to ${name} (${problem})`);
}

function wrongType(args: Value[], position: number, expected: string): LuaError {
  return badArgument(
    position,
    `${expected} expected, got ${position < args.length ? typeOf(args[position]) : 'no value'}`,
  );
}

export function anyAt(args: Value[], position: number): Value {
  if (position >= args.length) throw badArgument(position, 'value expected');
  return args[position];
}

export function tableAt(args: Value[], position: number): Table {
  const value = args[position];
  if (value instanceof Table) return value;
  throw wrongType(args, position, 'table');
}

export function functionAt(args: Value[], position: number): Closure | Native {
  const value = args[position];
  if (isFunction(value)) return value;
  throw wrongType(args, position, 'function');
}

export function stringAt(args: Value[], position: number, fallback?: string): string {
  const value = args[position] === undefined ? fallback : toBytes(args[position]);
  if (value === undefined) throw wrongType(args, position, 'string');
  return value;
}

export function numberAt(args: Value[], position: number, fallback?: number): number {
  const value = args[position] === undefined ? fallback : toNumber(args[position]);
  if (value === undefined) throw wrongType(args, position, 'number');
  return value;
}

/** Without its fraction, for a position in a string. */
export function longAt(args: Value[], position: number, fallback?: number): number {
  const value = numberAt(args, position, fallback);
  return abs(value) < 2 ** 63 ? trunc(value) || 0 : Number(toLong(value));
}

/** Cut to 32 bits, as a C `int` is. */
export function intAt(args: Value[], position: number, fallback?: number): number {
  const value = numberAt(args, position, fallback);
  return abs(value) < 2 ** 63 ? value | 0 : Number(BigInt.asIntN(32, toLong(value)));
}

export function optionAt(args: Value[], position: number, options: string[], fallback?: string): string {
  const option = stringAt(args, position, fallback);
  if (!options.includes(option)) throw badArgument(position, `invalid option '${option}'`);
  return option;
}

/** Refuses to let a native function hold more values than Lua's stack would. */
export function checkRoom(values: number, purpose: string): void {
  if (values > MAX_NATIVE_VALUES) throw failure(`stack overflow (${purpose})`);
}
