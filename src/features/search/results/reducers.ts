import type { Random } from '../../../data/random';
import { notSupported } from '../../../kernel/commands/errors';
import type { Bytes } from '../../../protocol/reply';
import { Arguments, badArguments, fail } from '../arguments';
import { ChainedSet, hashOf, ZERO } from './hashing';
import type { Reduction } from './request';
import type { Row } from './rows';
import { withoutAt } from './steps';
import { compareValues, plain, toNumber, type Value } from './values';

const { ceil, clz32, floor, log, max, min, sqrt } = Math;

const MAX_SAMPLE = 1000;

/** Takes in the rows of one group. */
export interface Accumulator {
  add(row: Row): void;
  result(): Value;
}

interface Setup {
  readonly name: Bytes;
  readonly args: Arguments;
  readonly random: Random;
  /** Reads a property's name from the arguments, and gives the place of its value. */
  property(): number;
}

/** Reads a reducer's arguments, and gives what starts a group. */
type Reducer = (setup: Setup) => () => Accumulator;

/** For a reducer that looks at one property, and passes over the rows that lack it. */
const ofValues =
  (start: (setup: Setup) => () => { take(value: Value): void; result(): Value }): Reducer =>
  (setup) => {
    const place = setup.property();
    const create = start(setup);
    return () => {
      const { take, result } = create();
      return { add: ({ values }) => values[place] !== undefined && take(values[place]), result };
    };
  };

const folding = (
  initial: number,
  fold: (total: number, value: number) => number,
  finish: (total: number, count: number) => number,
): Reducer =>
  ofValues(() => () => {
    let [total, count] = [initial, 0];
    return {
      take(value) {
        const number = toNumber(value);
        if (number === undefined) return;
        total = fold(total, number);
        count++;
      },
      result: () => finish(total, count),
    };
  });

/** For a reducer that needs all the numbers at once. Those in a list count too. */
const ofNumbers = (start: (setup: Setup) => (numbers: number[]) => number): Reducer =>
  ofValues((setup) => {
    const finish = start(setup);
    return () => {
      const numbers: number[] = [];
      const take = (value: Value): void => {
        const number = toNumber(value);
        if (number !== undefined) numbers.push(number);
        else if (Array.isArray(value)) value.forEach(take);
      };
      return { take, result: () => finish(numbers) };
    };
  });

/** By Welford's method. */
function deviation(numbers: number[]): number {
  let [mean, squares] = [0, 0];
  numbers.forEach((number, i) => {
    const step = number - mean;
    mean += step / (i + 1);
    squares += step * (number - mean);
  });
  return numbers.length > 1 ? sqrt(squares / (numbers.length - 1)) : 0;
}

function quantile({ args, name }: Setup): (numbers: number[]) => number {
  const share = args.number(badArguments(name));
  if (share < 0 || share > 1) fail('Percentage must be between 0.0 and 1.0');
  if (args.left > 0) {
    const resolution = args.integer(badArguments('<resolution>'));
    if (resolution < 1 || resolution > MAX_SAMPLE) fail('Invalid resolution');
  }
  refuseRest(args, name);
  return (numbers) => Float64Array.from(numbers).sort()[max(0, ceil(share * numbers.length) - 1)] ?? NaN;
}

function refuseRest(args: Arguments, name: Bytes): void {
  if (args.left > 0) fail(`Unknown argument \`${args.peek()}\` at position ${args.at} for ${name}`);
}

const count: Reducer = ({ args }) => {
  if (args.left > 0) fail('Count accepts 0 values only');
  return () => {
    let rows = 0;
    return { add: () => rows++, result: () => rows };
  };
};

const countDistinct = ofValues(() => () => {
  const seen = new Set<unknown>();
  const keyOf = (value: Value): unknown =>
    Array.isArray(value) ? Object.values(hashOf(value, ZERO)).join() : plain(value);
  return { take: (value) => value !== null && seen.add(keyOf(value)), result: () => seen.size };
});

