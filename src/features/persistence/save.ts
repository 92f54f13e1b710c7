import { OK, ReplyError, status, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import type { Persistence, SaveStatus } from '../replication/topology';
import type { ServerState } from '../../kernel/server-state';
import { keyword } from '../../kernel/commands/arguments';
import type { CommandDefinition } from '../../kernel/commands/define';
import { syntaxError } from '../../kernel/commands/errors';

/** What a server with no data file has: it counts saves, and writes nothing. */
export class SaveRecord implements Persistence {
  protected current: SaveStatus;

  constructor(protected readonly server: ServerState) {
    this.current = { lastSaveAt: server.clock.now(), lastSaveOk: true, savedChanges: server.changes, saves: 0 };
  }

  status(): SaveStatus {
    return this.current;
  }

  save(): void {
    this.noteSaved(this.server.changes);
  }

  shutdown(_save: boolean | undefined): void {}

  protected noteSaved(savedChanges: number): void {
    this.current = {
      lastSaveAt: this.server.clock.now(),
      lastSaveOk: true,
      savedChanges,
      saves: this.current.saves + 1,
    };
  }
}

export const persistenceOf = (server: ServerState): Persistence => (server.persistence ??= new SaveRecord(server));

/** The save is over before the reply. As in Redis, a failure shows in the log, in INFO and to later writes. */
function saveAndReply({ server, isInExec }: Client, what: string): Reply {
  try {
    persistenceOf(server).save();
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error;
  }
  return status(`${what} ${isInExec ? 'scheduled' : 'started'}`);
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
    run: ({ server }) => Math.floor(persistenceOf(server).status().lastSaveAt / 1000),
  },
];
