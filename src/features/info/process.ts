import { fromText } from '../../protocol/bytes';
import type { InfoFields } from '../replication/topology';
import type { ServerState } from '../../kernel/server-state';
import { MODULES, REDIS_VERSION } from '../admin/identity';

const SECONDS_PER_DAY = 86400;

/** Redis's 24-bit clock for the last use of a key. */
export const lruClock = (seconds: number): number => seconds % 2 ** 24;

export function serverFields({ stamp: now, startedAt, topology, config, runId }: ServerState): InfoFields {
  const uptime = Math.max(Math.floor((now - startedAt) / 1000), 0);
  const { hz } = config;
  return {
    redis_version: REDIS_VERSION,
    redis_git_sha1: '00000000',
    redis_git_dirty: 0,
    redis_build_id: '0000000000000000',
    redis_mode: topology?.mode ?? 'standalone',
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

export function persistence({ persistence, changes, startedAt, config }: ServerState): InfoFields {
  const { lastSaveAt = startedAt, lastSaveOk = true, savedChanges = 0, saves = 0 } = persistence?.status() ?? {};
  return {
    loading: 0,
    async_loading: 0,
    current_cow_peak: 0,
    current_cow_size: 0,
    current_cow_size_age: 0,
    current_fork_perc: '0.00',
    current_save_keys_processed: 0,
    current_save_keys_total: 0,
    rdb_changes_since_last_save: changes - savedChanges,
    rdb_bgsave_in_progress: 0,
    rdb_last_save_time: Math.floor(lastSaveAt / 1000),
    rdb_last_bgsave_status: lastSaveOk ? 'ok' : 'err',
    rdb_last_bgsave_time_sec: saves > 0 ? 0 : -1,
    rdb_current_bgsave_time_sec: -1,
    rdb_saves: saves,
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

export const threads = ({ clients }: ServerState): InfoFields => ({
  io_thread_0: `clients=${clients.size},reads=0,writes=0`,
});

export function replication({ topology, config, settings, runId }: ServerState): InfoFields {
  const replicas = topology?.replicaCount ?? 0;
  const needsReplicas = config['min-replicas-to-write'] > 0 && config['min-replicas-max-lag'] > 0;
  return {
    role: topology?.role === 'replica' ? 'slave' : 'master',
    connected_slaves: replicas,
    ...(needsReplicas && { min_slaves_good_slaves: replicas }),
    master_failover_state: 'no-failover',
    master_replid: runId,
    master_replid2: '0'.repeat(runId.length),
    master_repl_offset: 0,
    second_repl_offset: -1,
    repl_backlog_active: 0,
    repl_backlog_size: settings.get('repl-backlog-size') ?? 2 ** 20,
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
export const modules = (): string =>
  MODULES.map(
    ({ name, version }) => `module:name=${name},ver=${version},api=1,filters=0,usedby=[],using=[],options=[]\r\n`,
  ).join('');
