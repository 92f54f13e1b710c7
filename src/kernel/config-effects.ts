import { requirePassword } from '../features/acl/passwords';
import { DEFAULT_CONFIG, type Config } from './config/definitions';
import { Database } from './database';
import { Frequencies } from '../features/eviction/frequencies';
import { IdleTimeout } from '../features/connection/idle';
import { MemoryLimit } from '../features/eviction/limit';
import type { ServerState } from './server-state';

function resizeDatabases(server: ServerState): void {
  const { databases, config } = server;
  while (databases.length < config.databases) databases.push(new Database(databases.length, server));
  databases.length = config.databases;
}

function updateTiming(server: ServerState): void {
  const slow = server.config['slowlog-log-slower-than'];
  const watchesSlow = slow >= 0 && slow !== DEFAULT_CONFIG['slowlog-log-slower-than'];
  server.isTimed = watchesSlow || server.config['latency-monitor-threshold'] > 0;
}

/** For the settings that need more than being read when they apply. */
const EFFECTS: { readonly [Name in keyof Config]?: (server: ServerState) => void } = {
  databases: resizeDatabases,
  'latency-monitor-threshold': updateTiming,
  'slowlog-log-slower-than': updateTiming,
  requirepass: ({ users, config }) => requirePassword(users, config.requirepass),
  maxmemory(server) {
    server.memoryLimit = server.config.maxmemory > 0 ? (server.memoryLimit ?? new MemoryLimit(server)) : undefined;
  },
  'maxmemory-policy'(server) {
    const isLfu = server.config['maxmemory-policy'].endsWith('lfu');
    server.frequencies = isLfu ? (server.frequencies ?? new Frequencies(server)) : undefined;
  },
  timeout(server) {
    server.idleTimeout?.cancel();
    server.idleTimeout = server.config.timeout > 0 ? new IdleTimeout(server) : undefined;
  },
};

/** Brings a server into line with a setting that has just been given a value. */
export function applyEffect(server: ServerState, name: string): void {
  EFFECTS[name as keyof Config]?.(server);
}
