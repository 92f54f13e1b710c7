import type { Client } from '../../kernel/client';
import type { InfoFields } from '../replication/topology';
import type { Keyspace } from '../../kernel/keyspace';
import type { ServerState } from '../../kernel/server-state';

const SAMPLED_EXPIRIES = 20;

function sum<T>(items: Iterable<T>, count: (item: T) => number | boolean): number {
  let total = 0;
  for (const item of items) total += Number(count(item));
  return total;
}

export function clients({ clients, config, blocking, pause, tracking, databases }: ServerState): InfoFields {
  const waitsForDeletion = (waiters: Set<Client>): boolean =>
    [...waiters].some((client) => client.blocked?.request.wakesOnDelete);
  return {
    connected_clients: clients.size,
    cluster_connections: 0,
    maxclients: config.maxclients,
    client_recent_max_input_buffer: 0,
    client_recent_max_output_buffer: 0,
    blocked_clients: blocking.clients.size + (pause?.waiting.size ?? 0),
    tracking_clients: tracking?.clients.size ?? 0,
    pubsub_clients: sum(clients.values(), (client) => client.isSubscribed),
    watching_clients: sum(clients.values(), (client) => client.watched.size > 0),
    clients_in_timeout_table: sum(blocking.clients, (client) => client.blocked?.timer !== undefined),
    total_watched_keys: sum(databases, (db) => db.watchers.size),
    total_blocking_keys: sum(databases, (db) => db.waiters.size),
    total_blocking_keys_on_nokey: sum(databases, (db) => sum(db.waiters.values(), waitsForDeletion)),
  };
}

export function stats({ stats, pubsub: { subscribers }, tracking }: ServerState): InfoFields {
  return {
    total_connections_received: stats.connectionsReceived,
    total_commands_processed: stats.commandsProcessed,
    instantaneous_ops_per_sec: 0,
    total_net_input_bytes: 0,
    total_net_output_bytes: 0,
    total_net_repl_input_bytes: 0,
    total_net_repl_output_bytes: 0,
    instantaneous_input_kbps: '0.00',
    instantaneous_output_kbps: '0.00',
    instantaneous_input_repl_kbps: '0.00',
    instantaneous_output_repl_kbps: '0.00',
    rejected_connections: stats.connectionsRejected,
    sync_full: 0,
    sync_partial_ok: 0,
    sync_partial_err: 0,
    expired_subkeys: stats.expiredFields,
    expired_keys: stats.expiredKeys,
    expired_stale_perc: '0.00',
    expired_time_cap_reached_count: 0,
    expire_cycle_cpu_milliseconds: 0,
    evicted_keys: stats.evictedKeys,
    evicted_clients: 0,
    evicted_scripts: stats.evictedScripts,
    total_eviction_exceeded_time: 0,
    current_eviction_exceeded_time: 0,
    keyspace_hits: stats.keyspaceHits,
    keyspace_misses: stats.keyspaceMisses,
    pubsub_channels: subscribers.channel.size,
    pubsub_patterns: subscribers.pattern.size,
    pubsubshard_channels: subscribers.shard.size,
    latest_fork_usec: 0,
    total_forks: 0,
    migrate_cached_sockets: 0,
    slave_expires_tracked_keys: 0,
    active_defrag_hits: 0,
    active_defrag_misses: 0,
    active_defrag_key_hits: 0,
    active_defrag_key_misses: 0,
    total_active_defrag_time: 0,
    current_active_defrag_time: 0,
    tracking_total_keys: tracking?.readers.size ?? 0,
    tracking_total_items: sum(tracking?.readers.values() ?? [], (ids) => ids.size),
    tracking_total_prefixes: tracking?.prefixes.size ?? 0,
    unexpected_error_replies: 0,
    total_error_replies: stats.errorReplies,
    dump_payload_sanitizations: 0,
    total_reads_processed: 0,
    total_writes_processed: 0,
    io_threaded_reads_processed: 0,
    io_threaded_writes_processed: 0,
    client_query_buffer_limit_disconnections: stats.queryBufferDisconnections,
    client_output_buffer_limit_disconnections: 0,
    reply_buffer_shrinks: 0,
    reply_buffer_expands: 0,
    eventloop_cycles: 0,
    eventloop_duration_sum: 0,
    eventloop_duration_cmd_sum: 0,
    instantaneous_eventloop_cycles_per_sec: 0,
    instantaneous_eventloop_duration_usec: 0,
    acl_access_denied_auth: stats.denied.auth,
    acl_access_denied_cmd: stats.denied.command,
    acl_access_denied_key: stats.denied.key,
    acl_access_denied_channel: stats.denied.channel,
  };
}

export function errorStats({ stats: { errors } }: ServerState): InfoFields {
  const codes = [...errors.keys()].sort();
  return Object.fromEntries(
    codes.map((code) => [`errorstat_${code.replace(/[#:\r\n]/g, '_')}`, `count=${errors.get(code)}`]),
  );
}

/** From a few keys, as Redis's figure is too. */
function averageTtl({ values, expiries }: Keyspace, now: number): number {
  if (expiries.size === 0) return 0;
  const deadlines = [expiries.earliest];
  for (let slot = 0; slot < values.size; slot += Math.ceil(values.size / SAMPLED_EXPIRIES)) {
    const deadline = expiries.get(values.keyAt(slot));
    if (deadline !== undefined && values.keyAt(slot) !== expiries.earliestKey) deadlines.push(deadline);
  }
  return Math.round(sum(deadlines, (at) => Math.max(Number(at) - now, 0)) / deadlines.length);
}

export function keyspace({ databases, stamp: now }: ServerState): InfoFields {
  const fields: InfoFields = {};
  for (const { id, size, keyspace } of databases) {
    if (size === 0) continue;
    fields[`db${id}`] =
      `keys=${size},expires=${keyspace.expiries.size},avg_ttl=${averageTtl(keyspace, now)},subexpiry=${keyspace.fieldExpiries.size}`;
  }
  return fields;
}
