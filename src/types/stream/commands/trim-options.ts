import { cString, integer } from '../../../kernel/commands/arguments';
import { error } from '../../../kernel/commands/errors';
import { exclusive, flag, value, values, type Option } from '../../../kernel/commands/options';
import type { Bytes } from '../../../protocol/reply';
import type { Trim } from '../stream';
import { entryId } from './arguments';

const NODES_A_TRIM = 100;
const LIMIT_FOR_UNBOUNDED_NODES = 10_000;
const MAX_DEFAULT_LIMIT = 1_000_000;

function amount(arg: Bytes, name: string): number {
  const value = integer(arg);
  if (value < 0) throw error(`The ${name} argument must be >= 0.`);
  return value;
}

type Strategy = Pick<Trim, 'threshold' | 'isApproximate'>;

/** The last argument is the threshold, even if it looks like an operator. */
function strategyLength(args: Bytes[], first: number): number {
  const operator = first + 1 < args.length && cString(args[first]);
  return operator === '~' || operator === '=' ? 2 : 1;
}

const strategyOption = (parse: (arg: Bytes) => Trim['threshold']): Option<Strategy> =>
  values(strategyLength, (words) => ({
    threshold: parse(words[words.length - 1]),
    isApproximate: cString(words[0]) === '~',
  }));

const SINCE_8_2 = flag({ since: '8.2' });

export const REFERENCES = exclusive({ keepref: SINCE_8_2, delref: SINCE_8_2, acked: SINCE_8_2 }, { once: true });

/** `MAXLEN|MINID [=|~] threshold`, `LIMIT count` and `KEEPREF|DELREF|ACKED`, for XADD and XTRIM. */
export const TRIMMING = {
  strategy: exclusive(
    { maxlen: strategyOption((arg) => amount(arg, 'MAXLEN')), minid: strategyOption(entryId) },
    { once: true, conflict: () => error('syntax error, MAXLEN and MINID options at the same time are not compatible') },
  ),
  limit: value((arg) => amount(arg, 'LIMIT')),
  references: REFERENCES,
};

export function toTrim(
  { strategy, limit }: { strategy?: Strategy; limit?: number },
  entriesInNode: number,
  isRequired = false,
): Trim | undefined {
  const threshold = strategy?.threshold;
  const isApproximate = strategy?.isApproximate ?? false;
  if (threshold === undefined) {
    if (limit) throw error('syntax error, LIMIT cannot be used without specifying a trimming strategy');
    if (isRequired) throw error('syntax error, XTRIM must be called with a trimming strategy');
  }
  if (limit !== undefined && !isApproximate) {
    throw error('syntax error, LIMIT cannot be used without the special ~ option');
  }
  if (threshold === undefined) return undefined;
  if (!isApproximate || limit === 0) return { threshold, isApproximate, limit: Infinity };
  const byDefault = Math.min(NODES_A_TRIM * entriesInNode || LIMIT_FOR_UNBOUNDED_NODES, MAX_DEFAULT_LIMIT);
  return { threshold, isApproximate, limit: limit ?? byDefault };
}
