import { totalmem } from 'node:os';
import type { InfoFields } from '../replication/topology';
import { STARTUP_BYTES, usedMemory } from '../eviction/estimate';
import type { ServerState } from '../../kernel/server-state';

const catalog = (): typeof import('../scripting/catalog') => require('../scripting/catalog');

const UNITS = 'BKMGTP';

let systemBytes: number | undefined;

export interface MemoryFigures {
  readonly used: number;
  /** The most that was in use at a time when someone asked. */
  readonly peak: number;
  readonly dataset: number;
}

export function memoryFigures(server: ServerState): MemoryFigures {
  const used = usedMemory(server);
  const peak = (server.stats.peakMemory = Math.max(server.stats.peakMemory, used));
  return { used, peak, dataset: used - STARTUP_BYTES };
}

function human(bytes: number): string {
  const power = Math.floor(Math.log2(bytes) / 10);
  return power > 0 && power < UNITS.length ? `${(bytes / 1024 ** power).toFixed(2)}${UNITS[power]}` : `${bytes}B`;
}

export function memory(server: ServerState): InfoFields {
  const { config, scripts } = server;
  systemBytes ??= totalmem();
  const { used, peak, dataset } = memoryFigures(server);
  return {
    used_memory: used,
    used_memory_human: human(used),
    used_memory_rss: used,
    used_memory_rss_human: human(used),
    used_memory_peak: peak,
    used_memory_peak_human: human(peak),
    used_memory_peak_perc: `${((100 * used) / peak).toFixed(2)}%`,
    used_memory_overhead: STARTUP_BYTES,
    used_memory_startup: STARTUP_BYTES,
    used_memory_dataset: dataset,
    used_memory_dataset_perc: dataset > 0 ? '100.00%' : '0.00%',
    allocator_allocated: used,
    allocator_active: used,
    allocator_resident: used,
    allocator_muzzy: 0,
    total_system_memory: systemBytes,
    total_system_memory_human: human(systemBytes),
    used_memory_lua: 0,
    used_memory_vm_eval: 0,
    used_memory_lua_human: '0B',
    used_memory_scripts_eval: 0,
    number_of_cached_scripts: scripts.bodies.size,
    number_of_functions: scripts.libraries.size === 0 ? 0 : catalog().Catalog.of(server).functionCount,
    number_of_libraries: scripts.libraries.size,
    used_memory_vm_functions: 0,
    used_memory_vm_total: 0,
    used_memory_vm_total_human: '0B',
    used_memory_functions: 0,
    used_memory_scripts: 0,
    used_memory_scripts_human: '0B',
    maxmemory: config.maxmemory,
    maxmemory_human: human(config.maxmemory),
    maxmemory_policy: config['maxmemory-policy'],
    allocator_frag_ratio: '1.00',
    allocator_frag_bytes: 0,
    allocator_rss_ratio: '1.00',
    allocator_rss_bytes: 0,
    rss_overhead_ratio: '1.00',
    rss_overhead_bytes: 0,
    mem_fragmentation_ratio: '1.00',
    mem_fragmentation_bytes: 0,
    mem_not_counted_for_evict: 0,
    mem_replication_backlog: 0,
    mem_total_replication_buffers: 0,
    mem_replica_full_sync_buffer: 0,
    mem_clients_slaves: 0,
    mem_clients_normal: 0,
    mem_cluster_links: 0,
    mem_aof_buffer: 0,
    mem_allocator: 'libc',
    mem_overhead_db_hashtable_rehashing: 0,
    active_defrag_running: 0,
    lazyfree_pending_objects: 0,
    lazyfreed_objects: 0,
  };
}
