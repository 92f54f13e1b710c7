import type { Trim } from '../../data/stream';
import { cString, integer, type Options } from '../arguments';
import { error } from '../errors';
import { entryId } from './arguments';

const NODES_A_TRIM = 100;
const LIMIT_FOR_UNBOUNDED_NODES = 10_000;
const MAX_DEFAULT_LIMIT = 1_000_000;

function amount(options: Options, name: string): number {
  const value = integer(options.value());
  if (value < 0) throw error(`The ${name} argument must be >= 0.`);
  return value;
}

/** Gathers `MAXLEN|MINID [=|~] threshold` and `LIMIT count` from among the options of XADD and XTRIM. */
export class TrimOptions {
  private threshold?: Trim['threshold'] = undefined;
  private isApproximate = false;
  private limit?: number = undefined;

  /** Reads the option that starts with `word`; false if it is not one of these. */
  take(word: string, options: Options): boolean {
    if (options.remaining === 0) return false;
    if (word === 'limit') {
      this.limit = amount(options, 'LIMIT');
      return true;
    }
    if (word !== 'maxlen' && word !== 'minid') return false;
    if (this.threshold !== undefined) {
      throw error('syntax error, MAXLEN and MINID options at the same time are not compatible');
    }
    if (options.remaining > 1) {
      const operator = cString(options.value());
      this.isApproximate = operator === '~';
      if (operator !== '~' && operator !== '=') options.index--;
    }
    this.threshold = word === 'maxlen' ? amount(options, 'MAXLEN') : entryId(options.value());
    return true;
  }

  finish(entriesInNode: number, isRequired = false): Trim | undefined {
    const { threshold, isApproximate, limit } = this;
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
}
