import type { InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { fromText } from '../../protocol/bytes';
import { listings } from '../admin/listed-modules';
import { topologyOf } from '../replication/topology';

const SECONDS_PER_DAY = 86400;

/** Redis's 24-bit clock for the last use of a key. */
export const lruClock = (seconds: number): number => seconds % 2 ** 24;

export function serverFields(server: Server): InfoFields {
  const { stamp: now, startedAt, profile, config, runId } = server;
  const uptime = Math.max(Math.floor((now - startedAt) / 1000), 0);
  const { hz } = config;
  return {
    redis_version: profile.redisVersion ?? profile.version,
    redis_git_sha1: '00000000',
    redis_git_dirty: 0,
    redis_build_id: '0000000000000000',
    redis_mode: topologyOf(server)?.mode ?? 'standalone',
    os: `${process.platform} ${process.arch}`,
    arch_bits: 64,
    monotonic_clock: 'process.hrtime',
    multiplexing_api: 'redis-double',
    atomicvar_api: 'none',
    gcc_version: '0.0.0',
    process_id: process.pid,
    process_supervised: 'no',
    run_id: runId,
    tcp_port: config.port,
    server_time_usec: now * 1000,
    uptime_in_seconds: uptime,
    uptime_in_days: Math.floor(uptime / SECONDS_PER_DAY),
    hz,
    configured_hz: hz,
    lru_clock: lruClock(Math.floor(now / 1000)),
    executable: fromText(process.execPath),
    config_file: '',
    io_threads_active: 0,
    listener0: `name=tcp,bind=${config.bind.replaceAll(' ', ',bind=')},port=${config.port}`,
  };
}

export function persistence({ changes, startedAt, config }: Server): InfoFields {
  return {
    loading: 0,
    async_loading: 0,
    current_cow_peak: 0,
    current_cow_size: 0,
    current_cow_size_age: 0,
    current_fork_perc: '0.00',
    current_save_keys_processed: 0,
    current_save_keys_total: 0,
    rdb_changes_since_last_save: changes,
    rdb_bgsave_in_progress: 0,
    rdb_last_save_time: Math.floor(startedAt / 1000),
    rdb_last_bgsave_status: 'ok',
    rdb_last_bgsave_time_sec: -1,
    rdb_current_bgsave_time_sec: -1,
    rdb_saves: 0,
    rdb_last_cow_size: 0,
    rdb_last_load_keys_expired: 0,
    rdb_last_load_keys_loaded: 0,
    aof_enabled: Number(config.appendonly),
    aof_rewrite_in_progress: 0,
    aof_rewrite_scheduled: 0,
    aof_last_rewrite_time_sec: -1,
    aof_current_rewrite_time_sec: -1,
    aof_last_bgrewrite_status: 'ok',
    aof_rewrites: 0,
    aof_rewrites_consecutive_failures: 0,
    aof_last_write_status: 'ok',
    aof_last_cow_size: 0,
    module_fork_in_progress: 0,
    module_fork_last_cow_size: 0,
  };
}

export const threads = ({ clients }: Server): InfoFields => ({
  io_thread_0: `clients=${clients.size},reads=0,writes=0`,
});

export function replication(server: Server): InfoFields {
  const { config, settings, runId } = server;
  const topology = topologyOf(server);
  const replicas = topology?.replicaCount ?? 0;
  const needsReplicas = config['min-replicas-to-write'] > 0 && config['min-replicas-max-lag'] > 0;
  return {
    role: topology?.role === 'replica' ? 'slave' : 'master',
    connected_slaves: replicas,
    ...(needsReplicas && { min_slaves_good_slaves: topology?.goodReplicaCount ?? 0 }),
    master_failover_state: 'no-failover',
    master_replid: runId,
    master_replid2: '0'.repeat(runId.length),
    master_repl_offset: 0,
    second_repl_offset: -1,
    repl_backlog_active: 0,
    repl_backlog_size: settings.textOf('repl-backlog-size'),
    repl_backlog_first_byte_offset: 0,
    repl_backlog_histlen: 0,
  };
}

export function cpu(): InfoFields {
  const usage = process.cpuUsage();
  const [system, user] = [usage.system, usage.user].map((microseconds) => (microseconds / 1e6).toFixed(6));
  return {
    used_cpu_sys: system,
    used_cpu_user: user,
    used_cpu_sys_children: '0.000000',
    used_cpu_user_children: '0.000000',
    used_cpu_sys_main_thread: system,
    used_cpu_user_main_thread: user,
  };
}

/** As text, since these lines all have one name. */
export const moduleLines = ({ profile }: Server): string =>
  listings(profile)
    .map(([name, version]) => `module:name=${name},ver=${version},api=1,filters=0,usedby=[],using=[],options=[]\r\n`)
    .join('');
