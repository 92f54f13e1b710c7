import type { Client } from '../../kernel/client';
import { notSupported } from '../../kernel/commands/errors';
import type { Attachment, Extras } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import type { KeyWrite, Write } from '../../kernel/writes';
import type { Bytes } from '../../protocol/reply';
import { JsonDocument } from '../../types/json/document';
import { isInCluster } from '../replication/topology';
import { fail } from './arguments';
import { Cursors } from './cursors';
import { loadDefinitions, loadDictionaries, saveDefinitions, saveDictionaries } from './rdb';
import type { Definition } from './schema/definition';
import { SearchIndex } from './store/search-index';

/** Redis's indexes do not listen for these, although the last two change a document. */
const UNHEARD = new Set<string | undefined>(['persist', 'hpersist', 'json.clear', 'json.numpowby']);

export function refuseInCluster({ server }: Client): void {
  if (isInCluster(server)) throw notSupported('search in a cluster', "its nodes do not gather one another's results");
}

/** One server's indexes, dictionaries and cursors. Indexes cover database 0 alone. */
export class Catalog implements Attachment {
  dictionaries = new Map<Bytes, Set<Bytes>>();
  readonly cursors: Cursors;
  private readonly byName = new Map<Bytes, SearchIndex>();
  private readonly listening: Switch;
  private renamedFrom: Bytes = '';

  constructor(private readonly server: Server) {
    this.cursors = new Cursors(server);
    this.listening = server.writes.add((write) => this.hear(write));
  }

  /** From now on it follows the write feed. */
  static of({ server }: Client): Catalog {
    const catalog = server.get(Catalog);
    catalog.listening.set(true);
    return catalog;
  }

  /** The index that a command names, if the client's user may read all the keys that it could hold. */
  static indexFor(client: Client, name: Bytes, absent = `${name}: no such index`): SearchIndex {
    const index = Catalog.of(client).find(name) ?? fail(absent);
    refuseInCluster(client);
    const mayRead = (prefix: Bytes): boolean =>
      client.mayUse(prefix, 'read') && client.mayUse(`${prefix}\xff*`, 'read');
    if (index.definition.prefixes.every(mayRead)) return index;
    return fail('NOPERM User does not have the required permissions to query the index');
  }

  get indexes(): SearchIndex[] {
    return [...this.byName.values()];
  }

  /** By its own name, not an alias. */
  named(name: Bytes): SearchIndex | undefined {
    return this.byName.get(name);
  }

  aliased(alias: Bytes): SearchIndex | undefined {
    return this.indexes.find(({ definition }) => definition.aliases.has(alias));
  }

  /** By its name or an alias, and ready to be read. This counts as a use. */
  find(name: Bytes): SearchIndex | undefined {
    const index = this.named(name) ?? this.aliased(name);
    if (!index) return undefined;
    const { now, config } = this.server;
    if (index.awaitsScan) this.scan(index);
    index.collectIfDue(now, config);
    index.usedAt = now;
    index.uses++;
    return index;
  }

  create(definition: Definition): SearchIndex {
    const index = new SearchIndex(definition, this.server.now);
    this.byName.set(definition.name, index);
    if (definition.idleLimit !== undefined) this.dropWhenIdle(index, definition.idleLimit);
    return index;
  }

  /** Takes in the keys that are there, but for one that is about to be reported. */
  scan(index: SearchIndex, exception?: Bytes): void {
    const { config, databases } = this.server;
    index.awaitsScan = false;
    databases[0].keyspace.values.forEach((value, key) => key !== exception && index.update(key, value, config));
  }

  drop(index: SearchIndex, withDocuments: boolean): void {
    if (withDocuments && index.awaitsScan) this.scan(index);
    this.byName.delete(index.definition.name);
    if (withDocuments) for (const key of index.byKey.keys()) this.server.databases[0].delete(key);
    this.noteChange();
  }

  /** For a change that the data file should get, although no key had it. */
  noteChange(): void {
    this.server.changes++;
  }

  reset(): void {
    this.clear();
    this.listening.set(false);
  }

  save(extras: Extras): void {
    saveDefinitions(
      extras,
      this.indexes.map(({ definition }) => definition),
    );
    saveDictionaries(extras, this.dictionaries);
  }

  load(extras: Extras): () => void {
    const [definitions, dictionaries] = [loadDefinitions(extras), loadDictionaries(extras)];
    return () => {
      this.clear();
      this.dictionaries = dictionaries;
      for (const definition of definitions) this.create(definition).awaitsScan = true;
      this.listening.set(definitions.length + dictionaries.size > 0);
    };
  }

  private clear(): void {
    this.byName.clear();
    this.dictionaries.clear();
    this.cursors.closeAll();
  }

  /** A temporary index takes its documents with it. */
  private dropWhenIdle(index: SearchIndex, idleLimit: number): void {
    this.server.schedule(index.usedAt + idleLimit, () => {
      if (this.byName.get(index.definition.name) !== index) return;
      if (index.usedAt + idleLimit > this.server.now) this.dropWhenIdle(index, idleLimit);
      else this.drop(index, true);
    });
  }

  private hear(write: Write): void {
    if (write.kind === 'flush') {
      if (this.byName.size + this.dictionaries.size > 0) this.noteChange();
      this.reset();
    } else if (write.db.id === 0 && (write.kind === 'value' || (write.kind === 'detail' && write.event === 'hset'))) {
      // HSETEX reports its values apart from their deadline, and Redis indexes the key for each.
      this.follow(write);
    } else if (write.db.id === 0 && write.kind === 'database') {
      for (const index of this.byName.values()) index.clear();
    }
  }

  private follow({ db, key, event }: KeyWrite): void {
    if (UNHEARD.has(event)) return;
    if (event === 'rename_from') return void (this.renamedFrom = key);
    const { config } = this.server;
    const value = db.keyspace.values.get(key);
    for (const index of this.byName.values()) {
      // A JSON command that changed nothing reports its key with no event.
      if (event === undefined && value instanceof JsonDocument && index.byKey.get(key)?.source === value) continue;
      const isRenamed = event === 'rename_to' && !index.awaitsScan;
      if (index.awaitsScan) this.scan(index, key);
      if (isRenamed) index.rename(this.renamedFrom, key, value, config);
      else index.update(key, value, config);
    }
  }
}
