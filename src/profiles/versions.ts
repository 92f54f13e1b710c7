// The build leaves each default import of this file out of the core, and reads it when it is first asked for.
import type { Profile } from '../kernel/module';
import redis74 from './redis-7.4';
import { REDIS_8_0 } from './redis-8.0';

/** In the order of their release. A profile here has all of Redis's modules, whether it bundles them or not. */
export const VERSIONS: Readonly<Record<string, () => Profile>> = {
  'redis-7.4': () => redis74,
  'redis-8.0': () => REDIS_8_0,
};
