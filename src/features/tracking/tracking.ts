import { Dict } from '../../data/dict';
import { MultiMap } from '../../data/multi-map';
import { BLOCKED } from '../../kernel/blocking';
import type { Client } from '../../kernel/client';
import type { Call } from '../../kernel/dispatch';
import type { Attachment, InfoFields } from '../../kernel/module';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import { push, type Bytes, type Reply } from '../../protocol/reply';
import { isSubscribed } from '../pubsub/pubsub';
import { transactionOf } from '../transactions/transactions';
import { FLUSHES_IN_BACKGROUND, TRACKS_DECLARED_KEYS } from './behaviours';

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
export class Tracking implements Attachment {
  readonly trackers = new Map<Client, Tracker>();
  /** The ids of the clients that have read each key since it last changed. */
  readonly readers = new MultiMap<number>();
  readonly prefixes = new MultiMap<Client>();
  /** By prefix, the keys that await a broadcast, each with its last writer. */
  private readonly changed = new Dict<Dict<Client | undefined>>();

  private readonly hooks: Switch[];

  constructor(private readonly server: Server) {
    this.hooks = [
      server.around('receive', (call) => this.endException(call)),
      server.around('measure', (call) => {
        const reply = call.proceed();
        if (reply !== BLOCKED) this.noteReads(call);
        return reply;
      }),
      server.writes.add((write) => {
        if (write.kind === 'value') this.invalidate(write.key);
        else if (write.kind === 'flush') this.invalidateAll();
      }),
      server.turnEnds.add(() => this.flush()),
    ];
  }

  start(client: Client, tracker: Tracker): void {
    this.trackers.set(client, tracker);
    for (const prefix of tracker.prefixes) this.prefixes.add(prefix, client);
    for (const hook of this.hooks) hook.set(true);
    this.server.expiry.observe(this, true);
  }

  release(client: Client): void {
    for (const prefix of this.trackers.get(client)?.prefixes ?? []) this.prefixes.remove(prefix, client);
    this.trackers.delete(client);
    this.server.expiry.observe(this, this.trackers.size > 0);
  }

  info(section: string): InfoFields | undefined {
    if (section === 'clients') return { tracking_clients: this.trackers.size };
    if (section !== 'stats') return undefined;
    return {
      tracking_total_keys: this.readers.size,
      tracking_total_items: this.readers.values().reduce((sum, ids) => sum + ids.size, 0),
      tracking_total_prefixes: this.prefixes.size,
    };
  }

  /** CLIENT CACHING applies to the next command other than a CLIENT one, or to the next transaction. */
  private endException(call: Call): Reply {
    const reply = call.proceed();
    const tracker = this.trackers.get(call.client);
    if (
      tracker &&
      reply !== BLOCKED &&
      !transactionOf(call.client) &&
      (call.command.parent ?? call.command).name !== 'client'
    ) {
      tracker.makesException = false;
    }
    return reply;
  }

  /** Notes the keys that a command has read. For a script, those that its own commands read count. */
  private noteReads({ client, command, args }: Call): void {
    const { origin } = client;
    const tracker = this.trackers.get(origin);
    if (!tracker || tracker.mode === 'bcast' || !command.isReadonly || command.has('no_mandatory_keys')) return;
    if (tracker.mode !== 'default' && tracker.makesException === (tracker.mode === 'optout')) return;
    const reader = client.script && TRACKS_DECLARED_KEYS.in(this.server) ? origin : { command, args };
    for (const { index } of reader.command?.locateKeys(reader.args) ?? [])
      this.readers.add(reader.args[index], origin.id);
  }

  private invalidate(key: Bytes): void {
    for (const prefix of this.prefixes.keys()) {
      if (!key.startsWith(prefix)) continue;
      const writers = this.changed.get(prefix) ?? new Dict();
      writers.set(key, this.server.current);
      this.changed.set(prefix, writers);
    }
    this.forget(key);
  }

  private invalidateAll(): void {
    this.readers.clear();
    for (const client of this.trackers.keys()) this.tell(client, null);
    if (!FLUSHES_IN_BACKGROUND.in(this.server)) return;
    const { current, executing } = this.server;
    if (executing?.canBlock && executing.args[1]?.toLowerCase() !== 'async') current?.sendDeferredPushes();
  }

  /** Keeps the table within its limit, and sends the broadcasts that have gathered. */
  private flush(): void {
    const limit = this.server.config['tracking-table-max-keys'];
    while (limit > 0 && this.readers.size > limit) this.forget(this.readers.oldestKey);
    if (this.changed.size === 0) return;
    for (const prefix of this.changed.keys().sort()) {
      const writers = this.changed.get(prefix) as Dict<Client | undefined>;
      const keys = writers.keys().sort();
      for (const client of this.prefixes.get(prefix) ?? []) {
        const news = this.trackers.get(client)?.skipsOwnWrites
          ? keys.filter((key) => writers.get(key) !== client)
          : keys;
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
      const tracker = client && this.trackers.get(client);
      if (!tracker || tracker.mode === 'bcast') continue;
      if (!tracker.skipsOwnWrites || client !== this.server.current) this.tell(client, [key]);
    }
  }

  private tell(client: Client, keys: Reply): void {
    const tracker = this.trackers.get(client) as Tracker;
    const target = tracker.redirect === 0 ? client : this.server.clients.get(tracker.redirect);
    if (!target) {
      tracker.isRedirectBroken = true;
      if (client.protocol === 3) client.push(push(['tracking-redir-broken', tracker.redirect]));
    } else if (target.protocol === 3) {
      target.push(push(['invalidate', keys]));
    } else if (tracker.redirect !== 0 && isSubscribed(target)) {
      target.push(push(['message', CHANNEL, keys]));
    }
  }
}

export const trackerOf = (client: Client): Tracker | undefined => client.server.get(Tracking).trackers.get(client);
