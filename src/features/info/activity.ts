import type { Client } from '../../kernel/client';
import type { Keyspace } from '../../kernel/keyspace';
import type { InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';

const SAMPLED_EXPIRIES = 20;

function sum<T>(items: Iterable<T>, count: (item: T) => number | boolean): number {
  let total = 0;
  for (const item of items) total += Number(count(item));
  return total;
}

export function clients({ clients, config, blocking, databases }: Server): InfoFields {
  const waitsForDeletion = (waiters: Set<Client>): boolean =>
    [...waiters].some((client) => client.blocked?.request.wakesOnDelete);
  return {
    connected_clients: clients.size,
    cluster_connections: 0,
    maxclients: config.maxclients,
    client_recent_max_input_buffer: 0,
    client_recent_max_output_buffer: 0,
    blocked_clients: blocking.clients.size,
    tracking_clients: 0,
    pubsub_clients: 0,
    watching_clients: 0,
    clients_in_timeout_table: sum(blocking.clients, (client) => client.blocked?.timer !== undefined),
    total_watched_keys: 0,
    total_blocking_keys: sum(databases, (db) => db.waiters.size),
    total_blocking_keys_on_nokey: sum(databases, (db) => sum(db.waiters.values(), waitsForDeletion)),
  };
}

export function stats({ stats }: Server): InfoFields {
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
    evicted_keys: 0,
    evicted_clients: 0,
    evicted_scripts: 0,
    total_eviction_exceeded_time: 0,
    current_eviction_exceeded_time: 0,
    keyspace_hits: stats.keyspaceHits,
    keyspace_misses: stats.keyspaceMisses,
    pubsub_channels: 0,
    pubsub_patterns: 0,
    pubsubshard_channels: 0,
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
    tracking_total_keys: 0,
    tracking_total_items: 0,
    tracking_total_prefixes: 0,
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
    acl_access_denied_auth: 0,
    acl_access_denied_cmd: 0,
    acl_access_denied_key: 0,
    acl_access_denied_channel: 0,
  };
}

export function errorStats({ stats: { errors } }: Server): InfoFields {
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

export function keyspace({ databases, stamp: now }: Server): InfoFields {
  const fields: InfoFields = {};
  for (const { id, size, keyspace } of databases) {
    if (size === 0) continue;
    fields[`db${id}`] =
      `keys=${size},expires=${keyspace.expiries.size},avg_ttl=${averageTtl(keyspace, now)},subexpiry=${keyspace.fieldExpiries.size}`;
  }
  return fields;
}
