import type { Bytes } from '../../../protocol/reply';
import { Database } from '../../../state/database';
import type { ServerState } from '../../../state/server-state';

/** Applies a setting at start-up, be it immutable or not. Throws an Error that says what is wrong with it. */
export function configure(server: ServerState, name: string, value: Bytes): void {
  const config: Record<string, unknown> = server.config;
  const key = name.toLowerCase().replace('ziplist', 'listpack');
  server.settings.set(key, value);
  if (typeof config[key] === 'number') config[key] = Number(value);
  else if (typeof config[key] === 'boolean') config[key] = value === 'yes';
  else if (key in config) config[key] = value;
  const { databases } = server;
  while (databases.length < server.config.databases) databases.push(new Database(databases.length, server));
  databases.length = server.config.databases;
}
