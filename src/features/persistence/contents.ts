import { ReplyError, type Bytes } from '../../protocol/reply';
import { damaged, RdbError } from '../../rdb/codes';
import { dumpLibraries } from '../../rdb/payload';
import { readFile } from '../../rdb/read-file';
import { writeFile } from '../../rdb/write-file';
import { Client } from '../../kernel/client';
import type { Command } from '../../kernel/commands/command';
import { Keyspace } from '../../kernel/keyspace';
import type { ServerState } from '../../kernel/server-state';

/** The keys and function libraries of some servers that share no key, as the bytes of one RDB file. */
export function encodeContents(servers: readonly ServerState[], properties = new Map<Bytes, Bytes>()): Buffer[] {
  const databases = servers
    .flatMap((server) => server.databases)
    .map(({ id, keyspace: { values, expiries } }) => ({ id, values, expiries }));
  const libraries = new Map(servers.flatMap((server) => [...server.scripts.libraries]));
  return writeFile(databases, { libraries: [...libraries.values()], properties });
}

function replaceLibraries(server: ServerState, sources: Bytes[]): void {
  if (sources.length === 0 && server.scripts.libraries.size === 0) return;
  const restore = server.commands.named('function|restore') as Command;
  try {
    restore.run(new Client(server), ['function', 'restore', dumpLibraries(sources), 'flush']);
  } catch (error) {
    throw error instanceof ReplyError
      ? new RdbError(`a function library in it does not load: ${error.message}`)
      : error;
  }
}

/** Puts an RDB file's keys and libraries in place of the server's, within a turn. An RdbError means no change. */
export function loadContents(server: ServerState, file: Buffer): void {
  const { databases, now } = server;
  const keyspaces = databases.map(() => new Keyspace());
  const libraries = readFile(file, server.config, ({ db, key, value, expiry }) => {
    if (db >= keyspaces.length) {
      throw new RdbError(`it uses database ${db}, and the setting 'databases' allows only ${keyspaces.length}`);
    }
    if (expiry !== undefined && expiry <= now) return;
    if (!keyspaces[db].set(key, value, server.stamp)) throw damaged('a key appears twice');
    if (expiry !== undefined) keyspaces[db].expiries.set(key, expiry);
  });
  replaceLibraries(server, libraries);
  databases.forEach((db, id) => db.load(keyspaces[id]));
}
