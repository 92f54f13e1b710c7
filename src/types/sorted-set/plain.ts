import { parseDouble } from '../../data/float';
import type { Scalar } from '../../data/plain/shapes';
import { asRecord, BadShape, isScalar, kindOf, scalarToBytes, scalarToPlain } from '../../data/plain/text';
import type { PlainContext, PlainForm } from '../../kernel/value-types';
import { SortedSet } from './sorted-set';

/** A score may also come as ioredis-mock writes it, `{ score, value }`. */
function toSortedSet(source: Map<unknown, unknown>, { config }: PlainContext): SortedSet {
  const sortedSet = new SortedSet();
  for (const [member, plain] of source) {
    const written = isScalar(plain) ? plain : asRecord(plain, 'score', 'value').score;
    const score = typeof written === 'number' ? written : parseDouble(scalarToBytes(written));
    if (score === undefined || Number.isNaN(score))
      throw new BadShape(`the score of ${JSON.stringify(String(member))} is no number`);
    sortedSet.set(scalarToBytes(member), score, config);
  }
  return sortedSet;
}

export const plainSortedSet: PlainForm<SortedSet> = {
  accepts: (source) => kindOf(source) === 'Map',
  from: (source, context) => toSortedSet(source as Map<unknown, unknown>, context),
  to(sortedSet) {
    const scores = new Map<Scalar, number>();
    sortedSet.visitRange(0, sortedSet.size, (member, score) => scores.set(scalarToPlain(member), score));
    return scores;
  },
};
