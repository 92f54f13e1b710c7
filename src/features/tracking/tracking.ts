import { Dict } from '../../data/dict';
import { push, type Bytes, type Reply } from '../../protocol/reply';
import type { Client } from '../../kernel/client';
import type { Command } from '../../kernel/commands/command';
import { MultiMap } from '../../data/multi-map';
import type { ServerState } from '../../kernel/server-state';

const CHANNEL = '__redis__:invalidate';

/** How one client asked to be told of changes. */
export interface Tracker {
  readonly mode: 'default' | 'bcast' | 'optin' | 'optout';
  /** The id of the client that is told instead, or 0. */
  readonly redirect: number;
  readonly skipsOwnWrites: boolean;
  readonly prefixes: readonly Bytes[];
  isRedirectBroken: boolean;
  /** Set by CLIENT CACHING: the next command is the exception to OPTIN or OPTOUT. */
  makesException: boolean;
}

/** The server's half of client-side caching. Keys are tracked by name alone, whatever their database. */
export class Tracking {
  readonly clients = new Set<Client>();
  /** The ids of the clients that have read each key since it last changed. */
  readonly readers = new MultiMap<number>();
  readonly prefixes = new MultiMap<Client>();
  /** By prefix, the keys that await a broadcast, each with its last writer. */
  private readonly changed = new Dict<Dict<Client | undefined>>();

  constructor(private readonly server: ServerState) {}

  start(client: Client, tracker: Tracker): void {
    client.tracker = tracker;
    this.clients.add(client);
    for (const prefix of tracker.prefixes) this.prefixes.add(prefix, client);
  }

  stop(client: Client): void {
    for (const prefix of client.tracker?.prefixes ?? []) this.prefixes.remove(prefix, client);
    this.clients.delete(client);
    client.tracker = undefined;
  }

  /** Notes the keys that a command has read. For a script, those that its own commands read count. */
  noteReads({ id, tracker }: Client, command: Command, args: Bytes[]): void {
    if (!tracker || tracker.mode === 'bcast' || !command.isReadonly || command.has('no_mandatory_keys')) return;
    if (tracker.mode !== 'default' && tracker.makesException === (tracker.mode === 'optout')) return;
    for (const { index } of command.locateKeys(args) ?? []) this.readers.add(args[index], id);
  }

  invalidate(key: Bytes): void {
    for (const prefix of this.prefixes.keys()) {
      if (!key.startsWith(prefix)) continue;
      const writers = this.changed.get(prefix) ?? new Dict();
      writers.set(key, this.server.current);
      this.changed.set(prefix, writers);
    }
    this.forget(key);
  }

  invalidateAll(): void {
    this.readers.clear();
    for (const client of this.clients) this.tell(client, null);
    // Redis answers a flush that is not ASYNC only once the memory is free, which is after the invalidation.
    const { current, executing } = this.server;
    if (executing?.canBlock && executing.args[1]?.toLowerCase() !== 'async') current?.sendDeferredPushes();
  }

  /** Keeps the table within its limit, and sends the broadcasts that have gathered. */
  flush(): void {
    const limit = this.server.config['tracking-table-max-keys'];
    while (limit > 0 && this.readers.size > limit) this.forget(this.readers.oldestKey);
    if (this.changed.size === 0) return;
    for (const prefix of this.changed.keys().sort()) {
      const writers = this.changed.get(prefix) as Dict<Client | undefined>;
      const keys = writers.keys().sort();
      for (const client of this.prefixes.get(prefix) ?? []) {
        const news = client.tracker?.skipsOwnWrites ? keys.filter((key) => writers.get(key) !== client) : keys;
        if (news.length > 0) this.tell(client, news);
      }
    }
    this.changed.clear();
  }

  private forget(key: Bytes): void {
    const ids = this.readers.get(key);
    if (!ids) return;
    this.readers.delete(key);
    for (const id of ids) {
      const client = this.server.clients.get(id);
      if (!client?.tracker || client.tracker.mode === 'bcast') continue;
      if (!client.tracker.skipsOwnWrites || client !== this.server.current) this.tell(client, [key]);
    }
  }

  private tell(client: Client, keys: Reply): void {
    const tracker = client.tracker as Tracker;
    const target = tracker.redirect === 0 ? client : this.server.clients.get(tracker.redirect);
    if (!target) {
      tracker.isRedirectBroken = true;
      if (client.protocol === 3) client.push(push(['tracking-redir-broken', tracker.redirect]));
    } else if (target.protocol === 3) {
      target.push(push(['invalidate', keys]));
    } else if (tracker.redirect !== 0 && target.isSubscribed) {
      target.push(push(['message', CHANNEL, keys]));
    }
  }
}
