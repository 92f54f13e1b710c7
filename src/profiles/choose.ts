import { realms } from '../data/realms';
import { misuse } from '../data/usage';
import { isAtLeast } from '../data/version';
import type { HeavyModule, Module, Profile } from '../kernel/module';
import { REDIS_8_0, REDIS_MODULES } from './redis-8.0';
import { VERSIONS } from './versions';

const NAME = /^([a-z]+)-(\d+\.\d+)(\.\d{1,4})?$/;

const chosen = new Map<string, Profile>();

const show = (value: unknown): string =>
  typeof value === 'string' ? JSON.stringify(value) : value === null ? 'null' : `a value of type ${typeof value}`;

/** `option` is what the user wrote, to start the error with. */
export function checkVersion(name: unknown, option = 'emulate'): string {
  const [whole, product, minor] = (typeof name === 'string' && NAME.exec(name.trim().toLowerCase())) || [];
  if (whole && Object.hasOwn(VERSIONS, `${product}-${minor}`)) return whole;
  const known = Object.keys(VERSIONS).join(', ');
  throw misuse(`${option} must be one of ${known}, with or without a patch number, and not ${show(name)}`);
}

export function checkModules(names: unknown, option = 'modules'): string[] {
  const known = Object.keys(REDIS_MODULES);
  if (!Array.isArray(names)) throw misuse(`${option} must be an array such as ['json', 'search']`);
  for (const name of names) {
    if (!known.includes(name)) throw misuse(`${option} may name ${known.join(', ')}, and not ${show(name)}`);
  }
  return known.filter((name) => names.includes(name));
}

function build(name: string, modules?: readonly string[]): Profile {
  const [, product, minor, patch] = NAME.exec(name) as RegExpExecArray;
  let profile = VERSIONS[`${product}-${minor}`]();
  while (patch && profile.earlier && !isAtLeast(minor + patch, profile.version)) profile = profile.earlier;
  const bundled = modules ?? profile.bundled;
  const listed = bundled.map((each) => REDIS_MODULES[each]);
  const isKept = (module: Module | HeavyModule): boolean =>
    !('listedAs' in module && module.listedAs) || listed.includes(module.listedAs[0]);
  if (!patch && profile.modules.every(isKept)) return profile;
  return {
    ...profile,
    version: patch ? minor + patch : profile.version,
    bundled,
    modules: profile.modules.filter(isKept),
  };
}

/** The arguments have been checked. The same ones give the same object. */
export function chooseProfile(name: string = REDIS_8_0.name, modules?: readonly string[]): Profile {
  if (name === REDIS_8_0.name && !modules) return REDIS_8_0;
  const key = `${name} ${modules}`;
  let profile = chosen.get(key);
  if (!profile) chosen.set(key, (profile = build(name, modules)));
  return profile;
}

/** The version that REDIS_DOUBLE_EMULATE names, if any. */
export function versionFromEnvironment(): string | undefined {
  const name = realms.application.process.env.REDIS_DOUBLE_EMULATE;
  return name ? checkVersion(name, 'REDIS_DOUBLE_EMULATE') : undefined;
}
