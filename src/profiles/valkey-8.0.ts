// Valkey forked from the work towards Redis 7.4, and released it in 8.0. So that is its nearest neighbour, although
// what has 7.4 as its `since` stays out unless it names Valkey too.
import redis74 from './redis-7.4';
import { idBefore } from '../data/stream-id';
import { slotStatsCommand } from '../features/cluster/slot-stats';
import { CLIENT_LINE, CLIENT_TYPES } from '../features/connection/behaviours';
import { traffic, Traffic } from '../features/traffic';
import { Scripts } from '../features/scripting/scripts';
import { FLUSHES_IN_BACKGROUND } from '../features/tracking/behaviours';
import { cString, keyword } from '../kernel/commands/arguments';
import { REMOVE_IF_PAST } from '../kernel/commands/behaviours';
import type { CommandDefinition } from '../kernel/commands/command';
import { error } from '../kernel/commands/errors';
import { SCANNED_TYPE } from '../kernel/commands/scanning';
import type { Server } from '../kernel/server';
import { map, ReplyError, type Bytes } from '../protocol/reply';
import { CONVERTS_FOR_LONGEST, OFFSET_FROM_END } from '../types/sorted-set/behaviours';
import { BEFORE_LAST } from '../types/stream/behaviours';
import { COUNTING } from '../types/stream/progress';
import { SET_IF_PAST } from '../types/string/commands/set';
import { around, derive, withSubcommands } from './derive';
import { itemsOf, withoutHitsOrMisses, withZeros } from './newer/additions';
import { reflagged, withArguments, withoutSubexpiry } from './older/changes';
import { withoutRegardToTrimming } from './older/counting';
import { FORK, isPosingAsRedis, REDIS_VERSION, withFields } from './valkey/identity';
import { LUA_WORDING } from './valkey/lua';
import { capaCommand, readingFromReplica, redirects } from './valkey/redirects';
import { SETTINGS_8_0 } from './valkey/settings';

const NO_SCRIPT = 'NOSCRIPT No matching script.';
const OWN_TYPES = ['string', 'list', 'set', 'zset', 'hash', 'stream'];

const showScript: CommandDefinition = {
  name: 'show',
  arity: 3,
  flags: ['noscript'],
  acl: ['scripting'],
  run({ server }, args) {
    const body = server.get(Scripts).body(args[2]);
    if (body === undefined) throw new ReplyError(NO_SCRIPT);
    return body;
  },
};

/** A subcommand whose name says master has a twin that says primary. */
function withPrimaryNames(container: CommandDefinition): CommandDefinition {
  const twins = (container.subcommands ?? [])
    .filter(({ name }) => name.includes('master'))
    .map((twin) => ({ ...twin, name: twin.name.replace('masters', 'primaries').replace('master', 'primary') }));
  return withSubcommands(...twins)(container);
}

function knownType(word: Bytes, { modules }: Server): string {
  const type = keyword(word);
  const isOfModule = (): boolean =>
    modules.all().some(({ types }) => types?.some(({ name }) => name.toLowerCase() === type));
  if (OWN_TYPES.includes(type) || isOfModule()) return type;
  throw error(`unknown type name '${cString(word)}'`);
}

/** The end is optional, and a wrong unit is reported ahead of a wrong end. */
function bitRange(args: Bytes[]): Bytes[] {
  if (args.length === 3) return [...args, '-1'];
  return args.length === 5 && !['bit', 'byte'].includes(keyword(args[4])) ? args.with(3, '-1') : args;
}

export default derive(derive(redis74, { ...FORK, name: 'valkey-8.0', version: '8.0.1' }), {
  name: 'valkey-8.0',
  version: '8.0.1',
  modules: [traffic, redirects, { name: 'settings-valkey-8.0', settings: SETTINGS_8_0 }],
  commands: {
    client: withSubcommands(capaCommand),
    cluster: withSubcommands(slotStatsCommand),
    sentinel: withPrimaryNames,
    script: withSubcommands(showScript),
    'cluster|info cluster|myid cluster|myshardid cluster|nodes': reflagged([], ['loading']),
    'multi watch': reflagged([], ['no_multi']),
    scan: withoutHitsOrMisses,
    bitcount: withArguments(bitRange),
    readonly: readingFromReplica(true),
    readwrite: readingFromReplica(false),
    hello: around((client, args, inherited) => {
      const items = itemsOf(inherited(client, args));
      return map(isPosingAsRedis(client.server) ? items.with(3, REDIS_VERSION) : items.with(1, 'valkey'));
    }),
  },
  settings: {
    'syslog-ident': { initial: 'valkey' },
    masterauth: { alias: 'primaryauth' },
    masteruser: { alias: 'primaryuser' },
    'repl-backlog-size': { initial: 10 * 2 ** 20 },
    [`hide-user-data-from-log io-threads-do-reads lazyfree-lazy-eviction lazyfree-lazy-expire lazyfree-lazy-server-del
      lazyfree-lazy-user-del lazyfree-lazy-user-flush replica-lazy-flush`]: { initial: 'yes' },
  },
  errors: [
    [`${NO_SCRIPT} Please use EVAL.`, NO_SCRIPT, 'evalsha evalsha_ro'],
    [
      /This Redis instance(.*)a Redis configuration(.*)the Redis configuration/,
      'This instance$1a configuration$2the configuration',
      'acl|load acl|save',
    ],
  ],
  info: {
    server(fields, server) {
      const zone = { availability_zone: server.settings.textOf('availability-zone') };
      const entries = Object.entries(withFields(fields, { io_threads_active: zone }));
      const mode = isPosingAsRedis(server) ? 'redis_mode' : 'server_mode';
      return Object.fromEntries(
        entries.flatMap(([name, value]) =>
          name === 'atomicvar_api' ? [] : [[name === 'redis_mode' ? mode : name, value]],
        ),
      );
    },
    stats: withZeros({
      io_threaded_writes_processed: `io_threaded_freed_objects io_threaded_poll_processed
        io_threaded_total_prefetch_batches io_threaded_total_prefetch_entries`,
    }),
    'stats memory': 'expired_subkeys',
    replication: withZeros({ connected_slaves: 'replicas_waiting_psync' }),
    keyspace: withoutSubexpiry,
  },
  behaviours: [
    ...LUA_WORDING,
    CLIENT_LINE.is((line, client) => {
      const { bytesIn, bytesOut, commands } = client.server.get(Traffic).of(client);
      // Clients share one buffer for requests.
      const shown = line.replace(/ qbuf=\d+ qbuf-free=\d+/, ' qbuf=0 qbuf-free=0');
      return `${shown} tot-net-in=${bytesIn} tot-net-out=${bytesOut} tot-cmds=${commands}`;
    }),
    CLIENT_TYPES.becomes((types) => [...types, 'primary']),
    SCANNED_TYPE.is(knownType),
    CONVERTS_FOR_LONGEST.is(true),
    OFFSET_FROM_END.is(true),
    FLUSHES_IN_BACKGROUND.is(false),
    // The last entry that was added, even if it has been deleted.
    BEFORE_LAST.is(({ lastId }) => {
      const before = idBefore(lastId);
      if (!before) throw error('the stream last element ID is 0-0');
      return before;
    }),
    SET_IF_PAST.is((db, name) => REMOVE_IF_PAST.in(db.server)(db, name)),
    COUNTING.becomes(withoutRegardToTrimming),
  ],
});
