import { Behaviour } from '../../kernel/behaviour';
import type { Client } from '../../kernel/client';

/** The fields that a line of CLIENT LIST does not have. */
export const ABSENT_CLIENT_FIELDS = new Behaviour<readonly string[]>([]);

/** Adds a version's own fields to a line of CLIENT LIST. */
export const CLIENT_LINE = new Behaviour<(line: string, client: Client) => string>((line) => line);

/** What CLIENT LIST and CLIENT KILL take after TYPE. */
export const CLIENT_TYPES = new Behaviour<readonly string[]>(['normal', 'pubsub', 'master', 'replica', 'slave']);
