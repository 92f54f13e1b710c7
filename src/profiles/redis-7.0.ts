import redis72 from './redis-7.2';
import { parseDouble } from '../data/float';
import { INT32_MAX, parseInt64 } from '../data/integer';
import { formatGeneral } from '../data/printf';
import type { Value } from '../data/value';
import { SHOWN_RULES, SHOWS_USUAL_FLAGS } from '../features/acl/behaviours';
import { SHOWN_IN_CLUSTER } from '../features/config';
import { ABSENT_CLIENT_FIELDS } from '../features/connection/behaviours';
import { labelsOf } from '../features/connection/labels';
import { checkName } from '../features/connection/names';
import { encodingOf } from '../features/keys/object';
import { isInCluster } from '../features/replication/topology';
import { LUA_API } from '../features/scripting/behaviours';
import { TRACKS_DECLARED_KEYS } from '../features/tracking/behaviours';
import { SIZES_AHEAD, WAKING } from '../kernel/commands/behaviours';
import { error } from '../kernel/commands/errors';
import { keyword } from '../kernel/commands/options';
import { ON_EVERY_NODE } from '../kernel/commands/traits';
import { choice } from '../kernel/config/kinds';
import type { Native } from '../lua/values';
import { formatDouble } from '../protocol/double';
import type { Bytes } from '../protocol/reply';
import { withoutFusing } from '../types/geo/math';
import { List } from '../types/list/list';
import { KEEPS_PAST_DELETED, SEES_EVERY_CONSUMER } from '../types/stream/behaviours';
import { COUNTING } from '../types/stream/progress';
import { around, derive, type CommandChange } from './derive';
import { rulesInEffect } from './older/acl';
import {
  AMONG_COUNTED_KEYS,
  AMONG_KEYS,
  AMONG_STREAMS,
  notBlockingInScripts,
  ONLY_SOURCE,
  servedDirectly,
  withoutTimeLimit,
} from './older/blocking';
import { all, reflagged, spellDoubles, withArguments, withoutFields, withReply } from './older/changes';
import { withoutRegardToTrimming } from './older/counting';

const formatSeventeen = (value: number): Bytes =>
  Number.isFinite(value) ? formatGeneral(value, 17) : formatDouble(value);

/** Scores have 17 digits, but for whole ones in the given encoding, which keeps them as integers. */
export const scanningScores = (integersIn?: string): CommandChange =>
  around((client, args, inherited) => {
    const [cursor, items] = inherited(client, args) as [Bytes, Bytes[]];
    const keepsIntegers = items.length > 0 && encodingOf(client.db.peek(args[1]) as Value) === integersIn;
    const respell = (text: Bytes): Bytes => {
      const score = parseDouble(text) as number;
      return keepsIntegers && Number.isInteger(score) && Math.abs(score) <= 2 ** 62 ? text : formatSeventeen(score);
    };
    return [cursor, items.map((item, i) => (i % 2 === 0 ? item : respell(item)))];
  });

const lastIndex = (args: Bytes[]): number => args.length - 1;
const afterBlock = (args: Bytes[]): number => args.findLastIndex((arg) => keyword(arg) === 'block') + 1;

