import type { Random } from '../../../data/random';
import type { Bytes } from '../../../protocol/reply';
import { Arguments, badArguments, fail } from '../arguments';
import { ChainedSet, hashOf, ZERO } from './hashing';
import type { Reduction } from './request';
import type { Row } from './rows';
import { Sketch } from './sketch';
import { withoutAt } from './steps';
import { compareValues, plain, toNumber, type Value } from './values';

const { ceil, max, min, sqrt } = Math;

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

/** What SUM, AVG, MIN and MAX need of a property's numbers. */
class Totals implements Accumulator {
  count = 0;
  sum = 0;
  least = Infinity;
  greatest = -Infinity;

  constructor(
    private readonly place: number,
    private readonly finish: (totals: Totals) => number,
  ) {}

  add({ values }: Row): void {
    const value = values[this.place];
    const number = typeof value === 'number' ? value : toNumber(value);
    if (number === undefined) return;
    this.count++;
    this.sum += number;
    if (!(number >= this.least)) this.least = min(this.least, number);
    if (!(number <= this.greatest)) this.greatest = max(this.greatest, number);
  }

  result(): number {
    return this.finish(this);
  }
}

const totalling =
  (finish: (totals: Totals) => number): Reducer =>
  ({ property }) => {
    const place = property();
    return () => new Totals(place, finish);
  };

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

const sketching = (finish: (sketch: Sketch) => Value): Reducer =>
  ofValues(() => () => {
    const sketch = new Sketch();
    return { take: (value) => value !== null && sketch.add(value), result: () => finish(sketch) };
  });

const sumOfSketches = ofValues(() => () => {
  let sum: Sketch | undefined;
  let isMerged = false;
  return {
    take(value) {
      const sketch = typeof value === 'string' ? Sketch.parse(value) : undefined;
      if (sketch && sum) isMerged = sum.merge(sketch) || isMerged;
      else sum ??= sketch;
    },
    // Redis gives 0 unless a later sketch adds something to the first.
    result: () => (isMerged ? sum!.estimate : 0),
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

const REDUCERS = new Map<string, Reducer>(
  Object.entries({
    COUNT: count,
    COUNT_DISTINCT: countDistinct,
    COUNT_DISTINCTISH: sketching(({ estimate }) => estimate),
    HLL: sketching(({ bytes }) => bytes),
    HLL_SUM: sumOfSketches,
    SUM: totalling(({ sum, count }) => (count > 0 ? sum : NaN)),
    AVG: totalling(({ sum, count }) => sum / count),
    MIN: totalling(({ least }) => least),
    MAX: totalling(({ greatest }) => greatest),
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
  const reducer = REDUCERS.get(name.toUpperCase()) ?? fail(`No such reducer: ${name}`);
  const args = new Arguments(words);
  const property = (): number => {
    const wanted = withoutAt(args.next(() => `Missing arguments for ${name}`));
    return placeOf(wanted) ?? fail(`Property is not present in document or pipeline: \`${wanted}\``);
  };
  return reducer({ name, args, random, property });
}
