// No binary of this version was at hand. It has what Redis 8.6 has and the documentation dates to 8.2.
import { slotStatsCommand } from '../features/cluster/slot-stats';
import { eventLetters } from '../features/notifications';
import { yesOrNo } from '../kernel/config/kinds';
import { removalCommands } from '../types/stream/commands/removals';
import type { Stream } from '../types/stream/stream';
import { EPSILON_UNIT } from '../types/vector-set/behaviours';
import { around, derive, withSubcommands } from './derive';
import { inText, withZeros } from './newer/additions';
import { REDIS_8_0 } from './redis-8.0';

const INERT_SETTINGS = {
  'cluster-slot-stats-enabled': { kind: yesOrNo, initial: 'no' },
  'vset-force-single-threaded-execution': { kind: yesOrNo, initial: 'no' },
};

export default derive(REDIS_8_0, {
  name: 'redis-8.2',
  version: '8.2.2',
  modules: [
    { name: 'stream-removals', group: 'stream', commands: removalCommands },
    { name: 'settings-8.2', settings: INERT_SETTINGS },
  ],
  commands: {
    cluster: withSubcommands(slotStatsCommand),
    // A look at a key's type is no longer a hit or a miss.
    scan: around((client, args, inherited) => {
      const { stats } = client.server;
      const { keyspaceHits, keyspaceMisses } = stats;
      const reply = inherited(client, args);
      Object.assign(stats, { keyspaceHits, keyspaceMisses });
      return reply;
    }),
    // A group cannot have read more than was ever added.
    'xgroup|create xgroup|setid': around((client, args, inherited) => {
      const reply = inherited(client, args);
      const { groups, entriesAdded } = client.db.peek(args[2]) as Stream;
      const group = groups.get(args[3]);
      if (group && group.entriesRead > entriesAdded) group.entriesRead = entriesAdded;
      return reply;
    }),
    'client|info client|list': inText((text) => text.replaceAll('\n', ' tot-net-in=0 tot-net-out=0 tot-cmds=0\n')),
  },
  settings: { 'notify-keyspace-events': { kind: eventLetters('g$lshzxetd', 'nocKEm') } },
  behaviours: [EPSILON_UNIT.is(2)],
  info: {
    memory: withZeros({ used_memory_peak_human: 'used_memory_peak_time' }),
    stats: withZeros({
      io_threaded_writes_processed: 'io_threaded_total_prefetch_batches io_threaded_total_prefetch_entries',
    }),
  },
});
