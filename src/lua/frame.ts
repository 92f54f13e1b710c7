import type { Cell, Closure, Instruction, Results } from './values';

/** A place in a function where something can fail or call out. */
export interface Site {
  readonly line: number;
  /** How an error names each operand: `local 'x'`, `field 'y'`. For a call, the first is the function. */
  readonly names: readonly (string | undefined)[];
}

const NOWHERE: Site = { line: -1, names: [] };

/**
 * One running function. Frames live on the heap, so deep recursion needs no JavaScript stack and a coroutine is
 * just a chain of them. A frame with no closure stands for a native function that has called back into Lua.
 */
export class Frame {
  site = NOWHERE;
  /** Where to go on after the call in progress. */
  next = 0;
  /** The slot for that call's results. */
  target = 0;
  /** How many frames a chain of tail calls has dropped between this one and its parent. */
  tailCalls = 0;
  readonly depth: number;

  constructor(
    readonly closure: Closure | undefined,
    readonly instructions: Instruction[],
    /** Local variables, and the results of calls. */
    readonly slots: (Results | Cell)[],
    readonly parent: Frame | undefined,
    /** Whether it returns to TypeScript, not to its parent's instructions. */
    readonly isEntry: boolean,
  ) {
    this.depth = parent === undefined ? 1 : parent.depth + 1;
  }
}

export const nativeFrame = (parent?: Frame): Frame => new Frame(undefined, [], [], parent, true);
