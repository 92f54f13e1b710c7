import { Behaviour } from '../../kernel/behaviour';

/** Whether a transaction may queue what needs no memory, while there is none. */
export const QUEUES_WITHOUT_MEMORY = new Behaviour(true);
