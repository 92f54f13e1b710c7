import { Behaviour } from '../../kernel/behaviour';

/** Whether a long field or sum from HINCRBY or HINCRBYFLOAT ends a hash's compact form. */
export const MEASURES_SUMS = new Behaviour(true);
