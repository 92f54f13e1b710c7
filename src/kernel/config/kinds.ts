import { INT32_MAX, INT64_MAX, parseInt64, UINT64_MAX, type Int64 } from '../../data/integer';
import type { Bytes } from '../../protocol/reply';

/** Why a setting does not take a value. */
export class SettingError extends Error {}

/** Checks a value and returns it as CONFIG GET will show it. */
export type Kind = (value: Bytes, present: Bytes) => Bytes;

const UNITS: Record<string, number> = { '': 1, b: 1, k: 1e3, kb: 2 ** 10, m: 1e6, mb: 2 ** 20, g: 1e9, gb: 2 ** 30 };

/** An amount such as `100mb`. */
export function parseMemory(value: Bytes): bigint | undefined {
  const match = /^(\d{0,127})([kmg]?b?)$/i.exec(value);
  if (!match) return undefined;
  const count = BigInt(match[1]);
  return BigInt.asUintN(64, (count < UINT64_MAX ? count : UINT64_MAX) * BigInt(UNITS[match[2].toLowerCase()]));
}

function between(value: Int64, min: Int64, max: Int64): Bytes {
  if (value < min || value > max) throw new SettingError(`argument must be between ${min} and ${max} inclusive`);
  return `${value}`;
}

export const text: Kind = (value) => value;

export const yesOrNo: Kind = (value) => {
  if (!/^(yes|no)$/i.test(value)) throw new SettingError("argument must be 'yes' or 'no'");
  return value.toLowerCase();
};

export function whole(min: Int64 = 0, max: Int64 = INT64_MAX): Kind {
  return (value) => {
    const parsed = parseInt64(value);
    if (parsed === undefined) throw new SettingError("argument couldn't be parsed into an integer");
    return between(parsed, min, max);
  };
}

export function memory(min: Int64 = 0, max: Int64 = INT64_MAX): Kind {
  return (value) => {
    const parsed = parseMemory(value);
    if (parsed === undefined) throw new SettingError('argument must be a memory value');
    return between(parsed, min, max);
  };
}

/** The choices are separated by spaces. */
export function choice(choices: string): Kind {
  return (value) => {
    const words = choices.split(' ');
    if (words.includes(value.toLowerCase())) return value.toLowerCase();
    throw new SettingError(`argument(s) must be one of the following: ${words.join(', ')}`);
  };
}

export function matching(pattern: RegExp, complaint: string): Kind {
  return (value) => {
    if (!pattern.test(value)) throw new SettingError(complaint);
    return value;
  };
}

export const count = whole(0, INT32_MAX);
export const port = whole(0, 65535);

export const wordsOf = (value: Bytes): Bytes[] => (value === '' ? [] : value.split(' '));
