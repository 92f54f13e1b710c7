import type { Handler } from '../../kernel/commands/define';
import { error, wrongArity } from '../../kernel/commands/errors';
import { atLeast, editor, exactly, facts, indexOfWord, moduleCommands } from '../../kernel/commands/module-commands';
import type { Database } from '../../kernel/database';
import { double, OK, type Bytes, type Reply, type ReplyError } from '../../protocol/reply';
import { realNumber, wholeNumber } from '../sketch-common/numbers';
import { isInReach } from '../slots';
import { DEFAULT_COMPRESSION, TDigest } from './digest';
import { cdf, quantile, trimmedMean } from './estimates';

/** From here, Redis cannot even say how much memory it would need. */
const IMPOSSIBLE_COMPRESSION = 2 ** 58;

const failure = (message: string): ReplyError => error(`T-Digest: ${message}`);
const real = (arg: Bytes, name: string): number => realNumber(arg, `ERR T-Digest: error parsing ${name}`);
const whole = (arg: Bytes, name: string): number => wholeNumber(arg, `ERR T-Digest: error parsing ${name}`);
const isShare = (value: number): boolean => value >= 0 && value <= 1;

function existing(digest: TDigest | undefined): TDigest {
  if (!digest) throw failure('key does not exist');
  return digest;
}

function positive(arg: Bytes, name: string): number {
  const value = whole(arg, name);
  if (value <= 0) throw failure(`${name} needs to be a positive integer`);
  return value;
}

function newDigest(compression: number, refusal = 'allocation failed'): TDigest {
  if (compression >= IMPOSSIBLE_COMPRESSION) throw failure(refusal);
  return new TDigest(compression);
}

const create: Handler = ({ db }, args) => {
  if (db.find(args[1], TDigest)) throw failure('key already exists');
  if (args.length > 2 && indexOfWord(args, 'compression', 2) < 0) throw failure('wrong keyword');
  db.put(args[1], newDigest(args.length > 2 ? positive(args[3], 'compression parameter') : DEFAULT_COMPRESSION));
  return OK;
};

const reset: Handler = ({ db }, [, key]) => {
  const digest = existing(db.find(key, TDigest));
  Object.assign(digest, new TDigest(digest.compression));
  return OK;
};

function readObservation(arg: Bytes): number {
  const value = real(arg, 'val parameter');
  if (!Number.isFinite(value)) throw failure('val parameter needs to be a finite number');
  return value;
}

const add: Handler = ({ db }, args) => {
  const digest = existing(db.find(args[1], TDigest));
  const values = args.slice(2).map(readObservation);
  for (let i = 0; i < values.length; i++) digest.add(values[i]);
  return OK;
};

function mergeOptions(args: Bytes[], start: number): { compression?: number; overrides: boolean } {
  const at = indexOfWord(args, 'compression', start);
  const overrides = indexOfWord(args, 'override', start) >= 0;
  if (at === args.length - 1) throw wrongArity('tdigest.merge');
  if (at < 0 && !overrides && start < args.length) throw failure('wrong keyword');
  return { compression: at < 0 ? undefined : positive(args[at + 1], 'compression parameter'), overrides };
}

/** The result is a new key, so the destination loses its expiry. */
const merge: Handler = ({ db, server }, args) => {
  const key = args[1];
  const present = db.read(key, TDigest);
  const end = 3 + positive(args[2], 'numkeys');
  if (end > args.length) throw wrongArity('tdigest.merge');
  const { compression, overrides } = mergeOptions(args, end);
  const read = (name: Bytes): TDigest | undefined =>
    isInReach(server, key, name) ? db.read(name, TDigest) : undefined;
  const sources = args.slice(3, end).map((name) => existing(name === key ? present : read(name)));
  const kept = overrides ? undefined : present;
  const highest = sources.reduce((most, source) => Math.max(most, source.compression), 0);
  const digest = newDigest(compression ?? kept?.compression ?? highest, 'allocation of destination digest failed');
  for (const source of kept ? [kept, ...sources] : sources) {
    if (digest.totalWeight + source.totalWeight >= 2 ** 63) throw failure('overflow detected');
    digest.absorb(source);
  }
  db.remove(key);
  db.put(key, digest);
  db.changed(key);
  return OK;
};

const digestAt = (db: Database, key: Bytes): TDigest => existing(db.read(key, TDigest));

const extreme =
  (end: 'min' | 'max'): Handler =>
  ({ db }, [, key]) => {
    const digest = digestAt(db, key);
    return double(digest.totalWeight > 0 ? digest[end] : NaN);
  };

/** A command that checks all its arguments, and then gives a reply for each. */
const estimator =
  (parse: (arg: Bytes) => number, estimate: (digest: TDigest, value: number) => Reply): Handler =>
  ({ db }, args) => {
    const digest = digestAt(db, args[1]);
    return args
      .slice(2)
      .map(parse)
      .map((value) => estimate(digest, value));
  };

