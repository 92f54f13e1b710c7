import { IS_X64 } from '../../data/processor';

const { abs, asin, ceil, cos } = Math;

/** A number with about 106 bits: the second part is what rounding took from the first. */
type Wide = readonly [head: number, tail: number];

/** Compilers for Arm round `a * b + c` once and those for x86 twice. */
let fuses = !IS_X64;

/** Runs an action as a Redis does that was compiled as strict C, where Arm rounds twice too. */
export function withoutFusing<T>(action: () => T): T {
  fuses = false;
  try {
    return action();
  } finally {
    fuses = !IS_X64;
  }
}

/** Multiplying by this splits a double into two halves whose products are exact (Dekker). */
const SPLITTER = 2 ** 27 + 1;

function productError(a: number, b: number): number {
  const aHead = a * SPLITTER - (a * SPLITTER - a);
  const bHead = b * SPLITTER - (b * SPLITTER - b);
  return aHead * bHead - a * b + aHead * (b - bHead) + (a - aHead) * bHead + (a - aHead) * (b - bHead);
}

function sumError(a: number, b: number): number {
  const bPart = a + b - a;
  return a - (a + b - bPart) + (b - bPart);
}

/** `a * b + c`, rounded as compiled C rounds it on this machine. */
export function multiplyAdd(a: number, b: number, c: number): number {
  return fuses ? a * b + c + (sumError(a * b, c) + productError(a, b)) : a * b + c;
}

const wide = (a: number, b: number): Wide => [a + b, sumError(a, b)];
const times = ([head, tail]: Wide, factor: number): Wide =>
  wide(head * factor, productError(head, factor) + tail * factor);

function over([head, tail]: Wide, divisor: number): Wide {
  const quotient = head / divisor;
  return wide(quotient, (head - quotient * divisor - productError(quotient, divisor) + tail) / divisor);
}

/** The Taylor series of the cosine from power 0, or of the sine over x from power 1. */
function series(x: number, firstPower: 0 | 1): Wide {
  // For angles up to π these many terms give some 20 digits, and only the first few need the extra width.
  const lastWidePower = firstPower + 2 * ceil(3 * abs(x));
  let power = lastWidePower + 16;
  let rest = 1;
  for (; power > lastWidePower; power -= 2) rest = 1 - (rest * x * x) / (power * (power - 1));
  let sum: Wide = [rest, 0];
  for (; power > firstPower; power -= 2) {
    const [head, tail] = over(times(times(sum, x), x), power * (power - 1));
    sum = wide(1 - head, sumError(1, -head) - tail);
  }
  return sum;
}

export type Trigonometry = Pick<Math, 'sin' | 'cos' | 'asin'>;

/** JavaScript's own functions are a last digit off now and then, where C's library nearly always rounds correctly. */
export const CORRECTLY_ROUNDED: Trigonometry = {
  sin: (x) => times(series(x, 1), x)[0],
  cos: (x) => series(x, 0)[0],
  asin(x) {
    const guess = asin(x);
    if (abs(x) === 1) return guess;
    // One step of Newton's method.
    const [head, tail] = times(series(guess, 1), guess);
    return guess + (x - head - tail) / cos(guess);
  },
};
