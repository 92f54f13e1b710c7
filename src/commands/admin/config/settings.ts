import { resolve } from 'node:path';
import { fromText, toText } from '../../../protocol/bytes';
import type { Bytes } from '../../../protocol/reply';
import { requirePassword } from '../../../state/acl/passwords';
import { DEFAULT_CONFIG, type Config } from '../../../state/config';
import { Database } from '../../../state/database';
import { Frequencies } from '../../../state/frequencies';
import { IdleTimeout } from '../../../state/idle';
import { MemoryLimit } from '../../../state/memory-limit';
import type { ServerState } from '../../../state/server-state';
import { SETTINGS, type SettingDefinition } from './table';

export interface Setting extends SettingDefinition {
  readonly name: string;
}

const RENAMED_FROM_SLAVE =
  /^(replicaof|min-replicas-|cluster-replica-|repl-ping-|replica-(announce-|ignore-maxmemory|lazy|priority|read|serve))/;

/** The name that a setting had in an earlier Redis, which still works. */
export function aliasOf(name: string): string | undefined {
  if (name === 'busy-reply-threshold') return 'lua-time-limit';
  if (name.endsWith('-cpulist')) return name.replaceAll('-', '_');
  if (/^(hash|list|zset)-max-listpack/.test(name)) return name.replace('listpack', 'ziplist');
  return RENAMED_FROM_SLAVE.test(name) ? name.replace('replica', 'slave') : undefined;
}

/** By name and by alias. */
export const settings = new Map<string, Setting>();
for (const [name, definition] of Object.entries(SETTINGS)) {
  const setting = { name, ...definition };
  settings.set(name, setting).set(aliasOf(name) ?? name, setting);
}

export const takesEffect = (name: string): name is keyof Config => Object.hasOwn(DEFAULT_CONFIG, name);

export function valueOf(server: ServerState, { name, initial = '' }: Setting): Bytes {
  if (!takesEffect(name)) return server.settings.get(name) ?? initial;
  if (name === 'dir') return fromText(resolve(toText(server.config.dir)));
  const value = server.config[name];
  // Redis does not show that new keys are announced when it shows the other classes as A.
  if (name === 'notify-keyspace-events') return `${value}`.replace('An', 'A');
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return server.settings.get(name) ?? `${value}`;
}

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

/** The value must have come from the setting's kind. */
export function assign(server: ServerState, { name }: Setting, value: Bytes): void {
  server.settings.set(name, value);
  if (!takesEffect(name)) return;
  const type = typeof DEFAULT_CONFIG[name];
  const typed = type === 'number' ? Number(value) : type === 'boolean' ? value === 'yes' : value;
  Object.assign(server.config, { [name]: typed });
  EFFECTS[name]?.(server);
}
