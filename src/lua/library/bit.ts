import type { Native, Value } from '../values';
import { numberAt } from './arguments';

const view = new DataView(new ArrayBuffer(8));

/** Adding this leaves a number, rounded to an integer, in the low bits of the sum. */
const ROUNDER = 2 ** 52 + 2 ** 51;

function bitsAt(args: Value[], position: number): number {
  view.setFloat64(0, numberAt(args, position) + ROUNDER);
  return view.getInt32(4);
}

function fold(combine: (a: number, b: number) => number): Native {
  return (args) => {
    let bits = bitsAt(args, 0);
    for (let i = args.length - 1; i > 0; i--) bits = combine(bits, bitsAt(args, i));
    return bits;
  };
}

function shift(move: (bits: number, by: number) => number): Native {
  return (args) => move(bitsAt(args, 0), bitsAt(args, 1) & 31) | 0;
}

export const bitLibrary: Record<string, Native> = {
  tobit: (args) => bitsAt(args, 0),
  bnot: (args) => ~bitsAt(args, 0),
  band: fold((a, b) => a & b),
  bor: fold((a, b) => a | b),
  bxor: fold((a, b) => a ^ b),
  lshift: shift((bits, by) => bits << by),
  rshift: shift((bits, by) => bits >>> by),
  arshift: shift((bits, by) => bits >> by),
  rol: shift((bits, by) => (bits << by) | (bits >>> (32 - by))),
  ror: shift((bits, by) => (bits >>> by) | (bits << (32 - by))),
  bswap(args) {
    view.setInt32(0, bitsAt(args, 0));
    return view.getInt32(0, true);
  },
  tohex(args) {
    const digits = (bitsAt(args, 0) >>> 0).toString(16).padStart(8, '0');
    const width = args.length > 1 ? bitsAt(args, 1) : 8;
    const shown = digits.slice(8 - Math.min(Math.abs(width), 8));
    return width < 0 ? shown.toUpperCase() : shown;
  },
};
