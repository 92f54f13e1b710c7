import { resolve } from 'node:path';
import { fromText, toText } from '../../protocol/bytes';
import type { Bytes } from '../../protocol/reply';
import { DEFAULT_CONFIG, type Config } from './definitions';
import { applyEffect } from '../config-effects';
import type { ServerState } from '../server-state';
import { SETTINGS, type SettingDefinition } from '../../features/config/inert';

export interface Setting extends SettingDefinition {
  readonly name: string;
}

const IN_CLUSTER: Record<string, Bytes> = { 'cluster-enabled': 'yes', databases: '1' };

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
  if (server.topology?.mode === 'cluster' && Object.hasOwn(IN_CLUSTER, name)) return IN_CLUSTER[name];
  if (!takesEffect(name)) return server.settings.get(name) ?? initial;
  if (name === 'dir') return fromText(resolve(toText(server.config.dir)));
  const value = server.config[name];
  // Redis does not show that new keys are announced when it shows the other classes as A.
  if (name === 'notify-keyspace-events') return `${value}`.replace('An', 'A');
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return server.settings.get(name) ?? `${value}`;
}

/** The value must have come from the setting's kind. */
export function assign(server: ServerState, { name }: Setting, value: Bytes): void {
  server.settings.set(name, value);
  if (!takesEffect(name)) return;
  const type = typeof DEFAULT_CONFIG[name];
  const typed = type === 'number' ? Number(value) : type === 'boolean' ? value === 'yes' : value;
  Object.assign(server.config, { [name]: typed });
  applyEffect(server, name);
}