function compressed(digest: TDigest): TDigest {
  digest.compress();
  return digest;
}

function readFraction(arg: Bytes): number {
  const fraction = real(arg, 'quantile');
  if (!isShare(fraction)) throw failure('quantile should be in [0,1]');
  return fraction;
}

function readRank(arg: Bytes): number {
  const rank = whole(arg, 'rank');
  if (rank < 0) throw failure('rank needs to be non negative');
  return rank;
}

const quantiles = estimator(readFraction, (digest, fraction) => double(quantile(compressed(digest), fraction)));

const fractions = estimator(
  (arg) => real(arg, 'cdf'),
  (digest, value) => double(cdf(compressed(digest), value)),
);

/** Half of the equal observations count, rounded down. */
const ranks = (isReversed: boolean): Handler =>
  estimator(
    (arg) => real(arg, 'value'),
    (digest, value) => {
      const { totalWeight, min, max } = digest;
      if (totalWeight === 0) return -2;
      if (value < min || value > max) return value < min === isReversed ? totalWeight : -1;
      if (totalWeight === 1) return 0;
      const below = cdf(compressed(digest), value) * totalWeight;
      // The means may have overflowed, and the reply must still be an integer.
      if (!Number.isFinite(below)) return 0;
      return isReversed ? totalWeight - Math.round(below) : Math.abs(Math.ceil(below - 0.5));
    },
  );

const valuesByRank = (isReversed: boolean): Handler =>
  estimator(readRank, (digest, rank) => {
    const { totalWeight, min, max } = digest;
    if (totalWeight === 0) return double(NaN);
    if (rank === 0) return double(isReversed ? max : min);
    if (rank >= totalWeight) return double(isReversed ? -Infinity : Infinity);
    const fraction = (isReversed ? totalWeight - rank - 1 : rank) / totalWeight;
    const value = quantile(compressed(digest), fraction);
    // Unlike TDIGEST.QUANTILE, this does not look below the first observation.
    return double(digest.mergedCount > 1 && fraction * totalWeight < 1 ? min : value);
  });

const meanBetween: Handler = ({ db }, [, key, from, to]) => {
  const digest = digestAt(db, key);
  const [low, high] = [real(from, 'low_cut_percentile'), real(to, 'high_cut_percentile')];
  if (!isShare(low) || !isShare(high)) throw failure('low_cut_percentile and high_cut_percentile should be in [0,1]');
  if (low >= high) throw failure('low_cut_percentile should be lower than high_cut_percentile');
  return double(trimmedMean(compressed(digest), low, high));
};

const info: Handler = ({ db }, [, key]) => {
  const digest = digestAt(db, key);
  return facts({
    Compression: digest.compression,
    Capacity: digest.capacity,
    'Merged nodes': digest.mergedCount,
    'Unmerged nodes': digest.means.length - digest.mergedCount,
    'Merged weight': digest.mergedWeight,
    'Unmerged weight': digest.totalWeight - digest.mergedWeight,
    Observations: digest.totalWeight,
    'Total compressions': digest.compressions,
    'Memory usage': digest.memoryUsage(),
  });
};

const WRITE = { flags: ['write', 'denyoom'] } as const;
const READ = { flags: ['readonly'], isFast: true } as const;

export const commands = moduleCommands('tdigest', [
  { name: 'tdigest.create', takes: (count) => count === 2 || count === 4, ...WRITE, isFast: true, run: editor(create) },
  { name: 'tdigest.reset', takes: exactly(2), ...WRITE, isFast: true, run: editor(reset) },
  { name: 'tdigest.add', takes: atLeast(3), ...WRITE, run: editor(add) },
  { name: 'tdigest.merge', takes: atLeast(4), ...WRITE, run: merge },
  { name: 'tdigest.min', takes: exactly(2), ...READ, run: extreme('min') },
  { name: 'tdigest.max', takes: exactly(2), ...READ, run: extreme('max') },
  { name: 'tdigest.quantile', takes: atLeast(3), ...READ, run: quantiles },
  { name: 'tdigest.cdf', takes: atLeast(3), ...READ, run: fractions },
  { name: 'tdigest.rank', takes: atLeast(3), ...READ, run: ranks(false) },
  { name: 'tdigest.revrank', takes: atLeast(3), ...READ, run: ranks(true) },
  { name: 'tdigest.byrank', takes: atLeast(3), ...READ, run: valuesByRank(false) },
  { name: 'tdigest.byrevrank', takes: atLeast(3), ...READ, run: valuesByRank(true) },
  { name: 'tdigest.trimmed_mean', takes: exactly(4), ...READ, isFast: false, run: meanBetween },
  { name: 'tdigest.info', takes: exactly(2), ...READ, run: info },
]);
