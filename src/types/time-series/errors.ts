import { error } from '../../kernel/commands/errors';
import type { ReplyError } from '../../protocol/reply';

export const failure = (message: string): ReplyError => error(`TSDB: ${message}`);

export const unparsable = (what: string): ReplyError => failure(`Couldn't parse ${what}`);

/** How an error ends if the user lacks a permission on a key that the command does not declare. */
export const TO_THE_KEYS = 'permission to one or more keys that match the specified filter';
