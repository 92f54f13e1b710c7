// No binary of this version was at hand. It has what Redis 8.6 has and the documentation dates to 8.4.
import { INT32_MAX } from '../data/integer';
import { needsBus } from '../features/cluster';
import { CJSON_MARKS_ARRAYS } from '../features/scripting/behaviours';
import type { CommandFlag } from '../kernel/commands/command';
import { error } from '../kernel/commands/errors';
import type { SettingDefinitions } from '../kernel/config/definitions';
import { memory, whole } from '../kernel/config/kinds';
import { reorderExpire, reorderGetOrSet } from '../types/hash/commands/any-order';
import { conditionalCommands, hasComparison } from '../types/string/commands/conditional';
import { around, derive, withSubcommands } from './derive';
import { inText, withZeros } from './newer/additions';
import redis82 from './redis-8.2';

const INERT_SETTINGS: SettingDefinitions = {
  'aof-load-corrupt-tail-max-size': { kind: whole(), initial: '0' },
  'cluster-slot-migration-handoff-max-lag-bytes': { kind: memory(), initial: '1048576' },
  'cluster-slot-migration-write-pause-timeout': { kind: whole(), initial: '10000' },
  lookahead: { kind: whole(1, INT32_MAX), initial: '16' },
};

const MIGRATING: CommandFlag[] = ['admin', 'stale', 'no_async_loading'];

const MIGRATION_COUNTS = `active_tasks active_trim_running active_trim_current_job_keys active_trim_current_job_trimmed
  stats_active_trim_started stats_active_trim_completed stats_active_trim_cancelled`
  .split(/\s+/)
  .map((name) => `cluster_slot_migration_${name}:0\r\n`);

export default derive(redis82, {
  name: 'redis-8.4',
  version: '8.4.0',
  modules: [
    { name: 'string-conditions', group: 'string', commands: conditionalCommands },
    {
      name: 'slot-migration',
      group: 'server',
      commands: [needsBus({ name: 'trimslots', arity: -5, flags: ['write'], acl: ['keyspace', 'dangerous'] })],
      settings: INERT_SETTINGS,
    },
  ],
  commands: {
    cluster: withSubcommands(
      needsBus({ name: 'migration', arity: -4, flags: MIGRATING }),
      needsBus({ name: 'syncslots', arity: -3, flags: MIGRATING, tips: ['nondeterministic_output'] }),
    ),
    'cluster|info': inText((text) => text + MIGRATION_COUNTS.join('')),
    'hexpire hpexpire hexpireat hpexpireat': around((client, args, inherited) =>
      inherited(client, reorderExpire(client, args)),
    ),
    'hgetex hsetex': around((client, args, inherited) =>
      inherited(
        client,
        reorderGetOrSet(client, args, () => error('unknown argument')),
      ),
    ),
    VADD: { arity: -5 },
    VSIM: { arity: -4 },
    'VEMB VLINKS': { arity: -3 },
    VRANDMEMBER: { arity: -2 },
    'VCARD VDIM VINFO': { arity: 2 },
    'VGETATTR VISMEMBER VREM': { arity: 3 },
    VSETATTR: { arity: 4 },
    // A comparison reads the key.
    set: (inherited) => ({
      ...inherited,
      findKeys: (args) =>
        inherited
          .findKeys?.(args)
          ?.map(({ index, flags }) => ({ index, flags: hasComparison(args.slice(3)) ? flags.with(0, 'RW') : flags })),
    }),
  },
  behaviours: [CJSON_MARKS_ARRAYS.is(true)],
  info: {
    memory: withZeros({
      mem_clients_normal: `mem_cluster_slot_migration_output_buffer mem_cluster_slot_migration_input_buffer
        mem_cluster_slot_migration_input_buffer_peak`,
    }),
    persistence: withZeros({ rdb_saves: 'rdb_saves_consecutive_failures' }),
  },
});
