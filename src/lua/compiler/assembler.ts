import type { Frame, Site } from '../frame';
import type { Expression, Variable } from '../syntax/tree';
import { Cell, type Instruction, type Value } from '../values';

/** A compiled expression. It never calls a Lua function directly: calls are instructions that run before it. */
export type Reader = (frame: Frame) => Value;
export type Test = (frame: Frame) => boolean;

export class Label {
  position = -1;
}

export const VARARG_SLOT = 0;

/** Gathers one function's instructions, and hands out its frame's slots. */
export class Assembler {
  readonly instructions: Instruction[] = [];
  slotCount = VARARG_SLOT + 1;
  /** The first free slot. Lowering it frees those above. */
  top = this.slotCount;
  loopExit = new Label();

  constructor(readonly chunkName: string) {}

  allocate(): number {
    this.slotCount = Math.max(this.slotCount, this.top + 1);
    return this.top++;
  }

  /** `make` is given the position of the instruction that will follow. */
  emit(make: (next: number) => Instruction): void {
    this.instructions.push(make(this.instructions.length + 1));
  }

  mark(label = new Label()): Label {
    label.position = this.instructions.length;
    return label;
  }

  jump(label: Label): void {
    this.emit(() => () => label.position);
  }

  jumpIf(test: Test, outcome: boolean, label: Label): void {
    this.emit((next) => (frame) => (test(frame) === outcome ? label.position : next));
  }

  put(slot: number, read: Reader): void {
    this.emit((next) => (frame) => {
      frame.slots[slot] = read(frame);
      return next;
    });
  }

  /** Starts a variable's life. Each pass through a loop gives closures a new one. */
  initialize({ slot, isCaptured }: Variable, read: Reader): void {
    if (!isCaptured) return this.put(slot, read);
    this.emit((next) => (frame) => {
      frame.slots[slot] = new Cell(read(frame));
      return next;
    });
  }

  /** Evaluates now what will be used later. */
  keep(read: Reader): Reader {
    const slot = this.allocate();
    this.put(slot, read);
    return readSlot(slot);
  }
}

export function readSlot(slot: number): Reader {
  return (frame) => frame.slots[slot] as Value;
}

function nameOf(node: Expression): string | undefined {
  switch (node.kind) {
    case 'local':
      return `local '${node.variable.name}'`;
    case 'upvalue':
    case 'global':
      return `${node.kind} '${node.name}'`;
    case 'index':
      return `field '${constantString(node.key)?.split('\0', 1)[0] ?? '?'}'`;
    case 'group':
      return nameOf(node.inner);
    default:
      return undefined;
  }
}

export const constantString = (node: Expression): string | undefined =>
  node.kind === 'constant' && typeof node.value === 'string' ? node.value : undefined;

export const siteOf = (line: number, operands: Expression[] = []): Site => ({ line, names: operands.map(nameOf) });