export default derive(redis72, {
  name: 'redis-7.0',
  version: '7.0.15',
  rdbVersion: 10,
  commands: {
    'client|no-touch client|setinfo cluster|myshardid waitaof': null,
    'command|getkeys command|getkeysandflags': { arity: -4 },
    'zrank zrevrank': { arity: 3 },
    'blmove blpop brpop brpoplpush bzpopmax bzpopmin wait': reflagged([], ['noscript']),
    'cluster|shards cluster|slots': reflagged(['loading']),
    'acl|deluser acl|save acl|setuser client|setname config|resetstat config|rewrite': { tips: [] },
    msetnx: { tips: ['request_policy:multi_shard', 'response_policy:agg_min'] },
    scan: { tips: ['nondeterministic_output', 'request_policy:special'] },
    'latency|reset': { tips: ON_EVERY_NODE },
    randomkey: { tips: ['request_policy:all_shards', 'nondeterministic_output'] },
    'blpop brpop bzpopmin bzpopmax': all(servedDirectly(AMONG_KEYS), withoutTimeLimit(lastIndex)),
    'blmove brpoplpush': all(servedDirectly(ONLY_SOURCE), withoutTimeLimit(lastIndex)),
    'blmpop bzmpop': all(
      servedDirectly(AMONG_COUNTED_KEYS),
      withoutTimeLimit(() => 1),
    ),
    'xread xreadgroup': all(servedDirectly(AMONG_STREAMS), withoutTimeLimit(afterBlock, false), notBlockingInScripts),
    // All 64 bits of the index count.
    lset: withArguments((args) =>
      Math.abs(Number(parseInt64(args[2]))) > INT32_MAX ? args.with(2, `${INT32_MAX}`) : args,
    ),
    [`geoadd geodist geohash geopos geosearch geosearchstore georadius georadius_ro georadiusbymember
      georadiusbymember_ro`]: around((client, args, inherited) => withoutFusing(() => inherited(client, args))),
    // What these push to their own client comes ahead of the reply.
    'publish spublish debug': around((client, args, inherited) => {
      const reply = inherited(client, args);
      if (client.canBlock) client.sendDeferredPushes();
      return reply;
    }),
    // A name that comes first is set even if the rest fails.
    hello: around((client, args, inherited) => {
      if (args.length > 3 && /^[23]$/.test(args[1]) && keyword(args[2]) === 'setname') client.name = checkName(args[3]);
      return inherited(client, args);
    }),
    // It goes on through a transaction or a script.
    time: { run: ({ server: { clock } }) => clock.refine(clock.now(), 'time').map(String) },
    copy: around((client, args, inherited) => {
      const at = args.findLastIndex((arg, i) => i > 2 && keyword(arg) === 'db');
      const index = Number(parseInt64(args[at + 1] ?? ''));
      if (at > 0 && index > 0 && index < client.server.databases.length && isInCluster(client.server)) {
        throw error('Copying to another database is not allowed in cluster mode');
      }
      return inherited(client, args);
    }),
    reset: around((client, args, inherited) => {
      const { isNoEvict } = labelsOf(client);
      const reply = inherited(client, args);
      labelsOf(client).isNoEvict = isNoEvict;
      return reply;
    }),
    'acl|log': withoutFields('entry-id', 'timestamp-created', 'timestamp-last-updated'),
    'acl|dryrun': withReply((reply) => (typeof reply === 'string' ? reply.replace(/^User \S+/, 'This user') : reply)),
    zscan: scanningScores('listpack'),
    'xinfo|consumers xinfo|stream': withoutFields('inactive', 'active-time'),
    'object|encoding': around((client, args, inherited) => {
      const encoding = inherited(client, args);
      return client.db.peek(args[2]) instanceof List ? 'quicklist' : encoding;
    }),
  },
  settings: {
    'cluster-announce-human-nodename cluster-ping-interval locale-collate': null,
    loglevel: { kind: choice('debug verbose notice warning') },
    'set-max-listpack-entries set-max-listpack-value': { isAbsent: true, initial: 0 },
    'aof-disable-auto-gc': { isHidden: false },
  },
  errors: [
    ['the HELLO <proto> AUTH', 'the HELLO AUTH', 'hello'],
    [
      /^ERR Unbalanced '\w+' list.*/,
      "ERR Unbalanced XREAD list of streams: for each stream key an ID or '$$' must be specified.",
    ],
    [/^NOPERM User \S+ has/, 'NOPERM this user has'],
    [
      /^NOPERM No permissions to access a (\w+)/,
      'NOPERM this user has no permissions to access one of the $1s used as arguments',
    ],
    [/^ERR ACL failure in script: User .*/, "ERR The user executing the script can't run this command or subcommand"],
    [
      /^ERR ACL failure in script: .* key$/,
      "ERR The user executing the script can't access at least one of the keys mentioned in the command arguments",
    ],
    [
      /^ERR ACL failure in script: .* channel$/,
      "ERR The user executing the script can't publish to the channel mentioned in the command",
    ],
  ],
  replies: (reply) => spellDoubles(reply, formatSeventeen),
  info: {
    server: 'listener0',
    clients: 'total_blocking_keys total_blocking_keys_on_nokey',
    stats: `eventloop_cycles eventloop_duration_sum eventloop_duration_cmd_sum instantaneous_eventloop_cycles_per_sec
      instantaneous_eventloop_duration_usec acl_access_denied_auth acl_access_denied_cmd acl_access_denied_key
      acl_access_denied_channel`,
  },
  behaviours: [
    ABSENT_CLIENT_FIELDS.becomes((absent) => [...absent, 'lib-name', 'lib-ver']),
    SHOWN_IN_CLUSTER.is({ 'cluster-enabled': 'yes' }),
    WAKING.is('served'),
    SHOWS_USUAL_FLAGS.is(false),
    SHOWN_RULES.is(rulesInEffect),
    SIZES_AHEAD.is(false),
    SEES_EVERY_CONSUMER.is(false),
    KEEPS_PAST_DELETED.is(false),
    COUNTING.becomes(withoutRegardToTrimming),
    TRACKS_DECLARED_KEYS.is(true),
    LUA_API.becomes((inherited) => (redis, globals, server) => {
      inherited(redis, globals, server);
      for (const name of ['call', 'pcall']) {
        const send = redis[name] as Native;
        redis[name] = (args) => send(args.map((arg) => (typeof arg === 'number' ? formatSeventeen(arg) : arg)));
      }
    }),
  ],
});
