import { Behaviour } from '../../kernel/behaviour';

/** The fields that a line of CLIENT LIST does not have. */
export const ABSENT_CLIENT_FIELDS = new Behaviour<readonly string[]>([]);
