import { cString } from '../data/c-string';
import { parseDouble, parseLenientDouble } from '../data/float';
import { isAddress } from '../data/hosts';
import { eventLetters } from '../features/notifications';
import { SLOWLOG_ENTRY_SETTINGS } from '../features/slowlog/stopwatch';
import { locateKeys } from '../kernel/commands/key-specs';
import { SettingError, type Kind } from '../kernel/config/kinds';
import { map, type Bytes, type Reply } from '../protocol/reply';
import arrays from '../types/array';
import { reorderGetOrSet } from '../types/hash/commands/any-order';
import { unknownArgument } from '../types/hash/commands/fields';
import { AGGREGATES_BY_COUNT, LOOSE_SCORE, type ScoreReader } from '../types/sorted-set/behaviours';
import type { Stream } from '../types/stream/stream';
import { increxCommand } from '../types/string/commands/increx';
import { SET_IF_PAST } from '../types/string/commands/set';
import { around, derive } from './derive';
import { inText, itemsOf, withFieldsAfter, withTraffic, withZeros } from './newer/additions';
import redis86, { slotStats, tooLateToTrack } from './redis-8.6';

/** In the reply to XINFO STREAM FULL, which ends in its groups. */
function withReleasedCounts(reply: Reply, { groups }: Stream): Reply {
  const counted = (itemsOf(reply).at(-1) as Reply[]).map((group) => {
    const released = groups.get(itemsOf(group)[1] as Bytes)?.nobody.pending.size ?? 0;
    return withFieldsAfter(group, 'pel-count', { 'nacked-count': released });
  });
  return map(itemsOf(reply).with(-1, counted));
}

const addressOrName: Kind = (value) => {
  if (isAddress(value) || /^[a-z\d.-]*$/i.test(value)) return value;
  throw new SettingError('Hostnames may only contain alphanumeric characters, hyphens or dots');
};

const slotStatsButMemory: Kind = (value, present) => {
  const chosen = slotStats(value, present);
  if (/yes|mem/.test(chosen)) throw tooLateToTrack();
  return chosen;
};

/** A bound is read as C's strtod reads it, and a weight of SORT as strictly as a member's score. */
const readScore: ScoreReader = (arg, isWeight) =>
  isWeight ? parseDouble(arg) : parseLenientDouble((cString(arg) || '0').replace(/^[ \t-\r]+/, ''));

const ANSWER_WHILE_LOADING = 'count-failure-reports info keyslot links myid myshardid nodes replicas slaves';

export default derive(redis86, {
  name: 'redis-8.8',
  version: '8.8.0',
  rdbVersion: 14,
  categories: redis86.categories.toSpliced(redis86.categories.indexOf('bitmap'), 0, 'array'),
  modules: [
    arrays,
    { name: 'string-bounds', group: 'string', commands: [increxCommand] },
    { name: 'settings-8.8', settings: SLOWLOG_ENTRY_SETTINGS },
  ],
  commands: {
    [ANSWER_WHILE_LOADING.replace(/\S+/g, 'cluster|$&')]: (inherited) => ({
      ...inherited,
      flags: inherited.flags.toSpliced(-1, 0, 'loading'),
    }),
    'client|info client|list': inText((text) =>
      text.replaceAll(' tot-mem=', ' omem-shared=0 omem-unshared=0 tot-mem='),
    ),
    // As if each command had come alone.
    'client|list client|info': withTraffic(
      ({ requests }) => `read-events=${requests} avg-pipeline-len-sum=${requests} avg-pipeline-len-cnt=${requests}`,
    ),
    'hgetex hsetex': around((client, args, inherited) =>
      inherited(client, reorderGetOrSet(client, args, unknownArgument)),
    ),
    // With no source, its destination is still a key.
    pfmerge: (inherited) => ({
      ...inherited,
      findKeys: (args) => locateKeys(inherited.keys?.slice(0, args.length - 1) ?? [], args),
    }),
    'memory|stats': around((client, args, inherited) =>
      withFieldsAfter(inherited(client, args), 'clients.normal', {
        'clients.normal.shared': 0,
        'clients.normal.unshared': 0,
      }),
    ),
    'xinfo|stream': around((client, args, inherited) => {
      const reply = inherited(client, args);
      return args.length > 3 ? withReleasedCounts(reply, client.db.peek(args[2]) as Stream) : reply;
    }),
  },
  settings: {
    'cluster-announce-ip': { kind: addressOrName },
    'cluster-slot-stats-enabled': { kind: slotStatsButMemory },
    'notify-keyspace-events': { kind: eventLetters('g$lshzxetda', 'nocKEmSTIV', 'Ag$lshzxeKEtmdnocaSTIV') },
  },
  behaviours: [
    SET_IF_PAST.is((db, name) => {
      db.delete(name);
      db.server.stats.expiredKeys++;
    }),
    LOOSE_SCORE.is(readScore),
    AGGREGATES_BY_COUNT.is(true),
  ],
  info: {
    clients: withZeros({ clients_in_timeout_table: 'active_clients' }),
    memory: withZeros({ mem_clients_normal: 'mem_clients_normal_shared mem_clients_normal_unshared' }),
    stats: withZeros({
      instantaneous_eventloop_duration_usec: `eventloop_cycles_with_clients_processing total_client_processing_events
        avg_pipeline_length_sum avg_pipeline_length_cnt avg_pipeline_length slowlog_commands_count
        slowlog_commands_time_ms_max slowlog_commands_time_ms_sum`,
    }),
  },
});
