import { parseInt64 } from '../../data/integer';
import { SettingError } from '../../kernel/config/kinds';
import type { Bytes } from '../../protocol/reply';

/** Checks a whole number for one of RedisBloom's settings, whose errors differ from Redis's own. */
export function checkSetting(name: string, value: Bytes, least: number, most: number): Bytes {
  const number = parseInt64(value);
  if (number === undefined) throw new SettingError(`Invalid value for \`${name}\``);
  if (number < least || number > most) {
    throw new SettingError(`Value for \`${name}\` must be in the range [${least}, ${most}]`);
  }
  return value;
}
