import { INT64_MAX } from '../../data/integer';
import type { Random } from '../../data/random';
import type { Bytes } from '../../protocol/reply';
import { integerBetween, keyword, negatable } from './arguments';
import { notSupported, syntaxError } from './errors';

/** A negative count may repeat elements, so nothing else bounds the reply. */
const MAX_REPEATED_PICKS = 2 ** 24;

/** `count [WITH…]` from the third argument on, as HRANDFIELD and ZRANDMEMBER take. */
export function parseSample(args: Bytes[], withOption: string): { count: number; withValues: boolean } {
  const count = negatable(args[2]);
  const withValues = args.length === 4;
  if (args.length > 4 || (withValues && keyword(args[3]) !== withOption)) throw syntaxError();
  if (withValues) integerBetween(args[2], -(INT64_MAX / 2n), INT64_MAX / 2n, 'value is out of range');
  return { count, withValues };
}

/**
 * Indexes below `size`: different ones for a positive count, any for a negative one. Undefined means all of them,
 * which Redis gives in the collection's own order.
 */
export function sampleIndexes(random: Random, count: number, size: number): number[] | undefined {
  if (count >= size) return undefined;
  if (count >= 0) return random.distinct(count, size);
  if (-count > MAX_REPEATED_PICKS) throw notSupported('so many random picks', `the limit is ${MAX_REPEATED_PICKS}`);
  return Array.from({ length: -count }, () => random.below(size));
}
