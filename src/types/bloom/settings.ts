import { parseDouble } from '../../data/float';
import type { Config, SettingDefinitions } from '../../kernel/config/definitions';
import { SettingError } from '../../kernel/config/kinds';
import type { Bytes } from '../../protocol/reply';
import { isFraction } from '../sketch-common/numbers';
import { checkSetting } from '../sketch-common/settings';
import { MAX_ERROR_RATE, type BloomOptions } from './filter';

export const CAPACITY_RANGE = [1, 2 ** 30] as const;
export const EXPANSION_RANGE = [0, 32768] as const;
export const BAD_RATE = 'must be in the range (0.000000, 1.000000)';

function checkErrorRate(value: Bytes): Bytes {
  const rate = parseDouble(value);
  if (rate === undefined) throw new SettingError('Invalid value for `bf-error-rate`');
  if (!isFraction(rate)) throw new SettingError(`Value for \`bf-error-rate\` ${BAD_RATE}`);
  return rate > MAX_ERROR_RATE ? `${MAX_ERROR_RATE}` : value;
}

export const settings = {
  'bf-error-rate': { kind: checkErrorRate, initial: '0.01' },
  'bf-expansion-factor': {
    kind: (value) => checkSetting('bf-expansion-factor', value, ...EXPANSION_RANGE),
    initial: 2,
  },
  'bf-initial-size': { kind: (value) => checkSetting('bf-initial-size', value, ...CAPACITY_RANGE), initial: 100 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof settings> {}
}

export const defaultOptions = (config: Config): BloomOptions => ({
  errorRate: parseDouble(config['bf-error-rate']) as number,
  capacity: config['bf-initial-size'],
  expansion: config['bf-expansion-factor'],
  isFixed: config['bf-expansion-factor'] === 0,
});
