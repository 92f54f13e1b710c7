import redis74 from './redis-7.4';
import { cString } from '../data/c-string';
import { INT32_MAX, INT64_MAX, INT64_MIN } from '../data/integer';
import { typeOf } from '../data/value';
import { ABSENT_CLIENT_FIELDS } from '../features/connection/behaviours';
import { LUA_API, MAX_EVICTABLE } from '../features/scripting/behaviours';
import { PATTERNS_IN_CLUSTER } from '../features/sort/pattern';
import { FLUSHES_IN_BACKGROUND } from '../features/tracking/behaviours';
import { QUEUES_WITHOUT_MEMORY } from '../features/eviction/behaviours';
import { whole } from '../kernel/config/kinds';
import type { Bytes } from '../protocol/reply';
import { findStreamKeys } from '../types/stream/commands/reads';
import { around, derive, type CommandChange } from './derive';
import { all, reflagged, withArguments, withKeyFlag, withoutSubexpiry, type Change } from './older/changes';

const CURSOR_LIMIT = 2n ** 64n;

/** As C's strtoul reads it, which takes an empty text for 0 and wraps a negative number round. */
const withOldCursor = (index: number): CommandChange =>
  withArguments((args) => {
    const text = cString(args[index]);
    if (text === '') return args.with(index, '0');
    const isValid = /^[+-]?\d{1,100}$/.test(text) && BigInt(text) < CURSOR_LIMIT && BigInt(text) > -CURSOR_LIMIT;
    return args.with(index, isValid ? `${BigInt.asUintN(64, BigInt(text))}` : 'invalid');
  });

/** A key that is missing or of another type settles the reply before the range is read. */
const keyFirst = (required: number): Change =>
  around((client, args, inherited) => {
    if (required > 2 && args[2] !== '0' && args[2] !== '1') return inherited(client, args);
    const value = client.db.peek(args[1]);
    if (value === undefined || typeOf(value) !== 'string') return inherited(client, args.slice(0, required));
    try {
      return inherited(client, args);
    } catch (error) {
      client.db.readAny(args[1]);
      throw error;
    }
  });

/** A backward range from the end is empty, whatever word follows it. */
const withoutNeedlessUnit = (args: Bytes[]): Bytes[] =>
  args.length === 5 && Number(args[2]) < 0 && Number(args[3]) < Number(args[2]) ? args.slice(0, 4) : args;

/** `+` is no id yet. */
function withoutLastEntryId(args: Bytes[]): Bytes[] {
  const firstId = args.length - (findStreamKeys(args)?.length ?? 0);
  return args.map((arg, index) => (index >= firstId && cString(arg) === '+' ? 'invalid' : arg));
}

export default derive(redis74, {
  name: 'redis-7.2',
  version: '7.2.11',
  rdbVersion: 11,
  commands: {
    wait: reflagged(['blocking']),
    waitaof: reflagged(['blocking'], ['noscript']),
    sinterstore: withKeyFlag('OW', 'RW'),
    bitcount: all(withArguments(withoutNeedlessUnit), keyFirst(2)),
    bitpos: keyFirst(3),
    lrem: withArguments((args) => (args[2] === `${INT64_MIN}` ? args.with(2, `${-INT64_MAX}`) : args)),
    'xread xreadgroup': withArguments(withoutLastEntryId),
    scan: withOldCursor(1),
    'hscan sscan zscan': withOldCursor(2),
  },
  settings: {
    'hide-user-data-from-log max-new-connections-per-cycle max-new-tls-connections-per-cycle': null,
    'aof-rewrite-cpulist bgsave-cpulist bio-cpulist server-cpulist': { hasOnlyAlias: true },
    'maxmemory-samples': { kind: whole(1, INT32_MAX) },
  },
  errors: [
    [
      /^ERR Command '.*' in script attempted .* same slot$/,
      'ERR Script attempted to access a non local key in a cluster node',
    ],
  ],
  info: {
    clients: 'pubsub_clients watching_clients total_watched_keys',
    memory: 'allocator_muzzy mem_overhead_db_hashtable_rehashing',
    stats: `expired_subkeys evicted_scripts client_query_buffer_limit_disconnections
      client_output_buffer_limit_disconnections`,
    keyspace: withoutSubexpiry,
  },
  behaviours: [
    ABSENT_CLIENT_FIELDS.becomes((absent) => [...absent, 'watch']),
    PATTERNS_IN_CLUSTER.is(false),
    QUEUES_WITHOUT_MEMORY.is(false),
    FLUSHES_IN_BACKGROUND.is(false),
    MAX_EVICTABLE.is(Infinity),
    LUA_API.is((_, globals) => globals.set('os', undefined)),
  ],
});
