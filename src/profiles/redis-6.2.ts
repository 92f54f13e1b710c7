import redis70, { scanningScores } from './redis-7.0';
import { HAS_SELECTORS } from '../features/acl/behaviours';
import { ABSENT_CLIENT_FIELDS } from '../features/connection/behaviours';
import { eventLetters } from '../features/notifications';
import { syntaxError } from '../kernel/commands/errors';
import { yesOrNo } from '../kernel/config/kinds';
import { ECHO_MARKS } from '../kernel/execution';
import type { Profile } from '../kernel/module';
import { NO_REPLY, type Reply } from '../protocol/reply';
import { MEASURES_SUMS } from '../types/hash/behaviours';
import { ANNOUNCES_EVERY_CONSUMER, CHOOSES_SEQUENCE, CLAIMS_DROP_DELETED } from '../types/stream/behaviours';
import { around, derive } from './derive';
import { describeUserBriefly } from './older/acl';
import { all, reflagged, withoutFields, withReply } from './older/changes';
import { COMMANDS_6_2, configGet, configSet, describeBriefly, isListed } from './older/commands-6.2';
import { DATA_COMMANDS_6_2, DATA_ERRORS_6_2 } from './older/data-6.2';
import { flatten } from './older/flat-commands';
import { compilingAsFunction, LUA_6_2, withoutNewerTypes } from './older/lua-6.2';

