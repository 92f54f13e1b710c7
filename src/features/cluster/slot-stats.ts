import { isSlot, SLOT_COUNT, slotOf } from '../../data/slot';
import type { Client } from '../../kernel/client';
import { integer, integerBetween, keyword } from '../../kernel/commands/arguments';
import type { CommandDefinition } from '../../kernel/commands/define';
import { badSubcommand, error, notSupported } from '../../kernel/commands/errors';
import { declareOptions, exclusive, flag, value } from '../../kernel/commands/options';
import { map, type Bytes, type Reply } from '../../protocol/reply';
import { memberOf } from './member';

const BAD_SLOT = 'Invalid or out of range slot';
const ONCE = { once: true, conflict: () => error('Multiple filters of the same type are disallowed.') };

const OPTIONS = declareOptions({
  limit: value(
    (arg) =>
      integerBetween(arg, 1, SLOT_COUNT, `Limit has to lie in between 1 and ${SLOT_COUNT} (maximum number of slots).`),
    ONCE,
  ),
  order: exclusive({ asc: flag(), desc: flag() }, ONCE),
});

export function parseSlot(arg: Bytes): number {
  const slot = integer(arg, BAD_SLOT);
  if (!isSlot(slot)) throw error(BAD_SLOT);
  return slot;
}

/** Which of a node's slots to show, and in what order. */
function choose(client: Client, args: Bytes[], owned: number[], counts: Uint32Array): number[] {
  if (keyword(args[2]) === 'slotsrange' && args.length === 5) {
    const [first, last] = args.slice(3).map(parseSlot);
    if (first > last) throw error(`Start slot number ${first} is greater than end slot number ${last}`);
    return owned.filter((slot) => slot >= first && slot <= last);
  }
  if (keyword(args[2]) !== 'orderby') throw badSubcommand(args);
  if (keyword(args[3]) !== 'key-count') throw error('Unrecognized sort metric for ORDERBY.');
  const { limit, order } = OPTIONS.parse(client, args, 4);
  return owned.sort((a, b) => (order === 'asc' ? counts[a] - counts[b] : counts[b] - counts[a])).slice(0, limit);
}

function slotStats(client: Client, args: Bytes[]): Reply {
  const { slots, shard } = memberOf(client);
  const { settings, databases } = client.server;
  if (settings.textOf('cluster-slot-stats-enabled') !== 'no') {
    throw notSupported("'cluster|slot-stats' with cluster-slot-stats-enabled", 'it counts only the keys of a slot');
  }
  const counts = new Uint32Array(SLOT_COUNT);
  for (const key of databases[0].keyspace.values.keys()) counts[slotOf(key)]++;
  const owned = [...counts.keys()].filter((slot) => slots.ownerOf(slot) === shard);
  return choose(client, args, owned, counts).map((slot) => [slot, map(['key-count', counts[slot]])]);
}

export const slotStatsCommand: CommandDefinition = {
  name: 'slot-stats',
  arity: -4,
  flags: ['loading', 'stale'],
  tips: ['nondeterministic_output', 'request_policy:all_shards'],
  limitation: 'it gives only key-count',
  run: slotStats,
};
