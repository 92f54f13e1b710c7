// No binary of this version was at hand. It has what Redis 8.6 has and the documentation dates to 8.2.
import type { StringValue } from '../data/byte-buffer';
import { slotStatsCommand } from '../features/cluster/slot-stats';
import { eventLetters } from '../features/notifications';
import { traffic } from '../features/traffic';
import { yesOrNo } from '../kernel/config/kinds';
import { removalCommands } from '../types/stream/commands/removals';
import type { Stream } from '../types/stream/stream';
import { EPSILON_UNIT, EXTENDED_FILTERS } from '../types/vector-set/behaviours';
import { around, derive, withSubcommands } from './derive';
import { withoutHitsOrMisses, withTraffic, withZeros } from './newer/additions';
import { REDIS_8_0 } from './redis-8.0';

const MAX_EMBEDDED_LENGTH = 41;

const INERT_SETTINGS = {
  'cluster-slot-stats-enabled': { kind: yesOrNo, initial: 'no' },
  'vset-force-single-threaded-execution': { kind: yesOrNo, initial: 'no' },
};

export default derive(REDIS_8_0, {
  name: 'redis-8.2',
  version: '8.2.2',
  modules: [
    traffic,
    { name: 'stream-removals', group: 'stream', commands: removalCommands },
    { name: 'settings-8.2', settings: INERT_SETTINGS },
  ],
  commands: {
    cluster: withSubcommands(slotStatsCommand),
    scan: withoutHitsOrMisses,
    // A group cannot have read more than was ever added.
    'xgroup|create xgroup|setid': around((client, args, inherited) => {
      const reply = inherited(client, args);
      const { groups, entriesAdded } = client.db.peek(args[2]) as Stream;
      const group = groups.get(args[3]);
      if (group && group.entriesRead > entriesAdded) group.entriesRead = entriesAdded;
      return reply;
    }),
    'client|info client|list': withTraffic(
      ({ bytesIn, bytesOut, commands }) => `tot-net-in=${bytesIn} tot-net-out=${bytesOut} tot-cmds=${commands}`,
    ),
    // A short string is now embedded together with its key, if the two are short enough.
    'object|encoding': around((client, args, inherited) => {
      const encoding = inherited(client, args);
      if (encoding !== 'embstr') return encoding;
      return args[2].length + (client.db.peek(args[2]) as StringValue).length > MAX_EMBEDDED_LENGTH ? 'raw' : encoding;
    }),
  },
  settings: { 'notify-keyspace-events': { kind: eventLetters('g$lshzxetd', 'nocKEm') } },
  behaviours: [EPSILON_UNIT.is(2), EXTENDED_FILTERS.is(true)],
  info: {
    memory: withZeros({ used_memory_peak_human: 'used_memory_peak_time' }),
    stats: withZeros({
      io_threaded_writes_processed: 'io_threaded_total_prefetch_batches io_threaded_total_prefetch_entries',
    }),
  },
});
