import { BLOOM_DEFAULTS, type BloomOptions } from '../../data/bloom/filter';
import { parseDouble } from '../../data/float';
import { parseInt64 } from '../../data/integer';
import { ReplyError, type Bytes } from '../../protocol/reply';
import { keyword } from '../arguments';
import { error, wrongArity } from '../errors';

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

const INSERT_SETTINGS = new Map<string, keyof BloomOptions>([
  ['error', 'errorRate'],
  ['capacity', 'capacity'],
  ['expansion', 'expansion'],
]);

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
  const words = args.slice(4).map(keyword);
  const isFixed = words.includes('nonscaling');
  if (!words.includes('expansion')) return { errorRate, capacity, expansion: isFixed ? 0 : BLOOM_DEFAULTS.expansion };
  const given = args.at(5 + words.indexOf('expansion'));
  if (given === undefined) throw error('no expansion');
  const expansion = reserveSetting(SETTINGS.expansion, given);
  if (isFixed && expansion > 0) throw new ReplyError('Nonscaling filters cannot expand');
  return { errorRate, capacity, expansion };
}

/** The items of BF.INSERT, and the filter to create if there is none: no options under NOCREATE. */
export function insertOptions(args: Bytes[]): { items: Bytes[]; options?: BloomOptions } {
  const options = { ...BLOOM_DEFAULTS };
  const switches = new Set<string>();
  // Whatever the word, something must follow it.
  for (let index = 2; index < args.length - 1; index++) {
    const word = keyword(args[index]);
    const name = INSERT_SETTINGS.get(word);
    if (name) options[name] = insertSetting(SETTINGS[name], args[++index]);
    else if (word === 'nocreate' || word === 'nonscaling') switches.add(word);
    else if (word !== 'items') throw new ReplyError('Unknown argument received');
    else {
      if (switches.has('nonscaling')) options.expansion = 0;
      return { items: args.slice(index + 1), options: switches.has('nocreate') ? undefined : options };
    }
  }
  throw wrongArity('bf.insert');
}
