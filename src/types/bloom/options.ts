import { error, wrongArity } from '../../kernel/commands/errors';
import { indexOfWord } from '../../kernel/commands/module-commands';
import type { Config } from '../../kernel/config/definitions';
import { ReplyError, type Bytes } from '../../protocol/reply';
import { isFraction, realNumber, wholeNumber, within } from '../sketch-common/numbers';
import type { BloomOptions } from './filter';
import { BAD_RATE, CAPACITY_RANGE, defaultOptions, EXPANSION_RANGE } from './settings';

/** `BF.RESERVE key error_rate capacity [EXPANSION expansion] [NONSCALING]`. An unknown word is ignored. */
export function reserveOptions(config: Config, args: Bytes[]): BloomOptions {
  const errorRate = realNumber(args[2], 'ERR bad error rate');
  if (!isFraction(errorRate)) throw error(`error rate ${BAD_RATE}`);
  const capacity = within(wholeNumber(args[3], 'ERR bad capacity'), ...CAPACITY_RANGE, 'ERR capacity');
  const options = { ...defaultOptions(config), errorRate, capacity };
  options.isFixed ||= indexOfWord(args, 'nonscaling') >= 0;
  const at = indexOfWord(args, 'expansion');
  if (at < 0) return options;
  if (at === args.length - 1) throw error('no expansion');
  const expansion = wholeNumber(args[at + 1], 'ERR bad expansion');
  if (options.isFixed && expansion !== 0) throw new ReplyError('Nonscaling filters cannot expand');
  return { ...options, expansion: within(expansion, ...EXPANSION_RANGE, 'ERR expansion') };
}

/**
 * The items of BF.INSERT, and the filter to create if there is none: no options under NOCREATE.
 * Irregular: an option is known by the few letters that tell it from the others.
 */
export function insertOptions(config: Config, args: Bytes[]): { items: Bytes[]; options?: BloomOptions } {
  const options = defaultOptions(config);
  let mayCreate = true;
  for (let at = 2; at < args.length; at++) {
    const word = args[at].toLowerCase();
    if (!/^[icen]/.test(word)) throw new ReplyError('Unknown argument received');
    if (word[0] === 'n') {
      if (word[2] === 'c') mayCreate = false;
      else options.isFixed = true;
    } else if (++at === args.length) break;
    else if (word[0] === 'i') return { items: args.slice(at), options: mayCreate ? options : undefined };
    else if (word[0] === 'c') options.capacity = wholeNumber(args[at], 'Bad capacity', ...CAPACITY_RANGE);
    else if (word[1] === 'r') options.errorRate = realNumber(args[at], 'Bad error rate', isFraction);
    else options.expansion = wholeNumber(args[at], 'Bad expansion', ...EXPANSION_RANGE);
  }
  throw wrongArity('bf.insert');
}
