import { Behaviour } from '../behaviour';
import type { Source } from '../dispatch';

/** Whether a collection takes its encoding from the number of a command's elements, before it finds the repeats. */
export const SIZES_AHEAD = new Behaviour(true);

/** The stages that a blocked command passes when its key is ready. */
export const WAKING = new Behaviour<Source>('resumed');
