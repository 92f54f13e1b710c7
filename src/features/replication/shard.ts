import { sha1 } from '../../data/digest';
import { cloneValue } from '../../data/value';
import type { Client } from '../../kernel/client';
import { Keyspace } from '../../kernel/keyspace';
import type { Server } from '../../kernel/server';
import type { Switch } from '../../kernel/switchboard';
import type { Write } from '../../kernel/writes';
import { fromText } from '../../protocol/bytes';
import { answerWaiting } from './waits';

/** A server as other nodes and their clients know it. */
export interface Node {
  readonly server: Server;
  readonly host: string;
  readonly port: number;
  /** The port at which it is served, for each set of ports that serves its cluster. */
  readonly tcpPorts: ReadonlyMap<object, number>;
  readonly isStopped: boolean;
  dropConnections(): void;
}

export const hostOf = ({ host }: Node): string => (host === 'localhost' ? '127.0.0.1' : host);
export const announcedAddress = (node: Node): string => `${hostOf(node)}:${node.port}`;
export const idOf = (node: Node): string => sha1(fromText(announcedAddress(node)));

/** What a replica has missed since it began to lag. */
interface Lag {
  readonly since: number;
  readonly backlog: (() => void)[];
  readonly writers: WeakSet<Client>;
}

function copyOf({ values, expiries }: Keyspace, now: number): Keyspace {
  const copy = new Keyspace();
  values.forEach((value, key) => {
    copy.set(key, cloneValue(value), now);
    const expiry = expiries.get(key);
    if (expiry !== undefined) copy.expiries.set(key, expiry);
  });
  return copy;
}

/** Tells a replica's watchers, caches and blocked readers of a write. What its master let go of, it sees as deleted. */
function echo(server: Server, write: Write): void {
  if (write.kind === 'flush') return server.writes.emit(write);
  const db = server.databases[write.db.id];
  if (write.kind === 'database') return server.writes.emit({ ...write, db });
  const isRemoval = write.eventClass === 'expired' || write.eventClass === 'evicted';
  server.writes.emit(isRemoval ? { ...write, db, eventClass: 'generic', event: 'del' } : { ...write, db });
  db.wake(write.key);
}

/** A master and its replicas. A replica reads its master's data, and has a copy only while it lags. */
export class Shard<N extends Node = Node> {
  readonly id: string;
  replicas: readonly N[] = [];
  /** How many failovers it has had. */
  epoch = 0;
  private readonly lags = new Map<Node, Lag>();
  private unsent: Write[] = [];
  private listeners: Switch[] = [];

  constructor(public master: N) {
    this.id = sha1(idOf(master));
  }

  get nodes(): N[] {
    return [this.master, ...this.replicas];
  }

  get liveReplicas(): N[] {
    return this.replicas.filter((replica) => !replica.isStopped);
  }

  /** The replica that a failover chooses: the one that has the most. */
  get successor(): N | undefined {
    const lagging: Node[] = [...this.lags.keys()];
    const rank = (node: N): number => (this.lags.has(node) ? lagging.indexOf(node) : lagging.length);
    return this.liveReplicas.sort((a, b) => rank(b) - rank(a))[0];
  }

  add(replica: N): void {
    this.replicas = [...this.replicas, replica];
    this.followMaster();
  }

  secondsBehind(replica: Node): number {
    const lag = this.lags.get(replica);
    return lag ? Math.floor((replica.server.now - lag.since) / 1000) : 0;
  }

  hasWritesOf(replica: Node, client: Client): boolean {
    return !this.lags.get(replica)?.writers.has(client);
  }

  /** Does something to a replica now, or when it catches up. */
  deliver(replica: Node, action: () => void): void {
    const lag = this.lags.get(replica);
    if (lag) lag.backlog.push(action);
    else action();
  }

  /** Brings a replica up to date, unless it lags. The master does the expiring. */
  mirror(replica: Node): void {
    if (this.lags.has(replica)) return;
    const { server } = this.master;
    server.turn(() => this.shareKeys(replica));
    const [theirs, own] = [server, replica.server].map(({ attachments }) => attachments.save(false));
    if (JSON.stringify([...theirs]) !== JSON.stringify([...own])) replica.server.attachments.load(theirs, false);
  }

  lag(replica: Node): void {
    if (this.lags.has(replica)) return;
    this.mirror(replica);
    const { server } = replica;
    server.turn(() => {
      for (const db of server.databases) {
        db.keyspace = copyOf(db.keyspace, server.stamp);
        server.expiry.expect(db.keyspace.nextExpiry);
      }
      this.lags.set(replica, { since: server.now, backlog: [], writers: new WeakSet() });
    });
  }

  catchUp(replica: Node): void {
    const lag = this.lags.get(replica);
    if (!lag) return;
    this.lags.delete(replica);
    replica.server.turn(() => {
      this.mirror(replica);
      for (const action of lag.backlog) action();
    });
    answerWaiting(this.master.server);
  }

  /**
   * The master becomes a replica. As in Redis, the functions carry over, the script cache does not, and what a lagging
   * replica had yet to get is lost.
   */
  promote(replica: N): void {
    const demoted = this.master;
    this.mirror(replica);
    if (this.lags.delete(replica))
      this.unsent = demoted.server.databases.map((db) => ({ kind: 'database', db, previous: db.keyspace }));
    this.master = replica;
    this.replicas = this.replicas.map((node) => (node === replica ? demoted : node));
    this.epoch++;
    this.followMaster();
    for (const db of replica.server.databases) replica.server.expiry.expect(db.keyspace.nextExpiry);
    this.mirror(demoted);
  }

  private shareKeys({ server }: Node): void {
    for (const db of server.databases) db.keyspace = this.master.server.databases[db.id].keyspace;
    server.expiry.next = Infinity;
  }

  /** Writes go out when the master's work in hand is done, so that no reader sees half a transaction. */
  private followMaster(): void {
    const { server } = this.master;
    for (const listener of this.listeners) listener.set(false);
    this.listeners = [
      server.writes.add((write) => {
        this.unsent.push(write);
        if (server.current) for (const { writers } of this.lags.values()) writers.add(server.current);
      }),
      server.turnEnds.add(() => this.send()),
    ];
    for (const listener of this.listeners) listener.set(true);
  }

  private send(): void {
    const writes = this.unsent;
    if (writes.length === 0) return;
    this.unsent = [];
    for (const replica of this.replicas) {
      const { server } = replica;
      this.deliver(replica, () => {
        this.shareKeys(replica);
        if (server.writes.isHeard || server.blocking.clients.size > 0)
          server.turn(() => writes.forEach((write) => echo(server, write)));
      });
    }
  }
}
