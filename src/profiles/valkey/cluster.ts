import { needsBus } from '../../features/cluster';
import { memberOf } from '../../features/cluster/member';
import { parseSlot } from '../../features/cluster/slot-stats';
import { keysInSlot } from '../../features/cluster/slots';
import type { Client } from '../../kernel/client';
import { oneOf } from '../../kernel/commands/arguments';
import type { CommandDefinition, CommandFlag } from '../../kernel/commands/command';
import { badSubcommand, error } from '../../kernel/commands/errors';
import { OK, type Bytes, type Reply } from '../../protocol/reply';

const MIGRATING: CommandFlag[] = ['admin', 'stale', 'no_async_loading'];

function flushSlot(client: Client, args: Bytes[]): Reply {
  const { node } = memberOf(client);
  if (args.length > 4) throw badSubcommand(args);
  const slot = parseSlot(args[2]);
  if (args.length === 4) oneOf(args[3], 'sync', 'async');
  for (const name of keysInSlot(node, slot)) client.db.delete(name);
  return OK;
}

/** A slot moves all at once, so no migration is ever under way. */
export const slotCommands: CommandDefinition[] = [
  { name: 'flushslot', arity: -3, flags: ['write', 'admin', 'no_async_loading'], acl: ['keyspace'], run: flushSlot },
  { name: 'getslotmigrations', arity: 2, flags: MIGRATING, run: (client) => memberOf(client) && [] },
  {
    name: 'cancelslotmigrations',
    arity: 2,
    flags: MIGRATING,
    run(client) {
      memberOf(client);
      throw error('No migrations ongoing');
    },
  },
  needsBus({ name: 'migrateslots', arity: -4, flags: MIGRATING }),
  needsBus({ name: 'syncslots', arity: -3, flags: MIGRATING }),
];
