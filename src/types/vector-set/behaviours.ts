import { Behaviour } from '../../kernel/behaviour';

/** The cosine distance, from 0 to 2, that an EPSILON of 1 stands for. */
export const EPSILON_UNIT = new Behaviour(1);

/** Whether REDUCE may ask for more dimensions than the vector has. */
export const REDUCE_MAY_GROW = new Behaviour(true);

/** Whether a filter's `null` is a value, and its `in` also finds a text within a text. Otherwise `null` is skipped. */
export const EXTENDED_FILTERS = new Behaviour(false);
