import type { Frame } from './frame';
import type { Table } from './table';

const { isArray } = Array;

/** Nil is `undefined`, strings are latin1 bytes, and `null` is the only userdata there is: `cjson.null`. */
export type Value = undefined | null | boolean | number | string | Table | Closure | Native | Coroutine;

/** What a call gives: a single value needs no array around it. */
export type Results = Value | Value[];

/** A function written in TypeScript. It owns its array of arguments. */
export type Native = (args: Value[]) => Results;

export type TypeName = 'nil' | 'userdata' | 'boolean' | 'number' | 'string' | 'table' | 'function' | 'thread';

export const NOTHING: Value[] = [];

/** A local variable that a closure has captured. */
export class Cell {
  constructor(public value: Value) {}
}

/** One step of a function. It returns the index of the next, or a negative signal to the machine. */
export type Instruction = (frame: Frame) => number;

export interface Code {
  readonly instructions: Instruction[];
  /** Lays out a new frame's slots, with the arguments in their places. */
  readonly arrange: (args: Value[]) => Frame['slots'];
}

/** A function's text, which is compiled when it is first called. */
export interface Prototype {
  /** `@name`, `=name`, or the source itself. */
  readonly chunkName: string;
  code?: Code;
  readonly compile: () => Code;
}

export class Closure {
  readonly type = 'function';

  constructor(
    readonly prototype: Prototype,
    readonly upvalues: Cell[],
    readonly globals: Table,
  ) {}
}

export class Coroutine {
  readonly type = 'thread';
  status: 'suspended' | 'running' | 'normal' | 'dead' = 'suspended';
  /** Where it yielded. */
  frame?: Frame = undefined;
  /** The machine's nesting when it was resumed: it may yield only from there. */
  nesting = 0;

  constructor(readonly body: Closure) {}
}

export function typeOf(value: Value): TypeName {
  if (value === undefined) return 'nil';
  if (value === null) return 'userdata';
  return typeof value === 'object' ? value.type : (typeof value as TypeName);
}

export const isTrue = (value: Value): boolean => value !== undefined && value !== false;
export const isFunction = (value: Value): value is Closure | Native => typeOf(value) === 'function';
export const first = (results: Results): Value => (isArray(results) ? results[0] : results);
export const all = (results: Results): Value[] => (isArray(results) ? results : [results]);
