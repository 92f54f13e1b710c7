import type { Config, SettingDefinitions } from '../../kernel/config/definitions';
import { checkSetting } from '../sketch-common/settings';
import { CuckooFilter, nextPowerOfTwo } from './filter';

export const MAX_CAPACITY = 2 ** 30;

const ITERATIONS_RANGE = [1, 65535] as const;
const EXPANSION_RANGE = [0, 32768] as const;

/** The default capacity must fill two buckets, so it limits their size, even for a filter with a capacity of its own. */
export const rangesOf = (config: Config): Record<string, readonly [least: number, most: number]> => ({
  bucketSize: [1, Math.min(255, Math.floor(config['cf-initial-size'] / 2))],
  maxIterations: ITERATIONS_RANGE,
  expansion: EXPANSION_RANGE,
});

export const settings = {
  'cf-bucket-size': {
    kind: (value, _, config): string => checkSetting('cf-bucket-size', value, ...rangesOf(config).bucketSize),
    initial: 2,
  },
  'cf-expansion-factor': {
    kind: (value) => checkSetting('cf-expansion-factor', value, ...EXPANSION_RANGE),
    initial: 1,
  },
  'cf-initial-size': {
    kind: (value, _, config): string =>
      checkSetting('cf-initial-size', value, 2 * config['cf-bucket-size'], MAX_CAPACITY),
    initial: 1024,
  },
  'cf-max-expansions': { kind: (value) => checkSetting('cf-max-expansions', value, 1, 65536), initial: 32 },
  'cf-max-iterations': { kind: (value) => checkSetting('cf-max-iterations', value, ...ITERATIONS_RANGE), initial: 20 },
} satisfies SettingDefinitions;

declare module '../../kernel/config/definitions' {
  interface Config extends ValuesOf<typeof settings> {}
}

export interface CuckooOptions {
  capacity: number;
  bucketSize: number;
  maxIterations: number;
  expansion: number;
}

export const defaultOptions = (config: Config): CuckooOptions => ({
  capacity: config['cf-initial-size'],
  bucketSize: config['cf-bucket-size'],
  maxIterations: config['cf-max-iterations'],
  expansion: config['cf-expansion-factor'],
});

export function createFilter({ capacity, bucketSize, maxIterations, expansion }: CuckooOptions): CuckooFilter {
  const bucketCount = nextPowerOfTwo(Math.floor(capacity / bucketSize));
  return new CuckooFilter({ bucketCount, bucketSize, maxIterations, expansion: nextPowerOfTwo(expansion) });
}
