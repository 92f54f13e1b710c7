import { INT64_MAX } from '../../data/integer';
import { choice, parseMemory, SettingError, wordsOf, type Kind } from '../../kernel/config/kinds';

export const memoryOrPercent: Kind = (value) => {
  const bytes = parseMemory(value);
  if (bytes !== undefined && bytes <= INT64_MAX) return `${bytes}`;
  if (bytes === undefined && !/^(0|[1-9]\d*)%$/.test(value))
    throw new SettingError('argument must be a memory or percent value');
  if (parseInt(value) > 100) throw new SettingError('percentage argument must be less or equal to 100');
  return value === '0%' ? '0' : value;
};

export const oomScoreMode: Kind = (value, present) =>
  choice('no yes relative absolute')(value, present).replace('relative', 'yes');

export const oomScores: Kind = (value) => {
  const words = wordsOf(value);
  if (words.length !== 3) throw new SettingError('wrong number of arguments');
  if (!words.every((word) => /^[+-]?\d+$/.test(word) && Math.abs(Number(word)) <= 2000)) {
    throw new SettingError('Invalid oom-score-adj-values, elements must be between -2000 and 2000.');
  }
  return words.map(Number).join(' ');
};
