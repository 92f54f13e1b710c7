import valkey81 from './valkey-8.1';
import { cString } from '../data/c-string';
import { idBefore } from '../data/stream-id';
import { shutdownOptions } from '../features/admin/process-settings';
import { SHOWN_IN_CLUSTER } from '../features/config';
import { CLUSTER_HAS_DATABASES } from '../features/keys/databases';
import { CALL_REFUSAL } from '../features/scripting/behaviours';
import { error } from '../kernel/commands/errors';
import { whole } from '../kernel/config/kinds';
import type { Call } from '../kernel/dispatch';
import { ReplyError, verbatim, type Reply } from '../protocol/reply';
import { VALKEY_RDB_VERSION } from '../rdb/codes';
import { NO_SUCH_MEMBER } from '../types/geo/commands/query';
import { IDLE_TRIM_IS_CHANGE } from '../types/list/commands/edit';
import { BEFORE_LAST } from '../types/stream/behaviours';
import { around, derive, withSubcommands } from './derive';
import { withZeros } from './newer/additions';
import { reflagged } from './older/changes';
import { slotCommands } from './valkey/cluster';
import { valkeyHashes } from './valkey/hashes';
import { isPosingAsRedis, REDIS_VERSION, withFields } from './valkey/identity';
import { SETTINGS_9_0 } from './valkey/settings';
import { valkeyStrings } from './valkey/strings';

const NOT_IN_TRANSACTION = 'ERR Command not allowed inside a transaction';

function reviseRefusal(refusal: Reply, { client, command }: Call): Reply {
  // Someone who has not logged in learns nothing of the commands.
  if (client.mustAuthenticate && !command.has('no_auth') && command.name !== 'exec') {
    return new ReplyError('NOAUTH Authentication required.');
  }
  return refusal instanceof ReplyError && refusal.message === NOT_IN_TRANSACTION
    ? error(`Command '${command.name}' not allowed inside a transaction`)
    : refusal;
}

export default derive(valkey81, {
  name: 'valkey-9.0',
  version: '9.0.3',
  rdbVersion: VALKEY_RDB_VERSION,
  modules: [valkeyHashes, valkeyStrings, { name: 'settings-valkey-9.0', settings: SETTINGS_9_0 }],
  commands: {
    cluster: withSubcommands(...slotCommands),
    // Redis 7.4 flags these, and Valkey does not.
    'hexpire hexpireat hpexpire hpexpireat': reflagged(['denyoom']),
    'cluster|replicate': { arity: -3 },
    'client|reply': reflagged([], ['no_multi']),
    'script|exists script|flush script|show': reflagged([], ['stale']),
    lolwut: around((client, args, inherited) => {
      const { server } = client;
      inherited(client, args);
      return verbatim(
        isPosingAsRedis(server) ? `Redis ver. ${REDIS_VERSION}\n` : `Valkey ver.${server.profile.version}\n`,
      );
    }),
  },
  settings: {
    'io-threads': { kind: whole(1, 256), access: undefined },
    'shutdown-on-sigint shutdown-on-sigterm': { kind: shutdownOptions('safe', 'failover') },
  },
  errors: [['BYRADIUS and BYBOX', 'BYRADIUS, BYBOX and BYPOLYGON', 'geosearch geosearchstore']],
  replies: (reply, call) => (call.isRefused ? reviseRefusal(reply, call) : reply),
  info: {
    memory: withZeros({ mem_cluster_links: 'mem_cluster_slot_import mem_cluster_slot_export' }),
    persistence: withZeros({ module_fork_last_cow_size: 'slot_migration_fork_in_progress' }),
    stats: (fields, { stats }) =>
      withFields(fields, {
        total_net_repl_output_bytes: { total_net_cluster_slot_import_bytes: 0, total_net_cluster_slot_export_bytes: 0 },
        expired_keys: { expired_fields: stats.expiredFields },
        expired_stale_perc: { expired_keys_with_volatile_items_stale_perc: '0.00' },
        acl_access_denied_channel: { acl_access_denied_tls_cert: 0 },
      }),
    keyspace: (fields, { databases }) =>
      Object.fromEntries(
        Object.entries(fields).map(([db, counts]) => [
          db,
          `${counts},keys_with_volatile_items=${databases[Number(db.slice(2))].keyspace.fieldExpiries.size}`,
        ]),
      ),
  },
  behaviours: [
    CLUSTER_HAS_DATABASES.is(true),
    SHOWN_IN_CLUSTER.is({ 'cluster-enabled': 'yes' }),
    IDLE_TRIM_IS_CHANGE.is(false),
    BEFORE_LAST.is(({ lastId }) => idBefore(lastId) ?? lastId),
    NO_SUCH_MEMBER.is((member) => `member ${cString(member)} does not exist`),
    CALL_REFUSAL.becomes(
      (inherited) => (message, server, args) =>
        inherited(message, server, args).replace('This Redis', isPosingAsRedis(server) ? '$&' : 'This Valkey'),
    ),
  ],
});
