import { idBefore, MIN_ID, type StreamId } from '../../data/stream-id';
import { Behaviour } from '../../kernel/behaviour';
import type { Stream } from './stream';

/** Whether a consumer is made, or seen, by a read or a claim that gives it nothing. */
export const SEES_EVERY_CONSUMER = new Behaviour(true);

/** Whether a claim drops a pending entry that was deleted. Otherwise it takes it, and shows it as null. */
export const CLAIMS_DROP_DELETED = new Behaviour(true);

/** Whether XSETID refuses an id before the last that was deleted. */
export const KEEPS_PAST_DELETED = new Behaviour(true);

/** Whether there is an event for a consumer that a read or a claim makes. */
export const ANNOUNCES_EVERY_CONSUMER = new Behaviour(true);

/** The id after which XREAD reads for `+`. */
export const BEFORE_LAST = new Behaviour(({ lastEntry }: Stream): StreamId => idBefore(lastEntry ?? MIN_ID) ?? MIN_ID);

/** Whether XADD takes an id of the form `ms-*`, and chooses its sequence number. */
export const CHOOSES_SEQUENCE = new Behaviour(true);
