import type { Value } from '../../data/value';
import { mergeExtras } from '../../kernel/attachments';
import { Keyspace } from '../../kernel/keyspace';
import type { Extras } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import { ReplyError, type Bytes } from '../../protocol/reply';
import { damaged, RdbError, unrepresentable } from '../../rdb/codes';
import type { Input } from '../../rdb/input';
import { isModuleDataKind, moduleDataKind } from '../../rdb/modules';
import { readFile, type FileExtras } from '../../rdb/read-file';
import { writeFile } from '../../rdb/write-file';
import { Memory } from '../eviction/memory';

/** The keys, function libraries and modules' state of some servers that share no key, as the bytes of one RDB file. */
export function encodeContents(servers: readonly Server[], properties = new Map<Bytes, Bytes>()): Buffer[] {
  const databases = servers.flatMap((server) => {
    const { frequencies } = server.get(Memory);
    return server.databases.map(({ id, keyspace }) => ({
      id,
      values: keyspace.values,
      expiries: keyspace.expiries,
      frequencyOf: frequencies && ((key: Bytes) => frequencies.of(keyspace, key)),
    }));
  });
  const [{ profile, modules }] = servers;
  const extras = mergeExtras(servers.map((server) => server.attachments.save(false)));
  return writeFile(databases, {
    version: profile.rdbVersion,
    writeValue: (output, value, key) => modules.types.write(output, value, key),
    libraries: extras.get('function') ?? [],
    moduleData: [...extras].flatMap(([kind, records]) => (isModuleDataKind(kind) ? records : [])),
    properties,
  });
}

function replaceExtras(server: Server, { libraries, moduleData }: FileExtras): void {
  const extras: Extras = new Map([['function', libraries]]);
  for (const [name, record] of moduleData) {
    const kind = moduleDataKind(name);
    server.modules.loadOwnerOf(kind);
    if (!server.modules.loaded.some(({ keeps }) => keeps?.includes(name))) {
      throw unrepresentable(`data of the module type ${name}`);
    }
    extras.set(kind, [...(extras.get(kind) ?? []), record]);
  }
  try {
    server.attachments.load(extras, false);
  } catch (error) {
    throw error instanceof ReplyError
      ? new RdbError(`a function library in it does not load: ${error.message}`)
      : error;
  }
}

/** Puts an RDB file's keys and all else in place of the server's, within a turn. An RdbError means no change. */
export function loadContents(server: Server, file: Buffer): void {
  const { databases, now, modules, config } = server;
  const keyspaces = databases.map(() => new Keyspace());
  const { frequencies } = server.get(Memory);
  const readValue = (input: Input, layout: number): Value => modules.types.read(input, layout, config);
  const extras = readFile(file, readValue, ({ db, key, value, expiry, frequency }) => {
    if (db >= keyspaces.length) {
      throw new RdbError(`it uses database ${db}, and the setting 'databases' allows only ${keyspaces.length}`);
    }
    if (expiry !== undefined && expiry <= now) return;
    if (!keyspaces[db].set(key, value, server.stamp)) throw damaged('a key appears twice');
    if (expiry !== undefined) keyspaces[db].expiries.set(key, expiry);
    frequencies?.set(keyspaces[db], key, frequency);
  });
  replaceExtras(server, extras);
  databases.forEach((db, id) => db.load(keyspaces[id]));
}