const REGISTERS = 256;
const SKETCH_SEED = { high: 0, low: 0x5f61767a };

/** A HyperLogLog, by Flajolet, Fusy, Gandouet and Meunier. */
const countRoughly = ofValues(() => () => {
  const ranks = new Uint8Array(REGISTERS);
  return {
    take(value) {
      if (value === null) return;
      const { high, low } = hashOf(value, SKETCH_SEED);
      const code = high ^ low;
      ranks[code >>> 24] = max(ranks[code >>> 24], 1 + (code === 0 ? 24 : min(24, 31 - clz32(code & -code))));
    },
    result() {
      const estimate =
        ((0.7213 / (1 + 1.079 / REGISTERS)) * REGISTERS ** 2) / ranks.reduce((sum, rank) => sum + 2 ** -rank, 0);
      const empty = ranks.filter((rank) => rank === 0).length;
      return floor(estimate <= 2.5 * REGISTERS && empty > 0 ? REGISTERS * log(REGISTERS / empty) : estimate);
    },
  };
});

const toList = ofValues(() => () => {
  const set = new ChainedSet();
  return {
    take: (value) => (Array.isArray(value) ? value : [value]).forEach((item) => set.add(item)),
    result: () => set.values,
  };
});

/** Reservoir sampling. */
const sample = ofValues(({ args, random }) => {
  const size = args.integer(badArguments('<sample size>'));
  if (size > MAX_SAMPLE) fail('Sample size too large');
  return () => {
    const kept: Value[] = [];
    let seen = 0;
    return {
      take(value) {
        const place = seen++ < size ? kept.length : random.below(seen);
        if (place < size) kept[place] = value;
      },
      result: () => kept,
    };
  };
});

const firstValue: Reducer = ({ args, name, property }) => {
  const place = property();
  const by = args.take('BY') ? property() : undefined;
  const sign = by !== undefined && !args.take('ASC') && args.take('DESC') ? -1 : 1;
  refuseRest(args, name);
  return () => {
    let first: Value | undefined;
    let least: Value = null;
    return {
      add({ values }) {
        const rank = by === undefined ? null : (values[by] ?? null);
        const isBetter = rank !== null && (least === null || sign * compareValues(rank, least) < 0);
        if (first === undefined || isBetter) [first, least] = [values[place] ?? null, rank];
      },
      result: () => first ?? null,
    };
  };
};

const add = (total: number, value: number): number => total + value;

const REDUCERS = new Map<string, Reducer>(
  Object.entries({
    COUNT: count,
    COUNT_DISTINCT: countDistinct,
    COUNT_DISTINCTISH: countRoughly,
    SUM: folding(0, add, (total, count) => (count > 0 ? total : NaN)),
    AVG: folding(0, add, (total, count) => total / count),
    MIN: folding(Infinity, min, Number),
    MAX: folding(-Infinity, max, Number),
    STDDEV: ofNumbers(() => deviation),
    QUANTILE: ofNumbers(quantile),
    TOLIST: toList,
    FIRST_VALUE: firstValue,
    RANDOM_SAMPLE: sample,
  }),
);

/** `placeOf` gives undefined for a property that the rows cannot have. */
export function compileReducer(
  { name, args: words }: Reduction,
  placeOf: (name: Bytes) => number | undefined,
  random: Random,
): () => Accumulator {
  if (/^HLL(_SUM)?$/i.test(name)) throw notSupported(`the reducer ${name}`, 'it is for the nodes of a cluster');
  const reducer = REDUCERS.get(name.toUpperCase()) ?? fail(`No such reducer: ${name}`);
  const args = new Arguments(words);
  const property = (): number => {
    const wanted = withoutAt(args.next(() => `Missing arguments for ${name}`));
    return placeOf(wanted) ?? fail(`Property is not present in document or pipeline: \`${wanted}\``);
  };
  return reducer({ name, args, random, property });
}
