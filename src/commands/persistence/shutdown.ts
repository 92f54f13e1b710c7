import { NO_REPLY, ReplyError } from '../../protocol/reply';
import type { ServerState } from '../../state/server-state';
import { oneOf } from '../arguments';
import type { CommandDefinition } from '../define';
import { error, syntaxError } from '../errors';
import { persistenceOf } from './save';

/** Saves as SHUTDOWN's lower-case options ask, then drops every connection. Throws a ReplyError if it must go on. */
export function shutDown(server: ServerState, options: readonly string[]): void {
  const persistence = persistenceOf(server);
  try {
    persistence.shutdown(options.includes('nosave') ? false : options.includes('save') || undefined);
  } catch (cause) {
    if (!(cause instanceof ReplyError)) throw cause;
    if (!options.includes('force')) throw error('Errors trying to SHUTDOWN. Check logs.');
    persistence.shutdown(false);
  }
  for (const client of server.clients.values()) client.close();
}

export const shutdownCommand: CommandDefinition = {
  name: 'shutdown',
  arity: -1,
  flags: ['admin', 'noscript', 'loading', 'stale', 'no_multi', 'allow_busy'],
  run({ server }, args) {
    const options = args.slice(1).map((arg) => oneOf(arg, 'nosave', 'save', 'now', 'force', 'abort'));
    if (options.includes('save') && options.includes('nosave')) throw syntaxError();
    if (options.includes('abort')) {
      throw options.every((option) => option === 'abort') ? error('No shutdown in progress.') : syntaxError();
    }
    shutDown(server, options);
    return NO_REPLY;
  },
};
