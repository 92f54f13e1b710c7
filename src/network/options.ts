import { misuse } from '../data/usage';
import type { Profile } from '../kernel/module';
import { checkModules, checkVersion, chooseProfile, versionFromEnvironment } from '../profiles/choose';
import { checkPresets, toPresets, type Presets } from './presets';

/** What `configure`, `getServer` and `createServer` all take. */
export interface Options {
  /** The server to be, such as `'redis-7.2'` or `'valkey-8.1'`. By default REDIS_DOUBLE_EMULATE, or else `'redis-8.0'`. */
  emulate?: string;
  /** Which of Redis's modules it has. By default all from Redis 8.0 on, and none otherwise. */
  modules?: readonly ('json' | 'bloom' | 'timeseries' | 'search' | 'vectorset')[];
  /** With `'follow'`, the default, fake timers move the server's time. With `'real'`, only `server.clock` does. */
  clock?: 'follow' | 'real';
  /** Makes SPOP, SRANDMEMBER, RANDOMKEY and their like give the same answers on every run. */
  randomSeed?: number;
  /** Settings by their names in redis.conf, such as `{ databases: 256 }`. They outlast `reset`. */
  config?: Readonly<Record<string, string | number | bigint | boolean | undefined>>;
}

/** Options that have been checked. */
export interface Setup extends Omit<Options, 'config' | 'modules'> {
  modules?: readonly string[];
  presets?: Presets;
}

export const SHARED_OPTIONS = ['emulate', 'modules', 'clock', 'randomSeed', 'config'];

/** What `configure` has been given so far. */
export const defaults: Setup = {};

/** The profile that some setups ask for. The first that names a version, or modules, decides that. */
export function profileOf(...setups: Setup[]): Profile {
  const all = [...setups, defaults];
  const name = all.find((setup) => setup.emulate)?.emulate ?? versionFromEnvironment();
  return chooseProfile(name, all.find((setup) => setup.modules)?.modules);
}

/** `own` is what the server was given before, if there is one already. */
export function toSetup({ emulate, modules, clock, randomSeed, config }: Options, own: Setup = {}): Setup {
  if (clock !== undefined && clock !== 'follow' && clock !== 'real') throw misuse("clock must be 'follow' or 'real'");
  if (randomSeed !== undefined && !Number.isSafeInteger(randomSeed)) throw misuse('randomSeed must be a whole number');
  const setup: Setup = { clock, randomSeed };
  if (emulate !== undefined) setup.emulate = checkVersion(emulate);
  if (modules !== undefined) setup.modules = checkModules(modules);
  if (config !== undefined) setup.presets = toPresets(config, profileOf(setup, own));
  if (choosesProfile(setup)) checkPresets([defaults.presets, own.presets, setup.presets], profileOf(setup, own));
  return setup;
}

export const choosesProfile = ({ emulate, modules }: Setup): boolean => Boolean(emulate ?? modules);

export function addTo(setup: Setup, { emulate, modules, clock, randomSeed, presets }: Setup): void {
  setup.emulate = emulate ?? setup.emulate;
  setup.modules = modules ?? setup.modules;
  setup.clock = clock ?? setup.clock;
  setup.randomSeed = randomSeed ?? setup.randomSeed;
  if (presets) setup.presets = new Map([...(setup.presets ?? []), ...presets]);
}

/** The part of a setup on which another is silent. */
export const without = ({ emulate, modules, clock, randomSeed, presets }: Setup, other: Setup): Setup => ({
  emulate: other.emulate === undefined ? emulate : undefined,
  modules: other.modules === undefined ? modules : undefined,
  clock: other.clock === undefined ? clock : undefined,
  randomSeed: other.randomSeed === undefined ? randomSeed : undefined,
  presets: presets && new Map([...presets].filter(([name]) => !other.presets?.has(name))),
});
