// As with the table of heavy modules, the build leaves what this file imports out of the core.
import keep from './keep';
import link from './link';
import rest from './upstash';

/** All that is needed only once another process is involved. */
export const linking = (): typeof link => link;

/** All that is needed only with REDIS_DOUBLE_FILE. */
export const keeping = (): typeof keep => keep;

/** All that is needed only for Upstash's REST protocol. */
export const upstash = (): typeof rest => rest;
