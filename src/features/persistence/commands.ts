import type { Client } from '../../kernel/client';
import { keyword } from '../../kernel/commands/arguments';
import type { CommandDefinition } from '../../kernel/commands/define';
import { syntaxError } from '../../kernel/commands/errors';
import { OK, ReplyError, status, type Bytes, type Reply } from '../../protocol/reply';
import { persistenceOf } from './saves';

/** The save is over before the reply. As in Redis, a failure shows in the log, in INFO and to later writes. */
function saveAndReply({ server, isInBatch }: Client, what: string): Reply {
  try {
    persistenceOf(server).save();
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
  }
  return status(`${what} ${isInBatch ? 'scheduled' : 'started'}`);
}

function backgroundSave(client: Client, args: Bytes[]): Reply {
  if (args.length > 2 || (args.length === 2 && keyword(args[1]) !== 'schedule')) throw syntaxError();
  return saveAndReply(client, 'Background saving');
}

export const saveCommands: CommandDefinition[] = [
  {
    name: 'save',
    arity: 1,
    flags: ['admin', 'noscript', 'no_async_loading', 'no_multi'],
    run({ server }) {
      persistenceOf(server).save();
      return OK;
    },
  },
  { name: 'bgsave', arity: -1, flags: ['admin', 'noscript', 'no_async_loading'], run: backgroundSave },
  {
    name: 'bgrewriteaof',
    arity: 1,
    flags: ['admin', 'noscript', 'no_async_loading'],
    run: (client) => saveAndReply(client, 'Background append only file rewriting'),
  },
  {
    name: 'lastsave',
    arity: 1,
    flags: ['loading', 'stale', 'fast'],
    acl: ['admin', 'dangerous'],
    tips: ['nondeterministic_output'],
    run: ({ server }) => Math.floor(persistenceOf(server).status(server).lastSaveAt / 1000),
  },
];
