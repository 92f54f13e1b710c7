import { failure } from '../machine';
import { ARITHMETIC } from '../operators';
import { NOTHING, type Native, type Value } from '../values';
import { badArgument, intAt, numberAt } from './arguments';

const { abs, floor, log2, trunc } = Math;

const RADIANS_PER_DEGREE = Math.PI / 180;
const RANDOM_MAX = 2 ** 31 - 1;
const SAME_AS_JAVASCRIPT = 'abs acos asin atan ceil cosh cos exp floor log10 log sinh sin sqrt tanh tan';

/** POSIX's rand48, in two halves of 24 bits so that doubles hold each product exactly. */
class Rand48 {
  private high = 0x1234ab;
  private low = 0xcd330e;

  seed(seed: number): void {
    this.high = seed >>> 8;
    this.low = ((seed & 0xff) << 16) | 0x330e;
  }

  /** A number in [0, 1). */
  next(): number {
    const low = this.low * 0xece66d + 0xb;
    this.high = (this.high * 0xece66d + this.low * 0x5de + floor(low / 2 ** 24)) % 2 ** 24;
    this.low = low % 2 ** 24;
    return ((this.high * 2 ** 7 + (this.low >> 17)) % RANDOM_MAX) / RANDOM_MAX;
  }
}

/** In three steps, since the power alone may be out of range when the product is not. */
function scale(value: number, exponent: number): number {
  const third = trunc(Math.max(-3000, Math.min(exponent, 3000)) / 3);
  return value * 2 ** (exponent % 3) * 2 ** third * 2 ** third * 2 ** third;
}

function extreme(beats: (a: number, b: number) => boolean): Native {
  return (args) => {
    let best = numberAt(args, 0);
    for (let i = 1; i < args.length; i++) if (beats(numberAt(args, i), best)) best = numberAt(args, i);
    return best;
  };
}

const ofTwo =
  (apply: (a: number, b: number) => number): Native =>
  (args) =>
    apply(numberAt(args, 0), numberAt(args, 1));

const fmod = ofTwo((a, b) => a % b);

const STATELESS: Record<string, Native> = {
  ...Object.fromEntries(
    SAME_AS_JAVASCRIPT.split(' ').map((name) => {
      const apply = Math[name as 'abs'];
      return [name, (args: Value[]) => apply(numberAt(args, 0))];
    }),
  ),
  atan2: ofTwo(Math.atan2),
  deg: (args) => numberAt(args, 0) / RADIANS_PER_DEGREE,
  fmod,
  frexp(args) {
    const value = numberAt(args, 0);
    if (value === 0 || !Number.isFinite(value)) return [value, 0];
    let exponent = floor(log2(abs(value)));
    while (abs(scale(value, -exponent)) >= 1) exponent++;
    return [scale(value, -exponent), exponent];
  },
  ldexp: (args) => scale(numberAt(args, 0), intAt(args, 1)),
  max: extreme((a, b) => a > b),
  min: extreme((a, b) => a < b),
  mod: fmod,
  modf(args) {
    const value = numberAt(args, 0);
    return [trunc(value), abs(value) === Infinity ? 1 / value : value % 1];
  },
  pow: ofTwo(ARITHMETIC['^'].apply),
  rad: (args) => numberAt(args, 0) * RADIANS_PER_DEGREE,
};

export function mathLibrary(): Record<string, Value> {
  const generator = new Rand48();
  const random: Native = (args) => {
    const fraction = generator.next();
    if (args.length === 0) return fraction;
    if (args.length > 2) throw failure('wrong number of arguments');
    const low = args.length === 2 ? intAt(args, 0) : 1;
    const high = intAt(args, args.length - 1);
    if (low > high) throw badArgument(args.length - 1, 'interval is empty');
    return floor(fraction * ((high - low + 1) | 0)) + low;
  };
  const randomseed: Native = (args) => {
    generator.seed(intAt(args, 0));
    return NOTHING;
  };
  return { ...STATELESS, random, randomseed, pi: Math.PI, huge: Infinity };
}
