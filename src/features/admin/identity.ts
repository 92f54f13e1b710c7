import { map, type Reply } from '../../protocol/reply';

export const REDIS_VERSION = '8.0.2';

/** The modules whose commands are built in, as Redis 8.0 names and numbers them. */
export const MODULES = [
  { name: 'ReJSON', version: 80001, family: 'json' },
  { name: 'bf', version: 80001, family: 'bloom' },
];

export const listModules = (): Reply =>
  MODULES.map(({ name, version }) => map(['name', name, 'ver', version, 'path', '', 'args', []]));
