import { misuse } from '../data/usage';
import { toPresets, type Presets } from './presets';

/** What `configure`, `getServer` and `createServer` all take. */
export interface Options {
  /** With `'follow'`, the default, fake timers move the server's time. With `'real'`, only `server.clock` does. */
  clock?: 'follow' | 'real';
  /** Makes SPOP, SRANDMEMBER, RANDOMKEY and their like give the same answers on every run. */
  randomSeed?: number;
  /** Settings by their names in redis.conf, such as `{ databases: 256 }`. They outlast `reset`. */
  config?: Readonly<Record<string, string | number | bigint | boolean | undefined>>;
}

/** Options that have been checked. */
export interface Setup extends Omit<Options, 'config'> {
  presets?: Presets;
}

export const SHARED_OPTIONS = ['clock', 'randomSeed', 'config'];

/** What `configure` has been given so far. */
export const defaults: Setup = {};

export function toSetup({ clock, randomSeed, config }: Options): Setup {
  if (clock !== undefined && clock !== 'follow' && clock !== 'real') throw misuse("clock must be 'follow' or 'real'");
  if (randomSeed !== undefined && !Number.isSafeInteger(randomSeed)) throw misuse('randomSeed must be a whole number');
  if (config === undefined) return { clock, randomSeed };
  return { clock, randomSeed, presets: toPresets(config) };
}

export function addTo(setup: Setup, { clock, randomSeed, presets }: Setup): void {
  setup.clock = clock ?? setup.clock;
  setup.randomSeed = randomSeed ?? setup.randomSeed;
  if (presets) setup.presets = new Map([...(setup.presets ?? []), ...presets]);
}

/** The part of a setup on which another is silent. */
export const without = ({ clock, randomSeed, presets }: Setup, other: Setup): Setup => ({
  clock: other.clock === undefined ? clock : undefined,
  randomSeed: other.randomSeed === undefined ? randomSeed : undefined,
  presets: presets && new Map([...presets].filter(([name]) => !other.presets?.has(name))),
});
