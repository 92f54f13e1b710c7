import { parseDouble } from '../../../data/float';
import { parseInt64 } from '../../../data/integer';
import type { Client } from '../../../kernel/client';
import { keyword } from '../../../kernel/commands/arguments';
import { error, wrongArity } from '../../../kernel/commands/errors';
import { declareOptions, flag, value } from '../../../kernel/commands/options';
import { ReplyError, type Bytes } from '../../../protocol/reply';
import { BLOOM_DEFAULTS, type BloomOptions } from '../filter';

interface Setting {
  readonly label: string;
  readonly parse: (arg: Bytes) => number | bigint | undefined;
  readonly allows: (value: number) => boolean;
  readonly range: string;
}

const SETTINGS: Record<keyof BloomOptions, Setting> = {
  errorRate: { label: 'error rate', parse: parseDouble, allows: (n) => n > 0 && n < 1, range: '(0.000000, 1.000000)' },
  capacity: { label: 'capacity', parse: parseInt64, allows: (n) => n >= 1 && n <= 2 ** 30, range: '[1, 1073741824]' },
  expansion: { label: 'expansion', parse: parseInt64, allows: (n) => n >= 0 && n <= 32768, range: '[0, 32768]' },
};

function reserveSetting({ label, parse, allows, range }: Setting, arg: Bytes): number {
  const value = parse(arg);
  if (value === undefined) throw error(`bad ${label}`);
  if (!allows(Number(value))) throw error(`${label} must be in the range ${range}`);
  return Number(value);
}

function insertSetting({ label, parse, allows }: Setting, arg: Bytes): number {
  const value = Number(parse(arg));
  if (!allows(value)) throw new ReplyError(`Bad ${label}`);
  return value;
}

/** `BF.RESERVE key error_rate capacity [EXPANSION expansion] [NONSCALING]` */
export function reserveOptions(args: Bytes[]): BloomOptions {
  if (args.length > 7) throw wrongArity('bf.reserve');
  const errorRate = reserveSetting(SETTINGS.errorRate, args[2]);
  const capacity = reserveSetting(SETTINGS.capacity, args[3]);
  // Irregular: each word is searched for, even among values, and an unknown one is ignored.
  const words = args.slice(4).map(keyword);
  const isFixed = words.includes('nonscaling');
  if (!words.includes('expansion')) return { errorRate, capacity, expansion: isFixed ? 0 : BLOOM_DEFAULTS.expansion };
  const given = args.at(5 + words.indexOf('expansion'));
  if (given === undefined) throw error('no expansion');
  const expansion = reserveSetting(SETTINGS.expansion, given);
  if (isFixed && expansion > 0) throw new ReplyError('Nonscaling filters cannot expand');
  return { errorRate, capacity, expansion };
}

const INSERT_OPTIONS = declareOptions({
  error: value((arg) => insertSetting(SETTINGS.errorRate, arg)),
  capacity: value((arg) => insertSetting(SETTINGS.capacity, arg)),
  expansion: value((arg) => insertSetting(SETTINGS.expansion, arg)),
  nocreate: flag(),
  nonscaling: flag(),
});

/** The items of BF.INSERT, and the filter to create if there is none: no options under NOCREATE. */
export function insertOptions(client: Client, args: Bytes[]): { items: Bytes[]; options?: BloomOptions } {
  const { options: given, next } = INSERT_OPTIONS.parseLeading(client, args, 2);
  // Whatever the word, something must follow it.
  if (next >= args.length - 1) throw wrongArity('bf.insert');
  if (keyword(args[next]) !== 'items') throw new ReplyError('Unknown argument received');
  const options = {
    errorRate: given.error ?? BLOOM_DEFAULTS.errorRate,
    capacity: given.capacity ?? BLOOM_DEFAULTS.capacity,
    expansion: given.nonscaling ? 0 : (given.expansion ?? BLOOM_DEFAULTS.expansion),
  };
  return { items: args.slice(next + 1), options: given.nocreate ? undefined : options };
}
