// As with the table of heavy modules, the build leaves what this file imports out of the core.
import link from './link';

/** All that is needed only once another process is involved. */
export const linking = (): typeof link => link;
