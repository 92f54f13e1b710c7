import { addInt64, multiplyInt64, parseInt64, toInt64, type Int64 } from '../../data/integer';
import type { Handler } from '../../kernel/commands/define';
import { atLeast, editor, exactly, facts, indexOfWord, moduleCommands } from '../../kernel/commands/module-commands';
import { OK, ReplyError, type Bytes } from '../../protocol/reply';
import { isFraction, realNumber, wholeNumber } from '../sketch-common/numbers';
import { isInReach } from '../slots';
import { CountMinSketch, MAX_COUNT } from './sketch';

type Size = [width: number, depth: number];

const { ceil, fround, log10 } = Math;

const failure = (message: string): ReplyError => new ReplyError(`CMS: ${message}`);

function existing(sketch: CountMinSketch | undefined): CountMinSketch {
  if (!sketch) throw failure('key does not exist');
  return sketch;
}

function int64(arg: Bytes, message: string): Int64 {
  const value = parseInt64(arg);
  if (value === undefined) throw failure(message);
  return value;
}

const byDimensions = (width: Bytes, depth: Bytes): Size => [
  wholeNumber(width, 'CMS: invalid width', 1),
  wholeNumber(depth, 'CMS: invalid depth', 1),
];

/** Each row halves the chance of a count that is too high. Redis works the depth out in single precision. */
function byProbability(excess: Bytes, chance: Bytes): Size {
  const logOf = (value: number): number => fround(log10(fround(value)));
  return [
    ceil(2 / realNumber(excess, 'CMS: invalid overestimation value', isFraction)),
    ceil(fround(logOf(realNumber(chance, 'CMS: invalid prob value', isFraction)) / logOf(0.5))),
  ];
}

const create = (measure: (first: Bytes, second: Bytes) => Size): Handler =>
  editor(({ db }, [, key, first, second]) => {
    if (db.findAny(key) !== undefined) throw failure('key already exists');
    const [width, depth] = measure(first, second);
    if (!(depth > 0 && width * depth < 2 ** 64)) throw failure('invalid init arguments');
    if (width * depth >= 2 ** 62) throw failure('Insufficient memory to create the key');
    db.put(key, new CountMinSketch(width, depth));
    return OK;
  });

const increment: Handler = ({ db }, args) => {
  const sketch = existing(db.find(args[1], CountMinSketch));
  const increments: Int64[] = [];
  for (let at = 3; at < args.length; at += 2) {
    const amount = int64(args[at], 'Cannot parse number');
    if (amount < 0) throw failure('Number cannot be negative');
    increments.push(amount);
  }
  return increments.map((amount, i) => {
    const count = sketch.add(args[2 + 2 * i], amount);
    return count === MAX_COUNT ? failure('INCRBY overflow') : count;
  });
};

/** Refuses a sum that is negative or past `most`, and one that leaves 64 bits on the way. */
function weightedSum(valueOf: (index: number) => Int64, weights: Int64[], most: number): Int64 {
  let sum: Int64 | undefined = 0;
  for (let i = 0; i < weights.length && sum !== undefined; i++) {
    const [value, weight] = [valueOf(i), weights[i]];
    const term = typeof weight === 'number' ? multiplyInt64(value, weight) : toInt64(BigInt(value) * weight);
    sum = term === undefined ? undefined : addInt64(sum, term);
  }
  if (sum === undefined || sum < 0 || sum > most) throw failure('MERGE overflow');
  return sum;
}

const merge: Handler = ({ db, server }, args) => {
  const target = existing(db.find(args[1], CountMinSketch));
  const count = wholeNumber(args[2], 'CMS: invalid numkeys');
  if (count <= 0) throw failure('Number of keys must be positive');
  const weightsAt = indexOfWord(args, 'weights', 3);
  if (weightsAt < 0 && args.length !== 3 + count) throw failure('wrong number of keys');
  if (weightsAt >= 0 && (weightsAt !== 3 + count || args.length !== 4 + 2 * count)) {
    throw failure('wrong number of keys/weights');
  }
  const weights: Int64[] = [];
  const sources = args.slice(3, 3 + count).map((key, i) => {
    weights.push(weightsAt < 0 ? 1 : int64(args[weightsAt + 1 + i], 'invalid weight value'));
    const source = existing(isInReach(server, args[1], key) ? db.read(key, CountMinSketch) : undefined);
    if (source.width !== target.width || source.depth !== target.depth) throw failure('width/depth is not equal');
    return source;
  });
  const sumAt = (cell: number): number => Number(weightedSum((i) => sources[i].counters[cell], weights, MAX_COUNT));
  const counters = target.counters.map((_, cell) => sumAt(cell));
  target.total = weightedSum((i) => BigInt.asUintN(64, BigInt(sources[i].total)), weights, Infinity);
  target.counters = counters;
  return OK;
};

const query: Handler = ({ db }, args) => {
  const sketch = existing(db.read(args[1], CountMinSketch));
  return args.slice(2).map((item) => sketch.countOf(item));
};

const info: Handler = ({ db }, [, key]) => {
  const { width, depth, total } = existing(db.read(key, CountMinSketch));
  return facts({ width, depth, count: total });
};

const WRITE = ['write', 'denyoom'] as const;

export const commands = moduleCommands('cms', [
  { name: 'cms.initbydim', takes: exactly(4), flags: WRITE, isFast: true, run: create(byDimensions) },
  { name: 'cms.initbyprob', takes: exactly(4), flags: WRITE, isFast: true, run: create(byProbability) },
  { name: 'cms.incrby', takes: (count) => count >= 4 && count % 2 === 0, flags: WRITE, run: editor(increment) },
  { name: 'cms.merge', takes: atLeast(4), flags: WRITE, run: editor(merge) },
  { name: 'cms.query', takes: atLeast(3), flags: ['readonly'], run: query },
  { name: 'cms.info', takes: exactly(2), flags: ['readonly'], isFast: true, run: info },
]);
