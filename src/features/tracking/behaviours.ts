import { Behaviour } from '../../kernel/behaviour';

/** Whether a script that reads is tracked by the keys that it declares, and not by those that it reads. */
export const TRACKS_DECLARED_KEYS = new Behaviour(false);

/** Whether a flush that is not ASYNC is answered only once the memory is free, which is after its invalidation. */
export const FLUSHES_IN_BACKGROUND = new Behaviour(true);
