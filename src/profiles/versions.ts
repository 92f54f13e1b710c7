// The build leaves each default import of this file out of the core, and reads it when it is first asked for.
import type { Profile } from '../kernel/module';
import redis62 from './redis-6.2';
import redis70 from './redis-7.0';
import redis72 from './redis-7.2';
import redis74 from './redis-7.4';
import { REDIS_8_0 } from './redis-8.0';
import redis82 from './redis-8.2';
import redis84 from './redis-8.4';
import redis86 from './redis-8.6';
import redis88 from './redis-8.8';
import valkey72 from './valkey-7.2';
import valkey80 from './valkey-8.0';
import valkey81 from './valkey-8.1';
import valkey90 from './valkey-9.0';
import valkey91 from './valkey-9.1';

/** In the order of their release. A profile here has all of Redis's modules, whether it bundles them or not. */
export const VERSIONS: Readonly<Record<string, () => Profile>> = {
  'redis-6.2': () => redis62,
  'redis-7.0': () => redis70,
  'redis-7.2': () => redis72,
  'redis-7.4': () => redis74,
  'redis-8.0': () => REDIS_8_0,
  'redis-8.2': () => redis82,
  'redis-8.4': () => redis84,
  'redis-8.6': () => redis86,
  'redis-8.8': () => redis88,
  'valkey-7.2': () => valkey72,
  'valkey-8.0': () => valkey80,
  'valkey-8.1': () => valkey81,
  'valkey-9.0': () => valkey90,
  'valkey-9.1': () => valkey91,
};
