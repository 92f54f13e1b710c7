import { MultiMap } from '../../data/multi-map';
import type { Client } from '../../kernel/client';
import type { Database } from '../../kernel/database';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import type { DatabaseWrite } from '../../kernel/writes';
import type { Bytes } from '../../protocol/reply';

/** The keys that clients WATCH. */
export class Watches {
  /** By database number, each key's watchers. */
  readonly watchers: MultiMap<Client>[] = [];
  readonly byClient = new Map<Client, MultiMap<Database>>();
  /** The clients whose next EXEC fails. */
  readonly broken = new Set<Client>();
  private readonly listener: Switch;

  constructor(server: Server) {
    this.listener = server.writes.add((write) => {
      if (write.kind === 'value') this.break(write.db, write.key);
      else if (write.kind === 'database') this.breakAll(write);
    });
  }

  add(client: Client, key: Bytes): void {
    const { db } = client;
    // A key that is already past its time goes first, so that its going is no change.
    db.peek(key);
    const watched = this.byClient.get(client) ?? new MultiMap();
    watched.add(key, db);
    this.byClient.set(client, watched);
    (this.watchers[db.id] ??= new MultiMap()).add(key, client);
    this.listener.set(true);
  }

  /** Looking at a watched key that is past its time removes it, which breaks the watch. */
  isBroken(client: Client): boolean {
    const watched = this.byClient.get(client);
    for (const key of watched?.keys() ?? []) watched?.get(key)?.forEach((db) => db.peek(key));
    return this.broken.has(client);
  }

  clear(client: Client): void {
    this.byClient
      .get(client)
      ?.forEach((databases, key) => databases.forEach((db) => this.watchers[db.id].remove(key, client)));
    this.byClient.delete(client);
    this.broken.delete(client);
  }

  private break(db: Database, key: Bytes): void {
    for (const client of this.watchers[db.id]?.get(key) ?? []) {
      this.clear(client);
      this.broken.add(client);
    }
  }

  private breakAll({ db, previous }: DatabaseWrite): void {
    const watchers = this.watchers[db.id];
    for (const key of watchers?.keys() ?? []) {
      const clients = watchers.get(key);
      if (previous.values.has(key) || (db.keyspace.values.has(key) && !db.isStale(key))) this.break(db, key);
      else if (clients) {
        // A key that arrived past its time goes, which is no change to a client that watched its absence.
        watchers.delete(key);
        db.peek(key);
        watchers.set(key, clients);
      }
    }
  }
}
