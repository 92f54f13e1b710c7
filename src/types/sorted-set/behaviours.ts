import { cString } from '../../data/c-string';
import { parseLenientDouble } from '../../data/float';
import { Behaviour } from '../../kernel/behaviour';
import type { Bytes } from '../../protocol/reply';

export type ScoreReader = (arg: Bytes, isWeight?: boolean) => number | undefined;

/** Reads a score for a range or for SORT, where Redis takes an empty text for zero, and no hexadecimal. */
export const LOOSE_SCORE = new Behaviour<ScoreReader>((arg) => {
  const text = cString(arg);
  if (text === '') return 0;
  return /x/i.test(text) ? undefined : parseLenientDouble(text);
});

/** Whether a negative offset counts from the far end of a range in a skiplist. Otherwise it skips everything. */
export const OFFSET_FROM_END = new Behaviour(true);

/** Whether ZADD makes a skiplist for a long member, even if it does not add that member. */
export const CONVERTS_FOR_LONGEST = new Behaviour(false);

/** Whether AGGREGATE takes COUNT, which counts each score as 1 and adds them up. */
export const AGGREGATES_BY_COUNT = new Behaviour(false);
