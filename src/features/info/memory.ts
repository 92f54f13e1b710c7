import { totalmem } from 'node:os';
import type { InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { STARTUP_BYTES } from '../eviction/estimate';
import { Memory } from '../eviction/memory';

const UNITS = 'BKMGTP';

let systemBytes: number | undefined;

function human(bytes: number): string {
  const power = Math.floor(Math.log2(bytes) / 10);
  return power > 0 && power < UNITS.length ? `${(bytes / 1024 ** power).toFixed(2)}${UNITS[power]}` : `${bytes}B`;
}

export function memory(server: Server): InfoFields {
  const { config } = server;
  systemBytes ??= totalmem();
  const { used, peak, dataset } = server.get(Memory).figures();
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
    number_of_cached_scripts: 0,
    number_of_functions: 0,
    number_of_libraries: 0,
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
