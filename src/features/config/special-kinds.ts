import { parseDouble } from '../../data/float';
import { INT64_MAX } from '../../data/integer';
import { INT32_MAX } from '../../data/integer';
import type { Bytes } from '../../protocol/reply';
import { choice, memory, parseMemory, SettingError, whole, type Kind } from '../../kernel/config/kinds';

const ALL_EVENT_CLASSES = 'g$lshzxetd';
const MIN_BACKLOG_BYTES = 16384;
const BUFFER_CLASSES = ['normal', 'slave', 'pubsub'];

const wordsOf = (value: Bytes): Bytes[] => (value === '' ? [] : value.split(' '));

export const eventClasses: Kind = (value) => {
  if (/[^Ag$lshzxeKEtmdn]/.test(value)) throw new SettingError("Invalid event class character. Use 'Ag$lshzxeKEtmdn'.");
  const given = (letters: string): string => [...letters].filter((letter) => value.includes(letter)).join('');
  const hasAll = value.includes('A') || given(ALL_EVENT_CLASSES) === ALL_EVENT_CLASSES;
  return (hasAll ? 'A' : given(ALL_EVENT_CLASSES)) + given('nKEm');
};

export const savePoints: Kind = (value) => {
  const words = wordsOf(value);
  const isValid = (word: Bytes, index: number): boolean =>
    /^\+?\d*$/.test(word) && (index % 2 === 1 || Number(word) > 0);
  if (words.length % 2 === 1 || !words.every(isValid)) throw new SettingError('Invalid save parameters');
  return words.map(Number).join(' ');
};

export const frequency: Kind = (value, present) =>
  `${Math.min(Math.max(Number(whole(0, INT32_MAX)(value, present)), 1), 500)}`;

export const backlogSize: Kind = (value, present) => {
  const bytes = memory(1)(value, present);
  return Number(bytes) < MIN_BACKLOG_BYTES ? `${MIN_BACKLOG_BYTES}` : bytes;
};

export const memoryOrPercent: Kind = (value) => {
  const bytes = parseMemory(value);
  if (bytes !== undefined && bytes <= INT64_MAX) return `${bytes}`;
  if (bytes === undefined && !/^(0|[1-9]\d*)%$/.test(value))
    throw new SettingError('argument must be a memory or percent value');
  if (parseInt(value) > 100) throw new SettingError('percentage argument must be less or equal to 100');
  return value === '0%' ? '0' : value;
};

export const bufferLimits: Kind = (value, present) => {
  const words = wordsOf(value);
  const limits = wordsOf(present);
  if (words.length % 4 !== 0) throw new SettingError('Wrong number of arguments in buffer limit configuration.');
  for (let i = 0; i < words.length; i += 4) {
    const place = BUFFER_CLASSES.indexOf(words[i].toLowerCase().replace(/^replica$/, 'slave'));
    if (place < 0) throw new SettingError('Invalid client class specified in buffer limit configuration.');
    const [hard, soft] = [parseMemory(words[i + 1]), parseMemory(words[i + 2])];
    if (hard === undefined || soft === undefined || !/^\d*$/.test(words[i + 3])) {
      throw new SettingError('Error in hard, soft or soft_seconds setting in buffer limit configuration.');
    }
    limits.splice(4 * place + 1, 3, `${hard}`, `${soft}`, `${Number(words[i + 3])}`);
  }
  return limits.join(' ');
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

export const percentiles: Kind = (value) =>
  wordsOf(value)
    .map((word) => {
      const percentile = parseDouble(word);
      if (percentile === undefined) throw new SettingError('Invalid latency-tracking-info-percentiles parameters');
      if (percentile >= 0 && percentile <= 100) return Number(percentile.toFixed(6));
      throw new SettingError('latency-tracking-info-percentiles parameters should sit between [0.0,100.0]');
    })
    .join(' ');

export const shutdownOptions: Kind = (value, present) => {
  const words = value.split(' ').map((word) => choice('default save nosave now force')(word, present));
  if (words.includes('save') && words.includes('nosave')) {
    throw new SettingError("shutdown options SAVE and NOSAVE can't be used simultaneously");
  }
  return ['save', 'nosave', 'now', 'force'].filter((word) => words.includes(word)).join(' ') || 'default';
};
