import { nativeFrame, type Frame } from './frame';
import type { Table } from './table';
import type { Coroutine, Results, Value } from './values';

/** Scripts run synchronously, one at a time, so one set of registers serves them all. */
class Machine {
  frame: Frame = nativeFrame();
  /** What an entry frame returned, or a coroutine yielded. */
  results: Results = undefined;
  /** How many calls into Lua are on the JavaScript stack. */
  nesting = 0;
  coroutine?: Coroutine = undefined;
  stringMetatable?: Table = undefined;
  /** The steps left until the limits are next checked. */
  fuel = 0;
}

export const machine = new Machine();

/** A Lua error in flight. It is no `Error`, as a JavaScript stack trace would be slow and useless. */
export class LuaError {
  constructor(readonly value: Value) {}
}

/** A chunk's name as messages show it, within `width` characters. */
export function shortName(chunkName: string, width = 60): string {
  const rest = chunkName.slice(1);
  if (chunkName[0] === '=') return rest.slice(0, width - 1);
  if (chunkName[0] === '@') return rest.length > width - 8 ? `...${rest.slice(8 - width)}` : rest;
  const start = chunkName.slice(0, width - 17).split(/[\r\n]/, 1)[0];
  return `[string "${start}${start.length < chunkName.length ? '...' : ''}"]`;
}

/** `chunk:line: ` for the function so many levels up, or nothing if that is not Lua. */
export function where(level = 1): string {
  let frame: Frame | undefined = machine.frame;
  while (frame && level > 1) {
    level -= 1 + frame.tailCalls;
    frame = frame.parent;
  }
  return frame?.closure && level === 1 ? `${shortName(frame.closure.prototype.chunkName)}:${frame.site.line}: ` : '';
}

/** An error at the current line of Lua. */
export const failure = (message: string): LuaError => new LuaError(where() + message);