const derived = derive(redis70, {
  name: 'redis-6.2',
  version: '6.2.6',
  rdbVersion: 9,
  modules: [
    {
      name: 'redis-6.2',
      group: 'string',
      commands: COMMANDS_6_2,
      settings: {
        'gopher-enabled': { kind: yesOrNo, initial: 'no' },
        'lua-replicate-commands': { kind: yesOrNo, initial: 'yes' },
        'zset-keeps-negative-zero': { kind: yesOrNo, initial: true, isAbsent: true },
      },
    },
  ],
  commands: {
    [`blmpop bzmpop eval_ro evalsha_ro expiretime fcall fcall_ro function lcs lmpop pexpiretime sintercard sort_ro
      spublish ssubscribe sunsubscribe zintercard zmpop acl|dryrun client|no-evict cluster|addslotsrange
      cluster|delslotsrange cluster|links cluster|shards command|docs command|getkeysandflags command|list
      latency|histogram module|loadex pubsub|shardchannels pubsub|shardnumsub`]: null,
    ...DATA_COMMANDS_6_2,
    'acl|getuser': withReply(describeUserBriefly),
    'expire expireat pexpire pexpireat xsetid': { arity: 3 },
    'asking readonly readwrite select wait': { acl: ['keyspace'] },
    'cluster|slots': withReply((ranges) =>
      (ranges as Reply[][]).map((range) => range.map((node) => (Array.isArray(node) ? node.slice(0, 3) : node))),
    ),
    role: { acl: ['dangerous'] },
    ping: reflagged([], ['stale']),
    'echo readonly readwrite eval evalsha': reflagged(['loading', 'stale']),
    'psync save shutdown sync reset': reflagged(['no_multi', 'no_auth']),
    'command command|info': around((client, args, inherited) => {
      const entries = inherited(client, args) as Reply[];
      return (args.length > 2 ? entries : entries.filter(isListed)).map((entry) => describeBriefly(client, entry));
    }),
    'command|count': withReply((count) => (count as number) - 1),
    info: around((client, args, inherited) => {
      if (args.length > 2) throw syntaxError();
      return inherited(client, args);
    }),
    pfdebug: { arity: -3 },
    'command|getkeys': { arity: -3 },
    'config|get': all({ arity: 3 }, configGet),
    'config|set': all({ arity: 4 }, configSet),
    'eval evalsha': all(reflagged(['no_mandatory_keys']), withReply(withoutNewerTypes)),
    // CLIENT REPLY silences these too.
    'subscribe unsubscribe psubscribe punsubscribe': around((client, args, inherited) => {
      const reply = inherited(client, args);
      return client.mutedReplies > 0 ? NO_REPLY : reply;
    }),
    eval: compilingAsFunction(1),
    'script|load': compilingAsFunction(2),
    zscan: scanningScores(),
    'object|encoding': withReply((encoding) => (encoding === 'listpack' ? 'ziplist' : encoding)),
    'xinfo|stream xinfo|groups': withoutFields(
      'max-deleted-entry-id',
      'entries-added',
      'recorded-first-entry-id',
      'entries-read',
      'lag',
    ),
    xautoclaim: withReply((reply) => (reply as Reply[]).slice(0, 2)),
  },
  settings: {
    [`aof-disable-auto-gc aof-timestamp-enabled appenddirname bind-source-addr cluster-allow-pubsubshard-when-down
      cluster-announce-hostname cluster-config-file cluster-link-sendbuf-limit cluster-port
      cluster-preferred-endpoint-type enable-module-command enable-protected-configs latency-tracking
      latency-tracking-info-percentiles maxmemory-clients propagation-error-behavior repl-diskless-sync-max-replicas
      replica-ignore-disk-write-errors shutdown-on-sigint shutdown-on-sigterm shutdown-timeout socket-mark-id`]: null,
    [`busy-reply-threshold hash-max-listpack-entries hash-max-listpack-value list-max-listpack-size replicaof
      zset-max-listpack-entries zset-max-listpack-value enable-debug-command`]: { hasOnlyAlias: true },
    'key-load-delay rdb-key-save-delay use-exit-on-panic watchdog-period': { isHidden: false },
    'notify-keyspace-events': { kind: eventLetters('g$lshzxetd', 'KEm') },
    'loading-process-events-interval-bytes lua-enable-deprecated-api': null,
    'disable-thp': { access: undefined },
    'repl-diskless-sync': { initial: 'no' },
    'acl-pubsub-default': { initial: 'allchannels' },
  },
  // A client hears of its own changes ahead of the reply.
  replies(reply, { client }) {
    if (client.canBlock) client.sendDeferredPushes();
    return reply;
  },
  info: {
    latencystats: null,
    server: 'monotonic_clock',
    memory: `used_memory_vm_eval used_memory_scripts_eval number_of_functions number_of_libraries used_memory_vm_functions
      used_memory_vm_total used_memory_vm_total_human used_memory_functions mem_total_replication_buffers mem_cluster_links`,
    persistence: `async_loading current_cow_peak rdb_saves rdb_last_load_keys_expired rdb_last_load_keys_loaded aof_rewrites
      aof_rewrites_consecutive_failures`,
    stats: `total_net_repl_input_bytes total_net_repl_output_bytes instantaneous_input_repl_kbps
      instantaneous_output_repl_kbps evicted_clients total_eviction_exceeded_time current_eviction_exceeded_time
      pubsubshard_channels total_active_defrag_time current_active_defrag_time reply_buffer_shrinks reply_buffer_expands`,
  },
  errors: [
    ...DATA_ERRORS_6_2,
    ['Script attempted to access a non local', 'Lua script attempted to access a non local'],
    ["Replica can't interact", "Replica can't interract"],
    [/^NOPERM .* command$/, '$& or its subcommand'],
    [/^ERR unknown subcommand or/, 'ERR Unknown subcommand or'],
  ],
  behaviours: [
    ABSENT_CLIENT_FIELDS.becomes((absent) => [...absent, 'ssub', 'multi-mem', 'rbs', 'rbp', 'resp']),
    ...LUA_6_2,
    MEASURES_SUMS.is(false),
    HAS_SELECTORS.is(false),
    ANNOUNCES_EVERY_CONSUMER.is(false),
    CLAIMS_DROP_DELETED.is(false),
    CHOOSES_SEQUENCE.is(false),
    ECHO_MARKS.is({ quote: '`', separator: ', ' }),
  ],
});

const revise = derived.reviseCommand as NonNullable<Profile['reviseCommand']>;

export default {
  ...derived,
  reviseCommand(declared, name) {
    const definition = revise(declared, name);
    if (!definition?.subcommands) return definition;
    return flatten(
      definition,
      definition.subcommands.flatMap((sub) => revise(sub, `${name}|${sub.name}`) ?? []),
    );
  },
} satisfies Profile;
