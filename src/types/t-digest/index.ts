import { BadShape } from '../../data/plain/text';
import type { Module } from '../../kernel/module';
import type { ModuleForm } from '../../kernel/value-types';
import { damaged } from '../../rdb/codes';
import type { ModuleInput } from '../../rdb/modules';
import { asList, sketchType } from '../sketch-common/type';
import { commands } from './commands';
import { DEFAULT_COMPRESSION, TDigest } from './digest';

function readDoubles(input: ModuleInput, count: number): number[] {
  const values: number[] = [];
  while (values.length < count) values.push(input.double());
  return values;
}

/** Past 2^53 the sums were rounded, so the total need only be near. */
function isSumOf(weights: number[], total: number): boolean {
  const sum = weights.reduce((all, one) => all + one, 0);
  return sum < 2 ** 52 ? total === sum : Math.abs(total / sum - 1) < 2 ** -20;
}

const rdb: ModuleForm<TDigest> = {
  name: 'TDIS-TYPE',
  version: 0,
  read(input) {
    const digest = new TDigest(input.double());
    [digest.min, digest.max] = readDoubles(input, 2);
    const [capacity, mergedCount, waiting] = [input.unsigned(), input.unsigned(), input.unsigned()];
    digest.compressions = input.unsigned();
    const [weight] = readDoubles(input, 2);
    digest.means = readDoubles(input, mergedCount);
    digest.weights = readDoubles(input, mergedCount);
    const isSound = [digest.compression, ...digest.weights].every((number) => Number.isInteger(number) && number > 0);
    if (!isSound || capacity !== digest.capacity || !isSumOf(digest.weights, weight)) {
      throw damaged('a t-digest is malformed');
    }
    Object.assign(digest, { mergedCount, mergedWeight: weight, totalWeight: weight });
    // The buffer is not saved. It can hold only a lone value, which is also the minimum.
    if (waiting > 0) digest.add(digest.min);
    return digest;
  },
  write(output, value) {
    // DUMP compresses the digest itself. Saving happens at times of our own choosing, so it must not.
    const digest = output.isPayload ? value : value.clone();
    digest.compress();
    const { means, weights, mergedCount, mergedWeight } = digest;
    for (const number of [digest.compression, digest.min, digest.max]) output.double(number);
    for (const count of [digest.capacity, mergedCount, means.length - mergedCount, digest.compressions])
      output.unsigned(count);
    for (const number of [mergedWeight, digest.totalWeight - mergedWeight]) output.double(number);
    for (const list of [means, weights]) for (let i = 0; i < mergedCount; i++) output.double(list[i]);
  },
};

const type = sketchType('$tDigest', rdb, (source) => {
  const digest = new TDigest(DEFAULT_COMPRESSION);
  for (const value of asList(source)) {
    if (!Number.isFinite(value)) throw new BadShape('a t-digest takes finite numbers');
    digest.add(value as number);
  }
  return digest;
});

export default { name: 't-digest', group: 'module', categories: ['tdigest'], commands, types: [type] } satisfies Module;
