import type { CommandDefinition } from '../../kernel/commands/define';
import { error, syntaxError } from '../../kernel/commands/errors';
import { declareOptions, flag } from '../../kernel/commands/options';
import type { Server } from '../../kernel/server';
import { NO_REPLY, ReplyError } from '../../protocol/reply';
import { persistenceOf } from './saves';

/** Saves as SHUTDOWN's lower-case options ask, then drops every connection. Throws a ReplyError if it must go on. */
export function shutDown(server: Server, options: readonly string[]): void {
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

const OPTIONS = declareOptions({
  nosave: flag(),
  save: flag(),
  now: flag({ since: '7.0' }),
  force: flag({ since: '7.0' }),
  abort: flag({ since: '7.0' }),
  safe: flag({ since: 'valkey-9.0' }),
  failover: flag({ since: 'valkey-9.0' }),
});

export const shutdownCommand: CommandDefinition = {
  name: 'shutdown',
  arity: -1,
  flags: ['admin', 'noscript', 'loading', 'stale', 'no_multi', 'allow_busy'],
  run(client, args) {
    const options = Object.keys(OPTIONS.parse(client, args, 1));
    if (options.includes('save') && options.includes('nosave')) throw syntaxError();
    if (options.includes('abort')) {
      throw options.every((option) => option === 'abort') ? error('No shutdown in progress.') : syntaxError();
    }
    shutDown(client.server, options);
    return NO_REPLY;
  },
};
