import type { Bytes } from '../../protocol/reply';
import { Behaviour } from '../behaviour';
import type { Database } from '../database';
import type { Source } from '../dispatch';

/** Whether a collection takes its encoding from the number of a command's elements, before it finds the repeats. */
export const SIZES_AHEAD = new Behaviour(true);

/** The stages that a blocked command passes when its key is ready. */
export const WAKING = new Behaviour<Source>('resumed');

/** Removes a key that a command gives a deadline in the past, if there is one. */
export const REMOVE_IF_PAST = new Behaviour((db: Database, name: Bytes): boolean => db.delete(name));
