import type { Random } from '../../../data/random';
import type { Bytes } from '../../../protocol/reply';
import { Arguments, badArguments, fail } from '../arguments';
import { ChainedSet, hashOf, ZERO } from './hashing';
import type { Reduction } from './request';
import type { Table } from './rows';
import { Sketch } from './sketch';
import { withoutAt } from './steps';
import { compareValues, plain, toNumber, type Value } from './values';

const { ceil, max, min, sqrt } = Math;

const MAX_SAMPLE = 1000;

/** Works out one group's result from the numbers of its rows. */
export type Reduce = (rows: readonly number[], columns: Table['columns']) => Value;

interface Setup {
  readonly name: Bytes;
  readonly args: Arguments;
  readonly random: Random;
  /** Reads a property's name from the arguments, and gives the place of its value. */
  property(): number;
}

/** Reads a reducer's arguments. */
type Reducer = (setup: Setup) => Reduce;

/** For a reducer that looks at one property, and passes over the rows that lack it. */
const ofValues =
  (start: (setup: Setup) => (values: Value[]) => Value): Reducer =>
  (setup) => {
    const place = setup.property();
    const finish = start(setup);
    return (rows, columns) => finish(rows.map((row) => columns[place][row]).filter((value) => value !== undefined));
  };

/** For SUM, AVG, MIN and MAX, which pass over what is no number. */
const totalling =
  (finish: (sum: number, count: number, least: number, greatest: number) => number): Reducer =>
  ({ property }) => {
    const place = property();
    return (rows, columns) => {
      const column = columns[place];
      let sum = 0;
      let count = 0;
      let least = Infinity;
      let greatest = -Infinity;
      for (let i = 0; i < rows.length; i++) {
        const value = column[rows[i]];
        const number = typeof value === 'number' ? value : toNumber(value);
        if (number === undefined) continue;
        count++;
        sum += number;
        if (!(number >= least)) least = min(least, number);
        if (!(number <= greatest)) greatest = max(greatest, number);
      }
      return finish(sum, count, least, greatest);
    };
  };

const numbersIn = (values: Value[]): number[] =>
  values.flatMap((value) => toNumber(value) ?? (Array.isArray(value) ? numbersIn(value) : []));

/** For a reducer that needs all the numbers at once. Those in a list count too. */
const ofNumbers = (start: (setup: Setup) => (numbers: number[]) => number): Reducer =>
  ofValues((setup) => {
    const finish = start(setup);
    return (values) => finish(numbersIn(values));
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
  return (rows) => rows.length;
};

const countDistinct = ofValues(() => (values) => {
  const keyOf = (value: Value): unknown =>
    Array.isArray(value) ? Object.values(hashOf(value, ZERO)).join() : plain(value);
  return new Set(values.filter((value) => value !== null).map(keyOf)).size;
});

const sketching = (finish: (sketch: Sketch) => Value): Reducer =>
  ofValues(() => (values) => {
    const sketch = new Sketch();
    for (const value of values) if (value !== null) sketch.add(value);
    return finish(sketch);
  });

const sumOfSketches = ofValues(() => (values) => {
  let sum: Sketch | undefined;
  let isMerged = false;
  for (const value of values) {
    const sketch = typeof value === 'string' ? Sketch.parse(value) : undefined;
    if (sketch && sum) isMerged = sum.merge(sketch) || isMerged;
    else sum ??= sketch;
  }
  // Redis gives 0 unless a later sketch adds something to the first.
  return isMerged ? sum!.estimate : 0;
});

const toList = ofValues(() => (values) => {
  const set = new ChainedSet();
  for (const value of values) for (const item of Array.isArray(value) ? value : [value]) set.add(item);
  return set.values;
});

/** Reservoir sampling. */
const sample = ofValues(({ args, random }) => {
  const size = args.integer(badArguments('<sample size>'));
  if (size > MAX_SAMPLE) fail('Sample size too large');
  return (values) => {
    const kept = values.slice(0, size);
    for (let seen = size; seen < values.length; seen++) {
      const place = random.below(seen + 1);
      if (place < size) kept[place] = values[seen];
    }
    return kept;
  };
});

const firstValue: Reducer = ({ args, name, property }) => {
  const place = property();
  const by = args.take('BY') ? property() : undefined;
  const sign = by !== undefined && !args.take('ASC') && args.take('DESC') ? -1 : 1;
  refuseRest(args, name);
  return (rows, columns) => {
    let [first] = rows;
    let least: Value = null;
    for (const row of by === undefined ? [] : rows) {
      const rank = columns[by!][row] ?? null;
      if (rank !== null && (least === null || sign * compareValues(rank, least) < 0)) [first, least] = [row, rank];
    }
    return columns[place][first] ?? null;
  };
};

const REDUCERS = new Map<string, Reducer>(
  Object.entries({
    COUNT: count,
    COUNT_DISTINCT: countDistinct,
    COUNT_DISTINCTISH: sketching(({ estimate }) => estimate),
    HLL: sketching(({ bytes }) => bytes),
    HLL_SUM: sumOfSketches,
    SUM: totalling((sum, count) => (count > 0 ? sum : NaN)),
    AVG: totalling((sum, count) => sum / count),
    MIN: totalling((_sum, _count, least) => least),
    MAX: totalling((_sum, _count, _least, greatest) => greatest),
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
): Reduce {
  const reducer = REDUCERS.get(name.toUpperCase()) ?? fail(`No such reducer: ${name}`);
  const args = new Arguments(words);
  const property = (): number => {
    const wanted = withoutAt(args.next(() => `Missing arguments for ${name}`));
    return placeOf(wanted) ?? fail(`Property is not present in document or pipeline: \`${wanted}\``);
  };
  return reducer({ name, args, random, property });
}
